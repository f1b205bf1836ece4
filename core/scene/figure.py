"""The signer: a torso, a head with no face, two arms and two hands."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from signstudio.core.body.skeleton import FINGERS, LEFT, NECK, NOSE, PARENTS, RIGHT, SIDES, Side
from signstudio.core.body.vectors import unit
from signstudio.core.clip.clip import Clip
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.mesh import Capsules, Mesh, capsules

BACKGROUND = (0.105, 0.118, 0.145)
_TORSO, _HEAD, _FILLED = (0.27, 0.31, 0.39), (0.47, 0.51, 0.59), (0.62, 0.62, 0.62)
_SLEEVES = {RIGHT: (0.62, 0.44, 0.28), LEFT: (0.27, 0.47, 0.62)}
# Neighbouring fingers alternate in tone, so that they stay apart when they touch.
_HANDS = {RIGHT: ((1.0, 0.68, 0.3), (1.0, 0.86, 0.55)), LEFT: ((0.33, 0.74, 1.0), (0.66, 0.9, 1.0))}
_LIGHT = np.array([-0.35, 0.55, 0.76], np.float32)  # in the camera's axes
_PALM_GLOW = 0.45  # how much paler a palm is than the back of its hand
_TORSO_DEPTH = 0.6  # of its width

_HAND_BONES = np.array([side.root + joint for side in SIDES for joint in range(1, 21)])
_FINGER_RADII = np.array([[0.017, 0.0115], [0.0098, 0.0088], [0.0088, 0.0078], [0.0078, 0.0066]])
_HAND_RADII = np.tile(_FINGER_RADII, (10, 1))
_HAND_COLOURS = np.array(
    [_HANDS[side][finger % 2 * (level > 0)] for side in SIDES for finger in range(len(FINGERS)) for level in range(4)]
)
_IN_PALM = np.tile(np.array([1, 0, 0, 0], np.float32), 10)[:, None]
_BODY_BONES = [joint for side in SIDES for joint in (side.shoulder, side.elbow, side.wrist)]
# Collar, upper arm and forearm on each side, then the neck, the head, the nose and the torso.
_BODY_RADII = np.array(
    [(0.058, 0.042), (0.047, 0.036), (0.034, 0.021)] * 2 + [(0.042, 0.04), (0.07, 0.082), (0.011, 0.015), (0.16, 0.135)]
)
_BODY_COLOURS = np.array(
    [c for side in SIDES for c in (_TORSO, _SLEEVES[side], _SLEEVES[side])] + [_HEAD] * 3 + [_TORSO]
)
_LEFT_ARM, _HEAD_AND_TRUNK = slice(4, 6), [0, 3, 6, 7, 8, 9]
_GHOST_HANDS, _GHOST_BODY = 0.5, np.array([0, 0.2, 0.25] * 2 + [0, 0.08, 0.1, 0])  # opacity
_STRIPE = 0.22  # the left sleeve is striped, so that the sides differ by more than colour


def figure(clip: Clip, frame: int, camera: Camera, coarse: bool = False) -> Mesh:
    """One frame, lit from the camera. Parts that were filled in rather than observed are grey."""
    pose = clip.joints[frame]
    in_transition = bool(clip.spans) and not clip.observed[frame].any()
    filled = ~clip.observed[frame] & (not in_transition)
    body_shapes, hand_shapes = _shapes(coarse)
    body, hands = _body(pose, filled, body_shapes), _hands(pose, filled, hand_shapes)
    if camera.anchor == "eyes":
        body[0][_HEAD_AND_TRUNK] = pose[NECK]  # they would fill the view
    vertices, normals, colours = (
        np.concatenate([part.reshape(-1, 3) for part in parts]) for parts in zip(body, hands, strict=True)
    )
    axes = camera.axes().astype(np.float32)
    facing = np.abs(normals @ axes[2])
    light = (0.5 + 0.55 * np.maximum(normals @ (_LIGHT @ axes), 0)) * np.minimum(0.45 + 0.9 * facing, 1)  # a dark rim
    rgba = np.ones((len(vertices), 4), np.float32)
    rgba[:, :3] = colours * light[:, None]
    return Mesh(vertices, _faces(coarse), np.minimum(rgba, 1, out=rgba))


def ghost(clip: Clip, frame: int, camera: Camera, colour: Sequence[float]) -> Mesh:
    """A see-through figure of one colour, strongest at the hands, which are what there is to compare."""
    vertices, faces, colours = figure(clip, frame, camera)
    colours[:, :3] = 0.6 * np.array(colour) + 0.4 * colours[:, :3].mean(axis=1, keepdims=True)
    colours[:, 3] = _GHOST_HANDS
    body = colours[: _shapes(False)[0].faces.max() + 1].reshape(len(_BODY_RADII), -1, 4)
    body[..., 3] = _GHOST_BODY[:, None]
    return Mesh(vertices, faces, colours)


@cache
def hand_faces(side: Side) -> np.ndarray:
    """Those of a figure's faces that make one forearm and its hand."""
    body, _ = _shapes(False)
    forearm = np.split(body.faces, len(_BODY_RADII))[_BODY_BONES.index(side.wrist)]
    return np.concatenate([forearm, np.split(_faces(False)[len(body.faces) :], 2)[SIDES.index(side)]])


