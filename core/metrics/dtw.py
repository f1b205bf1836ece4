"""Dynamic time warping, exact and fast."""

from collections.abc import Callable, Sequence

import numpy as np

CELLS_AT_ONCE = 1 << 19  # they stay in the processor's cache

Pair = tuple[np.ndarray, np.ndarray]  # (frames, 50, 3) joints, and the reference's
Costs = Callable[[np.ndarray, np.ndarray], np.ndarray]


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


def warp_cost(costs: np.ndarray) -> np.ndarray:
    """The cheapest path through each table, from first cell to last."""
    return warp_totals(costs)[-1, -1]


def distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Euclidean distance between each row of (n, features) `a` and of (m, features) `b`."""
    squares = a @ (-2 * b).T
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.sqrt(np.abs(squares, out=squares), out=squares)


def exact_dtw(pairs: Sequence[Pair], costs: Costs = distances) -> np.ndarray:
    """For each pair, the cost between flat frames, summed along the best alignment, per reference frame."""
    results, order = np.empty(len(pairs)), sorted(range(len(pairs)), key=lambda place: -max(map(len, pairs[place])))
    while order:
        count = max(1, CELLS_AT_ONCE // max(map(len, pairs[order[0]])) ** 2)
        places, order = order[:count], order[count:]
        sizes = np.array([list(map(len, pairs[place])) for place in places])
        tables = np.zeros((len(places), *sizes.max(axis=0)))
        for table, place, (rows, columns) in zip(tables, places, sizes, strict=True):
            table[:rows, :columns] = costs(*map(_flat, pairs[place]))
        totals = warp_totals(np.moveaxis(tables, 0, -1))
        results[places] = totals[sizes[:, 0] - 1, sizes[:, 1] - 1, np.arange(len(places))] / sizes[:, 1]
    return results


def pose_dtw(pairs: Sequence[Pair]) -> np.ndarray:
    """`exact_dtw` as a root-mean-square joint distance, in metres."""
    return exact_dtw(pairs) / np.sqrt(50)


def fast_dtw(joints: np.ndarray, reference: np.ndarray) -> tuple[float, np.ndarray]:
    """`fastdtw`'s Euclidean cost and its (steps, 2) path, at radius 1.

    It calls back for each cell, so it is given frame numbers, and the costs are worked out beforehand. It halves a
    series by averaging neighbours, which turns frame numbers into values that tell both the level and the place.
    """
    from fastdtw import fastdtw

    a, b, size = _flat(joints), _flat(reference), 1
    tables, places = dict[float, np.ndarray](), dict[float, int]()
    while len(a) and len(b):
        names = (np.arange(max(len(a), len(b))) * size + (size - 1) / 2).tolist()
        tables.update(zip(names, distances(a, b), strict=False))
        places.update(zip(names, range(len(b)), strict=False))
        a, b, size = (a[:-1:2] + a[1::2]) / 2, (b[:-1:2] + b[1::2]) / 2, 2 * size

    def cost(mine: float, theirs: float) -> float:
        return tables[mine].item(places[theirs])

    total, path = fastdtw(np.arange(len(joints)), np.arange(len(reference)), dist=cost)
    return total, np.array(path)


def _flat(joints: np.ndarray) -> np.ndarray:
    return joints.reshape(len(joints), -1).astype(float)
