"""Says which frame of one clip to show beside each frame of another."""

import numpy as np

from signstudio.core.body.skeleton import NECK
from signstudio.core.clip.clip import Clip
from signstudio.core.evaluation.metrics.dtw import best_warps, distances
from signstudio.core.evaluation.metrics.fast_dtw import fast_dtw
from signstudio.core.support.errors import InputError

MOST_EXACT_PAIRS = 1_000_000  # of frames; exact DTW keeps a table of them all
MAX_FRAMES = 100_000
RADIUS = 4  # frames that FastDTW looks to each side of its coarser path


def by_clock(clip: Clip, lead: Clip) -> np.ndarray:
    """Both start together and run at their own speeds. There is an entry for each tick of `lead` that `clip` lasts."""
    ticks = np.arange(max(1, round(clip.seconds * lead.fps)))
    return np.minimum(np.round(ticks * clip.fps / lead.fps).astype(int), len(clip) - 1)


def by_movement(clip: Clip, lead: Clip) -> np.ndarray:
    """Dynamic time warping in the camera plane, where recordings are surest. There is an entry for each of `lead`."""
    if max(len(clip), len(lead)) > MAX_FRAMES:
        raise InputError(f"clips of {len(clip):,} and {len(lead):,} frames are too long to align")
    leading, other = _in_plane(lead), _in_plane(clip)
    if len(lead) * len(clip) <= MOST_EXACT_PAIRS:
        path = best_warps([distances(leading, other)])[0].path
    else:
        path = fast_dtw(leading, other, RADIUS).path
    costs = np.linalg.norm(leading[path[:, 0]] - other[path[:, 1]], axis=1)
    worst_first = path[np.argsort(-costs, kind="stable")]
    nearest = dict(worst_first.tolist())  # where the path pairs a frame with several, the last and best stays
    return np.array([nearest[frame] for frame in range(len(lead))])


def _in_plane(clip: Clip) -> np.ndarray:
    return (clip.joints - clip.joints[:, [NECK]])[..., :2].reshape(len(clip), -1).astype(float)
