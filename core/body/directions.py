"""Lengths and directions of numpy vectors that keep their components last, (..., 3), as joints do."""

import numpy as np


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(..., 1), so that it multiplies vectors."""
    return np.einsum("...c,...c->...", a, b)[..., None]


def length(vectors: np.ndarray) -> np.ndarray:
    """(..., 1)."""
    return np.sqrt(dot(vectors, vectors))


def normalised(vectors: np.ndarray) -> np.ndarray:
    """At length 1, or zero where they have none."""
    return vectors / (length(vectors) + 1e-20)
