"""Finds the sign between the rest at both ends of a recording."""

import numpy as np

from signstudio.core.body.skeleton import FINGERTIPS, NECK, SHOULDERS, SIDES, WRISTS, Side
from signstudio.core.support.timing import runs, smooth

RAISED = -1.0  # shoulder widths above the neck; about the height of a hanging elbow
SETTLED = 0.12  # shoulder widths above its lowest point within which a wrist is at rest
HIGHEST_REST, HANGING = -0.6, -1.35  # a wrist below the second is on a hanging arm
GLITCH = 0.12  # seconds; a hand that is raised for less was only mistracked
LINGERING = 0.16  # seconds
HURRIED = 3.0  # shoulder widths a second: the pace of a hand on its way up from rest
UNHURRIED, STILL = 0.8, 0.35  # the same, of a wrist that stays level and of fingers that do not move
LONGEST_APPROACH, LONGEST_DROP = 0.12, 0.5  # seconds
SCRAP = 0.4  # seconds; less than this at a clip's edge, with a rest after it, belongs to another sign
KEPT_HOLD = 0.35  # seconds
STEADYING = 0.03  # seconds of blur


def shoulder_width(joints: np.ndarray) -> float:
    """In the camera plane."""
    right, left = SHOULDERS
    return max(float(np.median(np.linalg.norm(joints[:, left, :2] - joints[:, right, :2], axis=-1))), 1e-6)


def wrist_heights(joints: np.ndarray) -> np.ndarray:
    """(frames, 2) heights above the neck, in shoulder widths."""
    return (joints[:, WRISTS, 1] - joints[:, [NECK], 1]) / shoulder_width(joints)


def raised_range(joints: np.ndarray) -> tuple[int, int]:
    """From the first frame with a raised hand to just past the last. A low sign is judged by its own height."""
    height = wrist_heights(joints).max(axis=1)
    raised = runs(height >= min(RAISED, (height.min() + height.max()) / 2))
    return raised[0].start, raised[-1].stop


def signing_range(joints: np.ndarray, fps: float) -> tuple[int, int]:
    """The frames of the sign: without the rests, the hurried way up and down, or most of a frozen pose at the end."""
    heights = wrist_heights(joints)
    height, rest = heights.max(axis=1), _rest_height(heights, fps)
    climb = np.diff(height) * fps
    start, end = (0, len(joints)) if rest is None else _between_rests(height, rest, fps)

    most = min(round(LONGEST_APPROACH * fps), (end - start) // 5)
    rising = _leading((climb > HURRIED)[start : start + most]) if start > 0 or height[0] < HIGHEST_REST else 0
    falling = _leading((climb < -HURRIED)[end - 1 - most : end - 1][::-1])
    if end == len(joints) and (rest is None or height[-1] > HIGHEST_REST):
        falling = 0  # the clip may have been cut at the end of a downward stroke
    start, end = start + rising, end - falling
    return start, start + _until_frozen(joints[start:end], fps)


def _rest_height(heights: np.ndarray, fps: float) -> float | None:
    """Where the wrists rest, if the clip shows it: hanging, or in a lap or on a desk.

    The last two look like a low hold, so they count only if the clip opens there, or one hand never leaves.
    """
    floor, lowest_of_both, top = float(heights.min()), float(heights.max(axis=1).min()), heights.max()
    opening = heights[: max(2, round(LINGERING * fps))].max(axis=1)
    opens_there = opening.max() < lowest_of_both + SETTLED
    if opens_there and lowest_of_both < min(HIGHEST_REST, top - 4 * SETTLED):
        return lowest_of_both
    opens_low = opening.max() < min(RAISED, top - 4 * SETTLED) and np.ptp(opening) < 2 * SETTLED
    if opens_low:  # the arms hang a little bent, and may dip lower on their way back
        return float(np.median(opening))
    one_stays = heights.max(axis=0).min() < floor + SETTLED and top > floor + 4 * SETTLED
    return floor if floor < HANGING or (one_stays and floor < HIGHEST_REST) else None


def _between_rests(height: np.ndarray, rest: float, fps: float) -> tuple[int, int]:
    """The raised frames, widened to any low hold beside them."""
    lifted = height > rest + 2 * SETTLED
    raised = runs(height >= min(max(RAISED, rest + 2 * SETTLED), (rest + height.max()) / 2, height.max()))
    raised = [run for run in raised if run.stop - run.start >= round(GLITCH * fps)] or raised
    # A clip may open on the way down from the sign before, or close on the way up to the next.
    longest = max(run.stop - run.start for run in raised)
    scraps = min(SCRAP * fps, longest / 2)
    raised = [run for run in raised if run.stop - run.start >= scraps or 0 < run.start < run.stop < len(height)]
    start, end = raised[0].start, raised[-1].stop

    first, last = start - _leading(lifted[:start][::-1]), end + _leading(lifted[end:])
    level = np.abs(np.diff(height[first:last])) * fps < UNHURRIED
    for hold in runs(level):
        if hold.stop - hold.start >= LINGERING * fps:
            start, end = min(start, first + hold.start), max(end, first + hold.stop + 1)
    return start, end


def _until_frozen(joints: np.ndarray, fps: float) -> int:
    """How many frames to keep of a sign that may end in a long, still hold and a drop of the hands."""
    tips = smooth(joints[:, FINGERTIPS, :2], STEADYING, fps) / shoulder_width(joints)
    holds = runs(np.linalg.norm(np.diff(tips, axis=0), axis=-1).max(axis=1, initial=0) * fps < STILL)
    for hold in holds:
        after = np.diff(wrist_heights(joints)[hold.stop :].max(axis=1))
        only_drops = len(after) < LONGEST_DROP * fps and (after * fps < STILL).all()
        if hold.stop - hold.start > 2 * KEPT_HOLD * fps and only_drops and hold.start > 0:
            return hold.start + round(KEPT_HOLD * fps) + 1
    return len(joints)


def _leading(mask: np.ndarray) -> int:
    """How many values are true before the first that is not."""
    return int(np.cumprod(mask).sum())


def moving_range(joints: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """A sign's frames widened to the nearest ones at rest, or to the clip's ends."""
    height = wrist_heights(joints).max(axis=1)
    resting = np.flatnonzero(height < height.min() + SETTLED)
    return int(resting[resting < start].max(initial=0)), int(resting[resting >= end].min(initial=len(joints) - 1)) + 1


def dominant_side(joints: np.ndarray) -> Side | None:
    """The hand that is raised far longer than the other, if there is one."""
    raised = (wrist_heights(joints) > RAISED).sum(axis=0)
    return SIDES[int(raised.argmax())] if raised.max() > 2 * raised.min() else None
