"""FastDTW by the `fastdtw` package: the best path that stays near the best path at half the frame rate."""

from math import sqrt

import numpy as np
from fastdtw import fastdtw

from signstudio.core.evaluation.metrics.dtw import Warp


def fast_dtw(frames: np.ndarray, reference: np.ndarray, radius: int = 1) -> Warp:
    """With the Euclidean distance between flat frames as the cost. Time and memory follow the clips' length."""
    cost, path = fastdtw(frames.reshape(len(frames), -1), reference.reshape(len(reference), -1), radius, _distance)
    return Warp(float(cost), np.array(path))


def _distance(a: np.ndarray, b: np.ndarray) -> float:
    """The package's own `dist=2` gives the same, and takes two thirds longer."""
    difference = a - b
    return sqrt(difference.dot(difference))
