"""How fast and how smoothly joints move. Units are metres and frames."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from signstudio.core.body.skeleton import SIDES, WRISTS
from signstudio.core.cleanup.rest import RAISED, wrist_heights
from signstudio.core.clip import Span


def change(points: np.ndarray, order: int = 1) -> np.ndarray:
    """(frames - order, ...) sizes of the differences: speed for order 1, acceleration for 2."""
    return np.linalg.norm(np.diff(points, order, axis=0), axis=-1)


def fingers(joints: np.ndarray) -> np.ndarray:
    """(frames, 2, 20, 3) finger joints relative to their hands' roots."""
    return np.stack([(joints[:, side.hand] - joints[:, [side.root]])[:, 1:] for side in SIDES], axis=1)


def raised_hand_motion(joints: np.ndarray, seen: np.ndarray, order: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Camera-plane `change` of raised wrists, and of their fingers where (frames, 2) `seen` says the hand was."""

    def throughout(mask: np.ndarray) -> np.ndarray:
        return np.lib.stride_tricks.sliding_window_view(mask, order + 1, axis=0).all(axis=-1)

    raised = wrist_heights(joints) > RAISED
    return (
        change(joints[:, WRISTS, :2], order)[throughout(raised)],
        change(fingers(joints)[..., :2], order).mean(axis=-1)[throughout(raised & seen)],
    )


def seam_peaks(points: np.ndarray, spans: Sequence[Span]) -> tuple[float, float]:
    """Peak acceleration of (frames, points, axes): from one sign's last frame to the next's first, and in signs."""
    acceleration = np.pad(change(points, 2).max(axis=1), 1)
    seams = [acceleration[a.end - 1 : b.start + 1].max() for a, b in pairwise(spans)]
    return max(seams), max(acceleration[span.start + 1 : span.end - 1].max(initial=0) for span in spans)
