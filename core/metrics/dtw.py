"""Exact dynamic time warping."""

import numpy as np


def warp_cost(costs: np.ndarray) -> np.ndarray:
    """The cheapest path through each (rows, columns, ...) table of costs, from first cell to last."""
    row = costs[0].cumsum(axis=0)
    for cost in costs[1:]:
        from_above = np.concatenate([row[:1], np.minimum(row[1:], row[:-1])])
        # Entering the row at column k and walking to j costs from_above[k] + cost[k..j]: a running minimum.
        walked = cost.cumsum(axis=0)
        row = walked + np.minimum.accumulate(from_above - (walked - cost), axis=0)
    return row[-1]


def distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Euclidean distance between each row of (n, features) `a` and of (m, features) `b`."""
    return np.sqrt(np.maximum((a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T, 0))


def pose_dtw(joints: np.ndarray, reference: np.ndarray) -> float:
    """The root-mean-square joint distance, summed along the best alignment, per reference frame. In metres."""
    costs = distances(joints.reshape(len(joints), -1), reference.reshape(len(reference), -1)) / np.sqrt(joints.shape[1])
    return float(warp_cost(costs)) / len(reference)
