"""Dynamic time warping, of many pairs at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.directions import dot
from signstudio.core.body.skeleton import JOINTS

CELLS_AT_ONCE = 1 << 19  # they stay in the processor's cache
ROOT_JOINTS = np.sqrt(JOINTS)  # a distance between flat frames, over this, is a root-mean-square joint distance
Pair = tuple[np.ndarray, np.ndarray]  # (frames, 50, 3) joints, and the reference's
Costs = Callable[[np.ndarray, np.ndarray], np.ndarray]
_STEPS_BACK = np.array([(1, 0), (0, 1), (1, 1)])  # of equal ones, the first is taken


class Warp(NamedTuple):
    cost: float
    path: np.ndarray  # (steps, 2) rows and columns


def warp_totals(costs: np.ndarray) -> np.ndarray:
    """The cheapest way from the first cell to each cell of every (rows, columns, ...) table of costs."""
    rows, columns = costs.shape[:2]
    table = np.full((rows + 1, columns + 1, *costs.shape[2:]), np.inf)
    table[0, 0], table[1:, 1:] = 0, costs
    flat = table.reshape(-1, *costs.shape[2:])
    # The cells of one anti-diagonal do not depend on each other, and lie `columns` apart in memory.
    for diagonal in range(2, rows + columns + 1):
        first, end = diagonal + max(1, diagonal - columns) * columns, diagonal + min(rows, diagonal - 1) * columns + 1
        left, above, corner = (flat[first - back : end - back : columns] for back in (1, columns + 1, columns + 2))
        flat[first:end:columns] += np.minimum(np.minimum(left, above), corner)
    return table[1:, 1:]


def best_warps(tables: Sequence[np.ndarray]) -> list[Warp]:
    """The cheapest path through each (rows, columns) table of costs, from its first cell to its last."""
    costs, last = _stacked(tables)
    totals, each = warp_totals(costs), np.arange(len(tables))
    trail = [cells := last]
    while cells.any():
        before = cells - _STEPS_BACK[:, None]
        ways = totals[before[..., 0], before[..., 1], each] + costs[cells[:, 0], cells[:, 1], each]
        taken = np.where(before.min(axis=-1) < 0, np.inf, ways).argmin(axis=0)
        trail.append(cells := before[taken, each].clip(0))  # a path that has reached the first cell waits there
    paths = np.stack(trail[::-1], axis=1)
    starts = (~paths.any(axis=-1)).sum(axis=1) - 1
    return [Warp(float(totals[*last[n], n]), paths[n, starts[n] :]) for n in each]


def distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Euclidean distance between each row of (n, features) `a` and of (m, features) `b`."""
    squares = a @ (-2 * b).T
    squares += dot(a, a)
    squares += dot(b, b).T
    return np.sqrt(np.abs(squares, out=squares), out=squares)


def exact_dtw(pairs: Sequence[Pair], costs: Costs = distances) -> np.ndarray:
    """For each pair, the cost between flat frames, summed along the best alignment, per reference frame."""
    results = np.empty(len(pairs))
    for places, batch in _flat_batches(pairs):
        tables, last = _stacked([costs(*pair) for pair in batch])
        results[places] = warp_totals(tables)[*last.T, np.arange(len(places))] / (last[:, 1] + 1)
    return results


def pose_dtw(pairs: Sequence[Pair]) -> np.ndarray:
    """`exact_dtw` as a root-mean-square joint distance, in metres."""
    return exact_dtw(pairs) / ROOT_JOINTS


def _flat_batches(pairs: Sequence[Pair]) -> Iterator[tuple[list[int], list[Pair]]]:
    """The places of some pairs of similar length, and those pairs as (frames, 150) doubles."""
    order = sorted(range(len(pairs)), key=lambda place: -max(map(len, pairs[place])))
    while order:
        count = max(1, CELLS_AT_ONCE // max(map(len, pairs[order[0]])) ** 2)
        places, order = order[:count], order[count:]
        yield places, [(_flat(pairs[place][0]), _flat(pairs[place][1])) for place in places]


def _flat(joints: np.ndarray) -> np.ndarray:
    return joints.reshape(len(joints), -1).astype(float)


def _stacked(tables: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """(rows, columns, tables) padded costs, and each table's last cell."""
    sizes = np.array([table.shape for table in tables])
    stack = np.zeros((len(tables), *sizes.max(axis=0)))
    for place, table in zip(stack, tables, strict=True):
        place[: len(table), : table.shape[1]] = table
    return np.moveaxis(stack, 0, -1), sizes - 1
