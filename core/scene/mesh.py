"""Plain triangles."""

from typing import NamedTuple

import numpy as np

from signstudio.core.body.directions import length, normalised


class Mesh(NamedTuple):
    """Marks are drawn from these: unlit, and over everything."""

    vertices: np.ndarray  # (V, 3)
    faces: np.ndarray  # (F, 3)
    colours: np.ndarray  # (V, 4) RGBA from 0 to 1


def grid_faces(count: int, rows: int, columns: int, closed: bool = False) -> np.ndarray:
    """Triangles for `count` grids of vertices, each stored row by row. In a `closed` grid, each row is a ring."""
    grid = np.arange(count * rows * columns).reshape(count, rows, columns)
    if closed:
        grid = np.concatenate([grid, grid[..., :1]], axis=-1)
    return triangles(np.stack([grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]], axis=-1))


def triangles(quads: np.ndarray) -> np.ndarray:
    return quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def vertex_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    corners = vertices[faces]
    of_faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    sums = np.column_stack([np.bincount(faces.ravel(), axis.repeat(3), len(vertices)) for axis in of_faces.T])
    return normalised(np.where(length(sums) > 1e-15, sums, (0, 1, 0)))


def sphere_points(latitudes: np.ndarray, around: int) -> np.ndarray:
    """(latitudes, around, 3) on the unit sphere whose poles lie on z. As a closed grid, it faces outwards."""
    latitude, longitude = np.meshgrid(latitudes, np.linspace(0, 2 * np.pi, around, endpoint=False), indexing="ij")
    ring = np.cos(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=-1)
