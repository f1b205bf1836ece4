"""Says which frame of one clip to show beside each frame of another."""

import numpy as np

from signstudio.core.body.skeleton import NECK
from signstudio.core.clip.clip import Clip
from signstudio.core.evaluation.metrics.dtw import best_warps, distances
from signstudio.core.support.errors import InputError

MAX_PAIRS = 10_000_000  # of frames


def by_clock(clip: Clip, lead: Clip) -> np.ndarray:
    """Both start together and run at their own speeds. There is an entry for each tick of `lead` that `clip` lasts."""
    ticks = np.arange(max(1, round(clip.seconds * lead.fps)))
    return np.minimum(np.round(ticks * clip.fps / lead.fps).astype(int), len(clip) - 1)


def by_movement(clip: Clip, lead: Clip) -> np.ndarray:
    """Dynamic time warping in the camera plane, where recordings are surest. There is an entry for each of `lead`."""
    if len(clip) * len(lead) > MAX_PAIRS:
        raise InputError(f"clips of {len(clip):,} and {len(lead):,} frames are too long to align")
    planes = ((each.joints - each.joints[:, [NECK]])[..., :2].reshape(len(each), -1) for each in (lead, clip))
    costs = distances(*(plane.astype(float) for plane in planes))
    path = map(tuple, best_warps([costs])[0].path.tolist())
    nearest = dict(sorted(path, key=costs.__getitem__, reverse=True))  # of the frames that the path pairs with each
    return np.array([nearest[row] for row in range(len(lead))])
