"""FastDTW at radius 1: the best path that stays near the best path at half the frame rate.

The `fastdtw` package gives the same costs and paths, but works one cell at a time.
"""

from collections.abc import Sequence

import numpy as np

from signstudio.core.evaluation.metrics.dtw import Pair, Warp, best_warps, distances, flat_batches

FEWEST_HALVED = 3  # frames
_REACH = np.arange(-2, 4)  # the fine cells of a coarse cell and of its neighbours, along one axis


def fast_dtw(pairs: Sequence[Pair]) -> list[Warp]:
    """With the Euclidean distance between flat frames as the cost."""
    found: dict[int, Warp] = {}
    for places, batch in flat_batches(pairs):
        found.update(zip(places, _coarse_to_fine(batch), strict=True))
    return [found[place] for place in range(len(pairs))]


def _coarse_to_fine(pairs: Sequence[Pair]) -> list[Warp]:
    tables = [distances(*pair) for pair in pairs]
    if long := [place for place, table in enumerate(tables) if min(table.shape) >= FEWEST_HALVED]:
        coarse = _coarse_to_fine([(_halved(pairs[place][0]), _halved(pairs[place][1])) for place in long])
        for place, warp in zip(long, coarse, strict=True):
            tables[place] = _near(warp.path, tables[place])
    return best_warps(tables)


def _halved(frames: np.ndarray) -> np.ndarray:
    return (frames[:-1:2] + frames[1::2]) / 2


def _near(coarse_path: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The table with every other cell barred."""
    cells = (2 * coarse_path[:, None] + _REACH[:, None]).clip(0, np.subtract(costs.shape, 1))
    window, kept = (cells[:, :, None, 0], cells[:, None, :, 1]), np.full_like(costs, np.inf)
    kept[window] = costs[window]
    return kept
