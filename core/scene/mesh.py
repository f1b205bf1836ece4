"""Coloured triangles, and the one solid that the figure is made of."""

from functools import cache
from typing import NamedTuple

import numpy as np

from signstudio.core.body.vectors import unit


class Mesh(NamedTuple):
    vertices: np.ndarray  # (V, 3)
    faces: np.ndarray  # (F, 3), anticlockwise from outside
    colours: np.ndarray  # (V, 4) RGBA from 0 to 1


def grid_faces(count: int, rows: int, columns: int) -> np.ndarray:
    """Triangles for `count` grids of vertices, each stored row by row."""
    corner = np.arange(count * rows * columns).reshape(count, rows, columns)[:, :-1, :-1].reshape(-1, 1)
    return (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3).astype(np.uint32)


class Capsules:
    """`count` tapered capsules of one resolution."""

    def __init__(self, count: int, around: int, cap: int, shaft: int) -> None:
        quarter = np.linspace(0, np.pi / 2, cap)
        latitude = np.concatenate([quarter - np.pi / 2, np.zeros(shaft), quarter])[:, None]
        longitude = np.linspace(0, 2 * np.pi, around + 1)
        ring = np.cos(latitude)
        normals = np.broadcast_arrays(ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude))
        edges = np.linspace(0, 1, shaft // 2 + 2).repeat(2)[1:-1]  # each ring is doubled, so stripes are sharp
        along = np.concatenate([np.zeros(cap - 1), edges, np.ones(cap - 1)])
        self._normals = np.stack(normals, axis=-1).reshape(-1, 3).astype(np.float32)
        # Each vertex is a blend of its places on the spheres at the two ends.
        on_sphere, share = np.pad(self._normals, ((0, 0), (0, 1)), constant_values=1), along.repeat(around + 1)[:, None]
        self._blend = np.hstack([(1 - share) * on_sphere, share * on_sphere], dtype=np.float32)
        self.stripes = np.pad(np.arange(shaft + 2) // 2 % 2 == 1, cap - 1).repeat(around + 1)  # of vertices
        self.faces = grid_faces(count, len(along), around + 1)

    def between(self, starts: np.ndarray, ends: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(count, V, 3) vertices and normals, from (count, 3) ends and (count, 2) radii."""
        # A frame about each axis, in closed form. A bone with no length gets the body's own.
        x, y, z = unit((ends - starts).T, np.array([[0.0], [0.0], [1.0]]))
        sign = np.copysign(1, z)
        k = -1 / (sign + z)
        rows = (1 + sign * k * x * x, sign * k * x * y, -sign * x), (k * x * y, sign + k * y * y, -y), (x, y, z)
        frames = np.array(rows, np.float32).transpose(2, 0, 1).copy()
        start, end = (frames * radii[:, side, None, None] for side in (0, 1))
        placing = np.concatenate([start, starts[:, None], end, ends[:, None]], axis=1, dtype=np.float32)
        return self._blend @ placing, self._normals @ frames


capsules = cache(Capsules)
