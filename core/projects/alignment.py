"""Says which frame of one clip to show beside each frame of another."""

import numpy as np

from signstudio.core.body.skeleton import NECK
from signstudio.core.clip import Clip
from signstudio.core.errors import InputError
from signstudio.core.metrics.dtw import distances, warp_totals

MAX_PAIRS = 10_000_000  # of frames


def by_clock(clip: Clip, lead: Clip) -> np.ndarray:
    """Both start together and run at their own speeds. There is an entry for each tick of `lead` that `clip` lasts."""
    ticks = np.arange(max(1, round(clip.seconds * lead.fps)))
    return np.minimum(np.round(ticks * clip.fps / lead.fps).astype(int), len(clip) - 1)


def by_movement(clip: Clip, lead: Clip) -> np.ndarray:
    """Dynamic time warping in the camera plane, where recordings are surest. There is an entry for each of `lead`."""
    if len(clip) * len(lead) > MAX_PAIRS:
        raise InputError(f"clips of {len(clip):,} and {len(lead):,} frames are too long to align")
    costs = distances(
        *((each.joints - each.joints[:, [NECK]])[..., :2].reshape(len(each), -1) for each in (lead, clip))
    )
    total = warp_totals(costs.astype(float))
    path = [(len(lead) - 1, len(clip) - 1)]
    while path[-1] != (0, 0):
        row, column = path[-1]
        steps = (row - 1, column - 1), (row - 1, column), (row, column - 1)
        path.append(min((step for step in steps if min(step) >= 0), key=total.__getitem__))
    nearest = dict(sorted(path, key=costs.__getitem__, reverse=True))  # of the frames that the path pairs with each
    return np.array([nearest[row] for row in range(len(lead))])
