"""The head's turn, as quaternions x, y, z, w in the body's axes. The identity faces +z."""

import numpy as np

FACING_FORWARD = np.array([0, 0, 0, 1], np.float32)


def unit_turns(head: np.ndarray) -> np.ndarray:
    """At length 1 with w not negative. No head turns half way round, so these can be mixed like any numbers."""
    length = np.linalg.norm(head, axis=-1, keepdims=True)
    return head / np.where(head[..., 3:] < 0, -length, length)


def mirror_head(head: np.ndarray) -> np.ndarray:
    return head * np.array([1, -1, -1, 1], head.dtype)
