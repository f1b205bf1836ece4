"""The clean-up that every tracked recording goes through."""

from dataclasses import dataclass

import numpy as np

from signstudio.core.body.skeleton import (
    ELBOWS,
    JOINT_NAMES,
    MIRRORED,
    NECK,
    NOSE,
    REST_POSE,
    SHOULDER_WIDTH,
    SHOULDERS,
    SIDES,
)
from signstudio.core.clip.clip import Clip, Source, check_fps
from signstudio.core.formats.tracking.depth import body_depth, depth_scale, hand_depth
from signstudio.core.formats.tracking.hands import assign_hands, fill_hand
from signstudio.core.support.errors import InputError
from signstudio.core.support.timing import fill_gaps, smooth

NO_BODY = "no frame shows a body; both of the signer's shoulders must be in view"
JITTER = 0.024  # seconds of blur that calm the tracker's noise
WRIST_BLEND = 0.06  # seconds over which the hand's estimate of the wrist takes over from the body's
UNTURNED = np.diag([1.0, -1.0, -1.0])  # image axes to ours: y points down there, and z away


@dataclass(frozen=True)
class Landmarks:
    """What a tracker saw: (frames, 50, 3) in image axes with square pixels, NaN where missing.

    Only the hands' z is used, relative to their roots. The neck is not used, and the nose may be missing throughout.
    """

    points: np.ndarray
    fps: float
    format: str
    has_depth: bool = True
    assumptions: tuple[str, ...] = ()
    units: tuple[float, float, float] = (1.0, 1.0, 1.0)  # points = the file's own numbers * units
    depth_scale_known: bool = True
    face: np.ndarray | None = None  # (frames, points, 3) in the same axes and units; the count names the layout


def clean(landmarks: Landmarks, relax_lost_hands: bool = False) -> Clip:
    """An upright body facing +z, in metres, with rebuilt depth and both hands in every frame."""
    check_fps(landmarks.fps)
    fps, notes = landmarks.fps, list(landmarks.assumptions)
    points = landmarks.points.astype(float)
    if np.isinf(points).any():
        raise InputError("it holds infinite values")
    points[:, NECK] = points[:, SHOULDERS].mean(axis=1)
    points, matrix, swapped = _stand_up(points, notes)
    points = assign_hands(points, notes)
    observed = np.isfinite(points[..., :2]).all(axis=-1)

    joints = np.zeros_like(points)
    joints[:, :8, :2] = _whole_body(points, observed, fps, notes)
    joints[:, :8, 2] = body_depth(joints[:, :8, :2], fps)
    notes.append("Arm depth was rebuilt from how short each bone looks.")
    if not landmarks.has_depth:
        notes.append("The hands had no depth; it was estimated from their outlines.")
    elif not landmarks.depth_scale_known:
        notes.append("The scale of the hands' depth was lost; it was recovered from their outlines.")
    for side in SIDES:
        seen = observed[:, side.root]
        hand = points[:, side.hand] - points[:, [side.root]]
        if not landmarks.has_depth:
            hand[seen, :, 2] = hand_depth(hand[seen, :, :2], side)
        elif not landmarks.depth_scale_known:
            hand[seen, :, 2] *= depth_scale(hand[seen], side)
        hand = fill_hand(hand, seen, joints[:, side.wrist] - joints[:, side.elbow], side, relax_lost_hands)
        joints[:, side.hand] = joints[:, [side.wrist]] + smooth(hand, JITTER, fps)
        if not seen.all():
            notes.append(
                f"The {side.name} hand was missing in {(~seen).sum()} of {len(seen)} frames and was filled in."
            )

    matrix /= np.array(landmarks.units)[:, None]
    source = Source(landmarks.format, tuple(map(tuple, matrix.tolist())), swapped, landmarks.has_depth, tuple(notes))
    return Clip(joints, fps, observed=observed, source=source)


def _stand_up(points: np.ndarray, notes: list[str]) -> tuple[np.ndarray, np.ndarray, bool]:
    """Centre, scale and turn the image by quarters. Also gives the matrix back, and whether sides were swapped."""
    body = points[np.isfinite(points[:, NECK, :2]).all(axis=1), :8, :2]
    if not len(body):
        raise InputError(NO_BODY)
    width = np.median(np.linalg.norm(body[:, 5] - body[:, 2], axis=-1))
    if not width > 0:
        raise InputError("the two shoulders are at the same place, so this is not a body")
    across, head = np.median(body[:, 5] - body[:, 2], axis=0), _headward(body)
    vertical = int(abs(across[0]) >= abs(across[1]))
    up = np.eye(3)[vertical] * (1 if head[vertical] > 0 else -1)
    axes = np.array([np.cross(up, UNTURNED[2]), up, UNTURNED[2]])
    if not np.array_equal(axes, UNTURNED):
        notes.append("The picture was not upright and was turned.")
    swapped = bool(across @ axes[0, :2] < 0)
    if swapped:
        notes.append("Left and right were labelled the wrong way round and were swapped.")
    origin, scale = np.array([*np.median(body[:, NECK], axis=0), 0]), SHOULDER_WIDTH / width
    points = points - origin
    points[..., 2] = np.nan_to_num(points[..., 2])
    points = points @ axes.T * scale
    return points[:, MIRRORED] if swapped else points, np.column_stack([axes.T / scale, origin]), swapped


def _headward(body: np.ndarray) -> np.ndarray:
    """Towards the nose; failing that, away from the elbows; failing that, the top of the picture."""
    for clue in (body[:, NOSE] - body[:, NECK], body[:, NECK] - body[:, ELBOWS].mean(axis=1)):
        if (seen := np.isfinite(clue).all(axis=1)).any():
            return np.median(clue[seen], axis=0)
    return np.array([0.0, -1.0])


def _whole_body(points: np.ndarray, observed: np.ndarray, fps: float, notes: list[str]) -> np.ndarray:
    """(frames, 8, 2) with no gaps. Where a hand is seen its root is the wrist, as that keeps hands in contact."""
    body = np.empty((len(points), 8, 2))
    for joint in range(8):
        if observed[:, joint].any():
            body[:, joint] = fill_gaps(points[:, joint, :2], observed[:, joint])
        else:
            body[:, joint] = REST_POSE[joint, :2]
            notes.append(f"The {JOINT_NAMES[joint].replace('_', ' ')} was never seen and was put at rest.")
    for side in SIDES:
        if (seen := observed[:, side.root]).any():
            offset = fill_gaps(points[:, side.root, :2] - body[:, side.wrist], seen)
            body[:, side.wrist] += smooth(offset, WRIST_BLEND, fps)
    return smooth(body, JITTER, fps)
