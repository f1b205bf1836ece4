"""Tells whether numbers, taken as our 50 joints, have the proportions of a person."""

import numpy as np

from signstudio.core.body.skeleton import ELBOWS, NOSE, SHOULDERS, SIDES, WRISTS


def is_a_body(points: np.ndarray) -> bool:
    """For (frames, 50, 2 or 3) points in any axes and units, NaN where missing. It allows for stretched pictures."""
    points = points[:: max(1, len(points) // 16)]
    width = _apart(*points[:, SHOULDERS].swapaxes(0, 1))
    if not width:
        return False
    measures = [
        (_apart(points[:, NOSE], points[:, SHOULDERS].mean(axis=1)), 0.1, 2.5),
        (_apart(points[:, SHOULDERS], points[:, ELBOWS]), 0.15, 3.5),
        (_apart(points[:, ELBOWS], points[:, WRISTS]), 0.05, 3.5),
    ]
    for side in SIDES:
        root, hand = points[:, side.root], points[:, side.hand]
        to_nearest_wrist = np.fmin(*np.linalg.norm(root[:, None] - points[:, WRISTS], axis=-1).T)
        measures += [(_median(to_nearest_wrist), 0, 0.7), (_apart(hand[:, 6:9], hand[:, 5:8]), 0, 0.35)]
    return all(length is None or low <= length / width <= high for length, low, high in measures)


def _apart(a: np.ndarray, b: np.ndarray) -> float | None:
    return _median(np.linalg.norm(a - b, axis=-1))


def _median(values: np.ndarray) -> float | None:
    return float(np.median(values[seen])) if (seen := np.isfinite(values)).any() else None
