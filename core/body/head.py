"""The head's turn, as quaternions x, y, z, w in the body's axes. The identity faces +z.

As angles, in radians: yaw is positive to the signer's left (+x), pitch is positive with the chin down, and roll is
positive towards the right shoulder. These are right-handed turns about y, x and z, and the matrix is Ry @ Rx @ Rz.
Every function takes any leading axes.
"""

import numpy as np
from numpy.typing import ArrayLike

FACING_FORWARD = np.array([0, 0, 0, 1], np.float32)


def unit_turns(head: np.ndarray) -> np.ndarray:
    """At length 1 with w not negative. No head turns half way round, so these can be mixed like any numbers."""
    length = np.linalg.norm(head, axis=-1, keepdims=True)
    return head / np.where(head[..., 3:] < 0, -length, length)


def mirror_head(head: np.ndarray) -> np.ndarray:
    return head * np.array([1, -1, -1, 1], head.dtype)


def head_matrices(head: np.ndarray) -> np.ndarray:
    """(..., 3, 3) rotations. Their columns are the head's left, up and forward."""
    x, y, z, w = np.moveaxis(head, -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.stack([np.stack(row, axis=-1) for row in rows], axis=-2)


def head_from_matrices(matrices: np.ndarray) -> np.ndarray:
    return head_from_angles(*np.moveaxis(_angles(matrices), -1, 0))


def head_angles(head: np.ndarray) -> np.ndarray:
    """(..., 3) yaw, pitch and roll."""
    return _angles(head_matrices(head))


def head_from_angles(yaw: ArrayLike = 0.0, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> np.ndarray:
    return compose_turns(_about_axis(1, yaw), compose_turns(_about_axis(0, pitch), _about_axis(2, roll)))


def compose_turns(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    """`outer`, and then `inner` about the turned head's own axes: the product of their matrices, in that order."""
    outer_xyz, outer_w, inner_xyz, inner_w = outer[..., :3], outer[..., 3:], inner[..., :3], inner[..., 3:]
    xyz = outer_w * inner_xyz + inner_w * outer_xyz + np.cross(outer_xyz, inner_xyz)
    w = outer_w * inner_w - (outer_xyz * inner_xyz).sum(axis=-1, keepdims=True)
    return unit_turns(np.concatenate([xyz, w], axis=-1))


def _about_axis(axis: int, angle: ArrayLike) -> np.ndarray:
    half = np.asarray(angle, np.float32) / 2
    turn = np.zeros((*half.shape, 4), np.float32)
    turn[..., axis], turn[..., 3] = np.sin(half), np.cos(half)
    return turn


def _angles(matrices: np.ndarray) -> np.ndarray:
    yaw = np.arctan2(matrices[..., 0, 2], matrices[..., 2, 2])
    pitch = np.arcsin(np.clip(-matrices[..., 1, 2], -1, 1))
    roll = np.arctan2(matrices[..., 1, 0], matrices[..., 1, 1])
    return np.stack([yaw, pitch, roll], axis=-1)
