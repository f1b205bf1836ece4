"""How two performances of one sign differ. Each function says how the numbers of a manner move the arms."""

import numpy as np

from signstudio.core.body.shape import TRUNK, body_shape
from signstudio.core.body.skeleton import ELBOWS, FINGERTIPS, ROOTS, SHOULDERS, WRISTS
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.rest import RAISED, wrist_heights
from signstudio.core.models.generator.conditioning import MANNERS
from signstudio.core.support.timing import smooth

ARMS = WRISTS + ELBOWS  # the joints that move. Hands go with their wrists
SHIFT = 0.02  # metres: deviation of where a sign is made, for a network that has to find that out
PLACE = np.array([0.012, 0.011, 0.007])  # the same along each axis, for one that is told
SIZE = 0.05  # deviation of the size of the movement, as a share
ELBOW_LIFT = 0.012  # metres
NEAR, FAR = 0.02, 0.12  # metres from the body within which a hand keeps its place, and past which it is free
STEADYING = 0.1  # seconds


def shift_moves(frames: int) -> np.ndarray:
    """(frames, arm joints, 3, MANNERS): the whole sign is made somewhere else."""
    moves = SHIFT * np.array([1, 1, 0.5, 0.5], np.float32)[:, None, None] * np.eye(3, MANNERS, dtype=np.float32)
    return np.broadcast_to(moves, (frames, *moves.shape))


def manner_moves(clip: Clip) -> np.ndarray:
    """The same, for place, size and each elbow. Both hands move as one, and not near the body, so contact holds."""
    raised = np.interp(wrist_heights(clip.joints), [RAISED - 0.3, RAISED], [0, 1])
    wrists = clip.joints[:, WRISTS]
    centre = (wrists * raised[..., None]).sum(axis=1) / (raised.sum(axis=1, keepdims=True) + 1e-6)
    (span,) = clip.spans
    swing = (centre - centre[span.start : span.end].mean(axis=0)) * raised.max(axis=1, keepdims=True)

    together = np.zeros((len(clip), 3, MANNERS))
    together[:, :, :3], together[:, :, 3] = np.diag(PLACE), SIZE * swing
    clearance = np.where(raised > 0.5, _clearance(clip), FAR).min(axis=1)
    free = np.interp(clearance, [NEAR, FAR], [0, 1])
    hands = (together * free[:, None, None])[:, None] * raised[..., None, None]

    elbows, arm = hands / 2, wrists - clip.joints[:, SHOULDERS]
    sideways = np.cross(arm, clip.joints[:, ELBOWS] - clip.joints[:, SHOULDERS])
    sideways /= np.linalg.norm(sideways, axis=-1, keepdims=True) + 0.01
    for side in range(2):
        elbows[:, side, :, 4 + side] = ELBOW_LIFT * sideways[:, side] * raised[:, [side]]
    return smooth(np.concatenate([hands, elbows], axis=1).astype(np.float32), STEADYING, clip.fps)


def _clearance(clip: Clip) -> np.ndarray:
    """(frames, 2) metres between each hand and the head or the torso."""
    hands = clip.joints[:, [*FINGERTIPS[:5], ROOTS[0], *FINGERTIPS[5:], ROOTS[1]]]
    return body_shape(clip.joints, clip.head).nearest(hands, TRUNK).distance.reshape(len(clip), 2, -1).min(axis=2)
