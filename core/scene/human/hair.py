"""Parted hair that leaves the face and the ears clear: short, or drawn back into a bun. Built in the template."""

import numpy as np
from scipy.ndimage import zoom

from signstudio.core.body.directions import length, normalised
from signstudio.core.scene.avatar import Material, Part
from signstudio.core.scene.human.bones import Armature, bound_part
from signstudio.core.scene.human.looks import Colour
from signstudio.core.scene.human.makehuman import BaseMesh
from signstudio.core.scene.mesh import grid_faces, sphere_points
from signstudio.core.support.timing import smoothstep

CENTRE = np.array([0, 0.75, 0.055])
BUN = np.array([0, 0.755, -0.068])
PARTING = 0.022  # x
# The hairline's height, by degrees round from the brow.
_HAIRLINES = {
    True: {
        0: 0.803,
        15: 0.796,
        35: 0.779,
        55: 0.757,
        70: 0.737,
        80: 0.722,
        88: 0.738,
        103: 0.738,
        120: 0.705,
        150: 0.68,
    },
    False: {
        0: 0.796,
        25: 0.797,
        42: 0.792,
        54: 0.765,
        68: 0.742,
        76: 0.716,
        83: 0.718,
        88: 0.742,
        105: 0.74,
        122: 0.7,
        180: 0.678,
    },
}
_AROUND, _ROWS = 81, 19
_DETAIL = 10  # texels to a cell of the mesh


def above_hairline(template: np.ndarray, bun: bool) -> np.ndarray:
    x, y, z = np.moveaxis(template, -1, 0)
    return y - _hairline(np.degrees(np.arctan2(x, z - CENTRE[2])), bun)


def noise(places: np.ndarray, seed: int) -> np.ndarray:
    """From -1 to 1, changing smoothly over about one unit."""
    knots = np.random.default_rng(seed).uniform(-1, 1, 4096)
    return np.interp(np.floor(places) + smoothstep(0, 1, places % 1), np.arange(len(knots)), knots, period=len(knots))


def hair(base: BaseMesh, armature: Armature, colour: Colour, bun: bool) -> list[Part]:
    body = np.unique(base.quads("body"))
    on_ear = (abs(base.template[body, 0]) > 0.068) & (base.template[body, 1] < 0.745)
    scalp = body[(above_hairline(base.template[body], bun) > -0.025) & ~on_ear]
    scalp_directions = normalised(base.template[scalp] - CENTRE)

    def on_scalp(directions: np.ndarray, values: np.ndarray) -> np.ndarray:
        nearness = np.exp(110 * (directions @ scalp_directions.T - 1))
        return nearness @ values / nearness.sum(axis=-1, keepdims=True)

    radii, shift = length(base.template[scalp] - CENTRE), (base.vertices - base.template)[scalp]
    bearings = np.linspace(-180, 180, _AROUND)
    level = np.column_stack([np.sin(np.radians(bearings)), 0 * bearings, np.cos(np.radians(bearings))])
    edge = level
    for _ in range(4):
        sine = ((_hairline(bearings, bun) - CENTRE[1])[:, None] / on_scalp(edge, radii)).clip(-0.95, 0.95)
        edge = level * np.sqrt(1 - sine**2) + sine * (0, 1, 0)
    climb = np.linspace(0, 1, _ROWS)[:, None, None] ** 1.6
    directions = normalised((1 - climb) * edge + climb * np.array([0, 0.9, -0.4]))
    skin = CENTRE + directions * on_scalp(directions, radii)
    inside = length(skin - skin[0])
    cap = skin + directions * _thickness(skin, inside[..., 0], bun)[..., None] + on_scalp(directions, shift)

    fine = zoom(np.concatenate([skin, inside], axis=-1), (2 * _DETAIL, _DETAIL, 1), order=1)
    parted = 1 - 0.45 * _in_parting(fine[..., :3], 0.002)
    shade = (
        _strands(_flow(fine[..., :3], bun), fine[..., 0] * 30)
        * parted
        * (0.8 + 0.2 * smoothstep(0, 0.01, fine[..., 3]))
    )
    parts = [_grid_part("Hair", cap, shade, colour, armature)]
    if bun:
        ball = sphere_points(np.linspace(-np.pi / 2, np.pi / 2, 13), 28)
        ball = np.concatenate([ball, ball[:, :1]], axis=1)
        knot = BUN + on_scalp(normalised(BUN - CENTRE), shift) + ball * (0.046, 0.043, 0.036)
        rows, columns = np.mgrid[0:1:200j, 0:1:400j]
        twisted = 1.6 * rows + 0.25 * np.sin(2 * np.pi * columns)
        parts.append(_grid_part("Bun", knot, _strands(twisted, np.cos(2 * np.pi * columns)), colour, armature))
    return parts


def _hairline(bearings: np.ndarray, bun: bool) -> np.ndarray:
    line = _HAIRLINES[bun]
    swept = 13 * smoothstep(70, 20, abs(bearings)) * bun  # towards the parting
    return np.interp(abs(bearings - swept), list(line), list(line.values()))


def _flow(places: np.ndarray, bun: bool) -> np.ndarray:
    """A number that stays the same along a strand. They fall from the parting, and sweep back behind the ears."""
    _, y, z = np.moveaxis(places, -1, 0)
    pivot_y, pivot_z = (0.74, -0.09) if bun else (0.66, -0.05)
    return np.arctan2(y - pivot_y, z - pivot_z)


def _in_parting(places: np.ndarray, width: float) -> np.ndarray:
    x, y, z = np.moveaxis(places, -1, 0)
    return np.exp(-(((x - PARTING) / width) ** 2)) * smoothstep(0.0, 0.05, z) * (y > CENTRE[1])


def _thickness(skin: np.ndarray, inside: np.ndarray, bun: bool) -> np.ndarray:
    _, y, z = np.moveaxis(skin, -1, 0)
    on_top = smoothstep(0.74, 0.81, y)
    full = 0.005 + 0.008 * on_top if bun else 0.004 + on_top * (0.011 + 0.009 * smoothstep(0.04, 0.13, z))
    locks = 0.0012 * noise(14 * _flow(skin, bun), 1)
    rising = 1 - np.exp(-inside / 0.009)
    return rising * (full * (1 - 0.45 * _in_parting(skin, 0.008)) + locks + 0.002) - 0.0015


def _strands(flow: np.ndarray, along: np.ndarray) -> np.ndarray:
    wander = flow + 0.004 * noise(2 * along + 9 * flow, 5)
    return 1 + 0.13 * noise(14 * wander, 1) + 0.16 * noise(60 * wander, 2) + 0.14 * noise(170 * wander, 3)


def _grid_part(name: str, grid: np.ndarray, shade: np.ndarray, colour: Colour, armature: Armature) -> Part:
    rows, columns, _ = grid.shape
    texture = np.concatenate([shade[..., None] * colour, np.ones((*shade.shape, 1))], axis=-1)
    material = Material((255 * texture.clip(0, 1)).astype(np.uint8), roughness=0.66)
    uv = np.stack(np.meshgrid(np.linspace(0.002, 0.998, columns), np.linspace(0.004, 0.996, rows)), axis=-1)
    vertices, faces = grid.reshape(-1, 3), grid_faces(1, rows, columns)
    return bound_part(name, vertices, faces, armature.on_head(len(vertices)), (1, 1, 1), material, uv.reshape(-1, 2))
