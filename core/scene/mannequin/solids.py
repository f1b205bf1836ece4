"""The meshes that the mannequin and the skeleton are put together from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.directions import normalised
from signstudio.core.body.shape import Shape
from signstudio.core.scene.avatar import Material, Part
from signstudio.core.scene.mesh import grid_faces, sphere_points


class Solid(NamedTuple):
    vertices: np.ndarray
    normals: np.ndarray
    faces: np.ndarray
    bones: np.ndarray  # (V,) each vertex follows one
    colours: np.ndarray  # (V, 3)


def capsule(first_bone: int, around: int, cap: int, colour: Sequence[float]) -> Solid:
    """A unit sphere in two halves. Their bones carry them to the capsule's ends, and give them their radii."""
    quarter = np.linspace(0, np.pi / 2, cap)
    points = sphere_points(np.concatenate([quarter - np.pi / 2, quarter]), around).reshape(-1, 3)
    bones = first_bone + np.arange(2).repeat(cap * around)
    return Solid(points, points, grid_faces(1, 2 * cap, around, closed=True), bones, np.tile(colour, (len(points), 1)))


class Blend:
    """Some capsules of a shape, run together into one smooth surface."""

    def __init__(self, shape: Shape, parts: Sequence[int], width: float) -> None:
        """One runs into the next over `width` metres."""
        self._shape, self._parts, self._width = shape, parts, width

    def meet(self, starts: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points and normals at which rays from outside reach it."""
        points = starts
        for _ in range(10):
            surfaces = [self._shape.nearest(points, [part]) for part in self._parts]
            nearness = np.exp(-np.array([surface.distance for surface in surfaces], float) / self._width)
            distance = self._width * (0.5 - np.log(nearness.sum(axis=0)))  # blending swells it by about this half
            points = points + distance[:, None] * directions
        normals = np.einsum("pv,pvc->vc", nearness / nearness.sum(axis=0), [surface.normal for surface in surfaces])
        return points, normalised(normals)

    def solid(self, centres: np.ndarray, outwards: np.ndarray, bone: int, colour: Sequence[float]) -> Solid:
        """The surface in (rings, around, 3) directions, from the bottom up, each ring seen from its own centre."""
        starts = np.reshape(centres, (-1, 1, 3)) + 0.3 * outwards
        vertices, normals = self.meet(starts.reshape(-1, 3), -outwards.reshape(-1, 3))
        faces = grid_faces(1, outwards.shape[0], outwards.shape[1], closed=True)
        return Solid(vertices, normals, faces, np.full(len(vertices), bone), np.tile(colour, (len(vertices), 1)))


def directions(latitudes: np.ndarray, around: int, wide: np.ndarray | float = 1.0) -> np.ndarray:
    """Rings about the upright, which crowd towards the sides where they are `wide`."""
    points = sphere_points(latitudes, around)[..., [1, 2, 0]]
    points[..., 0] *= np.reshape(wide, (-1, 1))
    return normalised(points)


def joined(solids: Sequence[Solid]) -> Solid:
    firsts = np.cumsum([0, *(len(solid.vertices) for solid in solids)])
    renumbered = [solid._replace(faces=solid.faces + first) for solid, first in zip(solids, firsts, strict=False)]
    return Solid(*map(np.concatenate, zip(*renumbered, strict=True)))


def as_part(name: str, solid: Solid, morphs: Mapping[str, np.ndarray] | None = None) -> Part:
    first = np.tile([1, 0, 0, 0], (len(solid.vertices), 1))
    bones, weights = first * solid.bones[:, None], first.astype(np.float32)
    return Part(name, *solid[:3], bones, weights, solid.colours, None, Material(roughness=0.62), morphs or {})
