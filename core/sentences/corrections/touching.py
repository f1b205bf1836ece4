"""Brings a fingertip to a spot of the skin."""

import numpy as np

from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import load_limits
from signstudio.core.body.shape import FOREARMS, HANDS, TRUNK, body_shape
from signstudio.core.body.skeleton import LEFT, RIGHT
from signstudio.core.clip.clip import Clip
from signstudio.core.sentences.corrections.arms import restfulness, shifted, turned
from signstudio.core.sentences.corrections.kinds import Touch
from signstudio.core.sentences.corrections.spots import on_skin

HASTE = 0.1  # seconds: a frame counts as farther from the spot by the way that the fingertip goes in this time
ROUNDS = 3  # of moving the arm, and seeing where its limits then leave the fingertip
TILTS = np.radians(np.arange(0, 81, 10))  # tried in turn, to keep the rest of the hand off the skin
FLESH = 0.006  # metres that the hand's other joints keep from the skin


def touching(clip: Clip, touch: Touch, weights: np.ndarray) -> np.ndarray:
    """The clip's joints with the touch made. It is aimed on the refined body, or the refiner would spoil it."""
    side, tip = touch.side, touch.side.finger(touch.finger, 3)
    valid = _valid(clip.joints, clip)
    joints = clip.joints + weights[:, None, None] * (valid - clip.joints)
    target, normal = on_skin(touch, valid, clip.head)

    inside = np.flatnonzero(weights == weights.max())
    speed = np.linalg.norm(np.diff(valid[:, tip], axis=0, prepend=valid[:1, tip]), axis=-1) * clip.fps
    remoteness = np.linalg.norm(target - valid[:, tip], axis=-1) + HASTE * speed
    moment = inside[[remoteness[inside].argmin()]]
    carried = restfulness(valid[inside], side)

    def posed(poses: np.ndarray, shift: np.ndarray, tilt: np.ndarray) -> np.ndarray:
        return turned(shifted(poses, side, shift, carried), side, np.broadcast_to(tilt, shift.shape))

    def aimed(frames: np.ndarray, tilt: np.ndarray) -> np.ndarray:
        shift = target[frames] - turned(valid[frames], side, np.tile(tilt, (len(frames), 1)))[:, tip]
        for _ in range(ROUNDS + 2 * bool(carried)):
            shift = shift + target[frames] - _valid(posed(valid[frames], shift, tilt), clip)[:, tip]
        return shift

    tilt, frames = np.zeros(3), inside if touch.stay else moment
    shift = aimed(moment, tilt)
    head = None if clip.head is None else clip.head[moment]
    tilt = _clearing_tilt(posed(valid[moment], shift, tilt), head, touch, normal[moment[0]])
    if touch.stay or tilt.any():
        shift = aimed(frames, tilt)
    nearest_aimed = np.clip(np.arange(len(clip)) - frames[0], 0, len(frames) - 1)
    return posed(joints, weights[:, None] * shift[nearest_aimed], weights[:, None] * tilt)


def _valid(joints: np.ndarray, clip: Clip) -> np.ndarray:
    return refine_exact(joints.astype(float), clip.reference_lengths(), load_limits("anatomical"))


def _clearing_tilt(pose: np.ndarray, head: np.ndarray | None, touch: Touch, normal: np.ndarray) -> np.ndarray:
    """The least turn about the fingertip, away from the skin, that lifts the rest of the hand out of it."""
    side, other = touch.side, LEFT if touch.side == RIGHT else RIGHT
    tip = side.finger(touch.finger, 3)
    axis = np.cross(pose[0, side.wrist] - pose[0, tip], normal)
    turns = TILTS[:, None] * axis / (np.linalg.norm(axis) + 1e-9)
    tilted = turned(np.repeat(pose, len(TILTS), axis=0), side, turns)
    hands = tilted[:, side.hand] + (pose[:, tip] - tilted[:, tip])[:, None]
    others = np.delete(hands, [tip - side.root, tip - side.root - 1], axis=1)
    skin = body_shape(pose, head).nearest(others.reshape(1, -1, 3), [*TRUNK, *HANDS[other], *FOREARMS[other]])
    depth = np.maximum(FLESH - skin.distance.reshape(len(TILTS), -1).min(axis=1), 0)
    return turns[depth.argmin()]
