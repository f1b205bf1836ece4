"""The clean-up that every tracked recording goes through."""

from dataclasses import dataclass

import numpy as np

from signstudio.core.body.skeleton import JOINT_NAMES, MIRRORED, NECK, REST_POSE, SHOULDER_WIDTH, SHOULDERS, SIDES
from signstudio.core.cleanup.depth import body_depth, hand_depth
from signstudio.core.cleanup.hands import assign_hands, fill_hand
from signstudio.core.clip import Clip, Source, check_fps
from signstudio.core.errors import InputError
from signstudio.core.timing import fill_gaps, smooth

JITTER = 0.024  # seconds of blur that calm the tracker's noise
WRIST_BLEND = 0.06  # seconds over which the hand's estimate of the wrist takes over from the body's
UNTURNED = np.diag([1.0, -1.0, -1.0])  # image axes to ours: y points down there, and z away


@dataclass(frozen=True)
class Landmarks:
    """What a tracker saw: (frames, 50, 3) in image axes with square pixels, NaN where missing.

    Only the hands' z is used, relative to their roots. The neck is not used at all.
    """

    points: np.ndarray
    fps: float
    format: str
    has_depth: bool = True
    assumptions: tuple[str, ...] = ()
    units: tuple[float, float, float] = (1.0, 1.0, 1.0)  # points = the file's own numbers * units


def clean(landmarks: Landmarks) -> Clip:
    """An upright body facing +z, in metres, with rebuilt depth and both hands in every frame."""
    check_fps(landmarks.fps)
    fps, notes = landmarks.fps, list(landmarks.assumptions)
    points = landmarks.points.astype(float)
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
    for side in SIDES:
        seen = observed[:, side.root]
        hand = points[:, side.hand] - points[:, [side.root]]
        if not landmarks.has_depth:
            hand[seen, :, 2] = hand_depth(hand[seen, :, :2], side)
        hand = fill_hand(hand, seen, joints[:, side.wrist] - joints[:, side.elbow], side)
        joints[:, side.hand] = joints[:, [side.wrist]] + smooth(hand, JITTER, fps)
        if not seen.all():
            notes.append(f"The {side.name} hand was missing in {(~seen).sum()} of {len(seen)} frames and was filled in.")

    matrix /= np.array(landmarks.units)[:, None]
    source = Source(landmarks.format, tuple(map(tuple, matrix.tolist())), swapped, landmarks.has_depth, tuple(notes))
    return Clip(joints, fps, observed=observed, source=source)


def _stand_up(points: np.ndarray, notes: list[str]) -> tuple[np.ndarray, np.ndarray, bool]:
    """Centre, scale and turn the image by quarters. Also gives the matrix back, and whether sides were swapped."""
    body = points[np.isfinite(points[:, [0, 1], :2]).all(axis=(1, 2)), :8, :2]
    if not len(body):
        raise InputError("no frame shows a head and both shoulders; a signer's upper body must be in view")
    width = np.median(np.linalg.norm(body[:, 5] - body[:, 2], axis=-1))
    if not width > 0:
        raise InputError("the two shoulders are at the same place, so this is not a body")
    across, head = np.median(body[:, 5] - body[:, 2], axis=0), np.median(body[:, 0] - body[:, 1], axis=0)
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
