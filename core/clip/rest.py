"""Finds the sign between the rest at both ends of a recording."""

import numpy as np

from signstudio.core.body.skeleton import NECK, SHOULDERS, SIDES, WRISTS, Side
from signstudio.core.support.timing import runs

RAISED = -1.0  # shoulder widths above the neck; about the height of a hanging elbow
SETTLED = 0.12  # shoulder widths above its lowest point within which a wrist is at rest
HIGHEST_REST = -0.6
GLITCH = 0.12  # seconds; a hand that is raised for less was only mistracked
LINGERING = 0.16  # seconds
HURRIED = 3.0  # shoulder widths a second: the pace of a hand on its way up from rest
LONGEST_APPROACH = 0.12  # seconds


def shoulder_width(joints: np.ndarray) -> float:
    """In the camera plane."""
    right, left = SHOULDERS
    return max(float(np.median(np.linalg.norm(joints[:, left, :2] - joints[:, right, :2], axis=-1))), 1e-6)


def wrist_heights(joints: np.ndarray) -> np.ndarray:
    """(frames, 2) heights above the neck, in shoulder widths."""
    return (joints[:, WRISTS, 1] - joints[:, [NECK], 1]) / shoulder_width(joints)


def raised_range(joints: np.ndarray, above: float = RAISED, shortest: int = 1) -> tuple[int, int]:
    """From the first frame with a raised hand to just past the last. A low sign is judged by its own height."""
    height = wrist_heights(joints).max(axis=1)
    raised = runs(height >= min(above, (height.min() + height.max()) / 2))
    raised = [run for run in raised if run.stop - run.start >= shortest] or raised
    return raised[0].start, raised[-1].stop


def signing_range(joints: np.ndarray, fps: float) -> tuple[int, int]:
    """The raised range, less the hurried end of the way up and start of the way down."""
    height = wrist_heights(joints).max(axis=1)
    start, end = raised_range(joints, _just_above_rest(height, fps), round(GLITCH * fps))
    climb = np.diff(height) * fps
    most = min(round(LONGEST_APPROACH * fps), (end - start) // 5)
    rising = np.cumprod(climb[start : start + most] > HURRIED).sum() if start > 0 else 0
    falling = np.cumprod(climb[end - 1 - most : end - 1][::-1] < -HURRIED).sum() if end < len(joints) else 0
    return start + int(rising), end - int(falling)


def _just_above_rest(height: np.ndarray, fps: float) -> float:
    """Hands may rest in a lap or on a desk. They are taken to if the clip lingers at its lowest at either end."""
    lingering, floor = max(2, round(LINGERING * fps)), height.min()
    rests = min(height[:lingering].max(), height[-lingering:].max()) < floor + SETTLED
    high_rest = rests and floor < HIGHEST_REST and height.max() > floor + 4 * SETTLED
    return max(RAISED, floor + 2 * SETTLED) if high_rest else RAISED


def moving_range(joints: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """A sign's frames widened to the nearest ones at rest, or to the clip's ends."""
    height = wrist_heights(joints).max(axis=1)
    resting = np.flatnonzero(height < height.min() + SETTLED)
    return int(resting[resting < start].max(initial=0)), int(resting[resting >= end].min(initial=len(joints) - 1)) + 1


def dominant_side(joints: np.ndarray) -> Side | None:
    """The hand that is raised far longer than the other, if there is one."""
    raised = (wrist_heights(joints) > RAISED).sum(axis=0)
    return SIDES[int(raised.argmax())] if raised.max() > 2 * raised.min() else None