def _shapes(coarse: bool) -> tuple[Capsules, Capsules]:
    """Of the body and of the hands. Coarse ones are enough for a thumbnail."""
    body, hands = ((8, 3, 0), (4, 2, 0)) if coarse else ((18, 5, 8), (9, 3, 0))
    return capsules(len(_BODY_RADII), *body), capsules(len(_HAND_BONES), *hands)


@cache
def _faces(coarse: bool) -> np.ndarray:
    body, hands = _shapes(coarse)
    return np.concatenate([body.faces, hands.faces + body.faces.max() + np.uint32(1)])


def _body(pose: np.ndarray, filled: np.ndarray, shapes: Capsules) -> tuple[np.ndarray, ...]:
    neck, nose = pose[NECK], pose[NOSE]
    x, _, z = pose[LEFT.shoulder] - pose[RIGHT.shoulder]
    forward, up = unit(np.array([-z, 0, x]), np.array([0, 0, 1.0])), np.array([0, 1.0, 0])
    head = nose - 0.075 * forward
    starts = [*pose[PARENTS][_BODY_BONES], neck, head - 0.02 * up, nose + 0.02 * up, neck - 0.1 * up]
    ends = [*pose[_BODY_BONES], head - 0.03 * up, head + 0.035 * up, nose, neck - 0.52 * up]
    vertices, normals = shapes.between(np.array(starts), np.array(ends), _BODY_RADII)
    vertices[-1] -= (1 - _TORSO_DEPTH) * np.outer((vertices[-1] - neck) @ forward, forward)
    colours = _BODY_COLOURS.astype(np.float32)
    colours[:6][filled[_BODY_BONES]] = _FILLED
    colours = colours[:, None].repeat(vertices.shape[1], axis=1)
    colours[_LEFT_ARM, shapes.stripes] += _STRIPE * (1 - colours[_LEFT_ARM, shapes.stripes])
    return vertices, normals, colours


def _hands(pose: np.ndarray, filled: np.ndarray, shapes: Capsules) -> tuple[np.ndarray, ...]:
    vertices, normals = shapes.between(pose[PARENTS][_HAND_BONES], pose[_HAND_BONES], _HAND_RADII)
    index, little = (
        pose[[side.finger(f) for side in SIDES]] - pose[[s.root for s in SIDES]] for f in ("index", "little")
    )
    palms = (unit(np.cross(index, little).T) * [-side.sign for side in SIDES]).T.repeat(20, axis=0).astype(np.float32)
    glow = (_PALM_GLOW * _IN_PALM * np.clip(2 * (normals @ palms[..., None])[..., 0], 0, 1))[..., None]
    colours = np.where(filled[_HAND_BONES, None], _FILLED, _HAND_COLOURS)[:, None].astype(np.float32)
    return vertices, normals, colours + glow * (1 - colours)
