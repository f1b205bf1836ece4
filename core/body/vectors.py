"""Vector geometry for numpy and torch alike, finite in value and gradient on degenerate input.

Vectors are stored components first, (3, ..., frames), so that every operation runs along contiguous frames.
The arrays are often small, so numpy's quickest calls are used where they differ from torch's.
"""

from typing import Any

import numpy as np
from array_api_compat import array_namespace

Array = Any  # a numpy array or a torch tensor
TINY = 1e-6  # a vector shorter than this has no direction
_NEXT_AXIS = np.array([1, 2, 0])


def to_columns(joints: Array) -> Array:
    """(..., J, 3) -> (3, J, frames)."""
    xp = array_namespace(joints)
    count = joints.shape[-2]
    turned = xp.permute_dims(joints.reshape(-1, count, 3), (2, 1, 0))
    return turned.reshape(-1).reshape(3, count, -1)  # flattening makes it contiguous


def from_columns(columns: Array, like: Array) -> Array:
    """The inverse of `to_columns(like)`."""
    return array_namespace(columns).permute_dims(columns, (2, 1, 0)).reshape(-1).reshape(like.shape)


def constant(values: Any, like: Array) -> Array:
    """`values` with the type, precision and device of `like`."""
    if type(values) is type(like):
        return array_namespace(like).astype(values, like.dtype, copy=False)
    return array_namespace(like).asarray(values, dtype=like.dtype, device=getattr(like, "device", None))


def dot(a: Array, b: Array) -> Array:
    products = a * b
    return np.add.reduce(products) if isinstance(products, np.ndarray) else products.sum(0)


def cross(a: Array, b: Array) -> Array:
    return _rolled(a * _rolled(b) - _rolled(a) * b)


def _rolled(v: Array) -> Array:
    """x, y, z -> y, z, x."""
    return v.take(_NEXT_AXIS, axis=0) if isinstance(v, np.ndarray) else v.roll(-1, 0)


def norm(v: Array) -> Array:
    return (dot(v, v) + 1e-20) ** 0.5


def unit(v: Array, fallback: Array | None = None, shortest: float = TINY) -> Array:
    """`v` at length 1. Where it has no direction: the unit vector `fallback`, or else zero."""
    length = norm(v)
    usable = length > shortest
    if fallback is None:
        return v * (usable / length)
    return v / length if usable.all() else v * (usable / length) + fallback * ~usable


def angle_between(a: Array, b: Array) -> Array:
    """Radians between two unit vectors. Unlike arccos, this stays accurate near 0 and pi."""
    return 2 * array_namespace(a).atan2(norm(a - b) + 1e-10, norm(a + b) + 1e-10)


def turning_axis(a: Array, b: Array) -> Array:
    """The unit axis that turns unit vector `a` towards `b`; any perpendicular where the two are in line."""
    axis = cross(a, b)
    if not (norm(axis) > 1e-5).all():
        axis = unit(axis, unit(cross(a, _not_along(a))), shortest=1e-5)
    return unit(axis - a * dot(a, axis))


def _not_along(a: Array) -> Array:
    """Forward, or up where `a` is near that."""
    forward = constant(abs(a[2]) < 0.9, a)
    return array_namespace(a).stack([0 * forward, 1 - forward, forward])


def rotate(v: Array, axis: Array, angle: Array) -> Array:
    """Rodrigues' formula."""
    xp = array_namespace(v)
    cos = xp.cos(angle)
    return v * cos + cross(axis, v) * xp.sin(angle) + axis * (dot(axis, v) * (1 - cos))
