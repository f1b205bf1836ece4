"""Lines and rings that are drawn over a figure. Their sizes are in metres at zoom 1."""

from collections.abc import Sequence

import numpy as np

from signstudio.core.body.directions import normalised
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.mesh import Mesh, grid_faces

LINE = 0.004  # half the width of a line
STEPS = 20  # around a ring


def strips(edges: np.ndarray, colour: Sequence[float], opacities: tuple[float, float] = (1, 1)) -> Mesh:
    """From (count, 2, points, 3): the two edges of each strip."""
    count, _, points, _ = edges.shape
    colours = np.array([(*colour, opacity) for opacity in opacities]).repeat(points, axis=0)
    return Mesh(edges.reshape(-1, 3), grid_faces(count, 2, points), np.tile(colours, (count, 1)))


def lines(paths: np.ndarray, camera: Camera, colour: Sequence[float], half_width: float = LINE) -> Mesh:
    """Along (count, points, 3) paths."""
    aside = normalised(np.cross(np.gradient(paths, axis=1), camera.axes()[2])) * half_width / np.sqrt(camera.zoom)
    return strips(np.stack([paths - aside, paths + aside], axis=1), colour)


def rings(centres: np.ndarray, radii: np.ndarray | float, camera: Camera, colour: Sequence[float]) -> Mesh:
    """Around (count, 3) points, facing the camera."""
    outer = radii + LINE / np.sqrt(camera.zoom)
    return strips(np.stack([_circles(centres, radii, camera), _circles(centres, outer, camera)], axis=1), colour)


def discs(
    centres: np.ndarray,
    radii: np.ndarray | float,
    camera: Camera,
    colour: Sequence[float],
    opacities: tuple[float, float] = (1, 1),
) -> Mesh:
    """`opacities` are those of the centre and the edge."""
    edges = np.stack([_circles(centres, 0.0, camera), _circles(centres, radii, camera)], axis=1)
    return strips(edges, colour, opacities)


def _circles(centres: np.ndarray, radii: np.ndarray | float, camera: Camera) -> np.ndarray:
    right, up, _ = camera.axes()
    around = np.linspace(0, 2 * np.pi, STEPS)[:, None]
    return centres[:, None] + np.reshape(radii, (-1, 1, 1)) * (np.cos(around) * right + np.sin(around) * up)
