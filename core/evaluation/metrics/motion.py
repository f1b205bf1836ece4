"""How fast and how smoothly joints move."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from signstudio.core.body.directions import length
from signstudio.core.body.skeleton import ROOTS, SIDES, WRISTS
from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.rest import RAISED, wrist_heights


def change(points: np.ndarray, order: int = 1) -> np.ndarray:
    """(frames - order, ...) sizes of the differences: speed for order 1, acceleration for 2."""
    return length(np.diff(points, order, axis=0))[..., 0]


def fingers(joints: np.ndarray) -> np.ndarray:
    """(frames, 2, 20, 3) finger joints relative to their hands' roots."""
    return np.stack([(joints[:, side.hand] - joints[:, [side.root]])[:, 1:] for side in SIDES], axis=1)


def raised_hand_motion(clip: Clip, order: int = 1) -> np.ndarray:
    """Sums and counts of camera-plane `change` a second: of raised wrists, and of their fingers where observed."""

    def throughout(mask: np.ndarray) -> np.ndarray:
        return np.all([mask[first + ahead] for ahead in range(order + 1)], axis=0)

    joints, first = clip.joints, np.arange(max(len(clip) - order, 0))
    raised = wrist_heights(joints) > RAISED
    wrists = change(joints[:, WRISTS, :2], order)[throughout(raised)]
    hands = change(fingers(joints[..., :2]), order).mean(axis=-1)[throughout(raised & clip.observed[:, ROOTS])]
    return np.array([[part.sum(dtype=float) * clip.fps**order, part.size] for part in (wrists, hands)])


def hand_speeds(clips: Iterable[Clip], order: int = 1) -> np.ndarray:
    """The mean of `raised_hand_motion`, for wrists and for fingers. Hands that are never raised do not move."""
    total, count = np.sum([raised_hand_motion(clip, order) for clip in clips], axis=0).T
    return total / np.maximum(count, 1)


def seam_peaks(points: np.ndarray, spans: Sequence[Span]) -> tuple[float, float]:
    """Peak acceleration of (frames, points, axes): from one sign's last frame to the next's first, and in signs."""
    acceleration = np.pad(change(points, 2).max(axis=1), 1)
    seams = [acceleration[a.end - 1 : b.start + 1].max() for a, b in pairwise(spans)]
    return max(seams), max(acceleration[span.start + 1 : span.end - 1].max(initial=0) for span in spans)
