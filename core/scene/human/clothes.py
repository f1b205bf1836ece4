"""A plain, loose top and trousers, cut from MakeHuman's body suit. Lengths are metres in the template."""

import numpy as np

from signstudio.core.body.directions import dot, normalised
from signstudio.core.scene.avatar import Material, Part
from signstudio.core.scene.human.bones import Armature, along_forearm, bound_part
from signstudio.core.scene.human.looks import Colour
from signstudio.core.scene.human.makehuman import BaseMesh
from signstudio.core.scene.human.surfaces import compact, cut, neighbour_means, open_edges
from signstudio.core.scene.mesh import triangles, vertex_normals
from signstudio.core.support.timing import smoothstep

SLEEVE = 0.55  # of the forearm. A bare wrist shows how the hand is turned.
STANCE = 0.12  # by which the legs are drawn together, for each metre down them
HEM = 0.035
TROUSERS, SHOES = (0.2, 0.21, 0.24), (0.09, 0.09, 0.1)
CLOTH = Material(roughness=0.85, two_sided=True)
_PLACE, _TEMPLATE, _WEIGHTS = slice(0, 3), slice(3, 6), slice(6, None)


def below_neckline(template: np.ndarray) -> np.ndarray:
    """Positive under a round neck, which dips at the front."""
    x, y, z = template.T
    around_neck = np.hypot(x / 0.07, (z - 0.014) / 0.072)
    below_jaw = 0.625 - 0.45 * np.clip(z, 0, 0.12) - y
    return np.minimum(np.maximum(0.07 * (around_neck - 1), 0.52 - y), below_jaw)


def within_sleeve(base: BaseMesh, template: np.ndarray) -> np.ndarray:
    """Positive anywhere but beyond the cuffs."""
    on_arm = (abs(template[:, 0]) > 0.27) & (template[:, 1] > 0)
    return np.where(on_arm, 0.23 * (SLEEVE - along_forearm(base, template)), 0.1)


def clothes(base: BaseMesh, armature: Armature, colour: Colour) -> list[Part]:
    used, quads = compact(base.quads("helper-tights"))
    faces, template = triangles(quads), base.template[used]
    values = np.hstack([_loosened(base.vertices[used], template, quads), template, armature.weights[used]])

    neck, spine = (_WEIGHTS.start + armature.names.index(name) for name in ("Neck", "Spine"))
    values[:, spine] += 0.7 * values[:, neck]  # a collar lies on the shoulders, and hardly turns with the neck
    values[:, neck] *= 0.3

    legs, leg_faces = cut(values, faces, HEM + 0.05 - template[:, 1])
    x, y, _ = legs[:, _TEMPLATE].T
    ease = np.interp(y, [-0.76, -0.7, -0.35, -0.1, 0.02], [0, 0.025, 0.02, 0.006, 0])
    legs[:, _PLACE] += ease[:, None] * vertex_normals(legs[:, _PLACE], leg_faces) * (1, 0, 1)
    legs[:, 0] -= np.sign(x) * STANCE * np.maximum(-0.02 - y, 0) * smoothstep(0, 0.04, abs(x))
    shod = smoothstep(-0.73, -0.76, legs[:, _TEMPLATE][:, 1:2])
    leg_colours = (1 - shod) * TROUSERS + shod * SHOES
    trousers = bound_part("Trousers", legs[:, _PLACE], leg_faces, legs[:, _WEIGHTS], leg_colours, CLOTH)

    ease = 0.002 + 0.006 * smoothstep(0.3, 0.1, template[:, 1:2])
    values[:, _PLACE] += ease * vertex_normals(values[:, _PLACE], faces)
    for field in (below_neckline, lambda places: within_sleeve(base, places), lambda places: places[:, 1] - HEM):
        values, faces = cut(values, faces, field(values[:, _TEMPLATE]))
    rim, edges = compact(open_edges(faces))
    means = neighbour_means(edges, len(rim))
    for step in (0.5, -0.48) * 60:  # rounds the openings off
        values[rim] += step * (means @ values[rim] - values[rim])
    top = bound_part("Top", values[:, _PLACE], faces, values[:, _WEIGHTS], colour, CLOTH)
    return [top, _bands(top, values[:, _WEIGHTS], colour), trousers]


def _loosened(vertices: np.ndarray, template: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Cloth spans the body's hollows: each round, a vertex that lies below its neighbours rises to them."""
    faces, means = triangles(quads), neighbour_means(quads, len(vertices))
    x, y, _ = template.T
    free = (smoothstep(0.57, 0.5, y) * smoothstep(0.42, 0.36, abs(x)))[:, None]
    rounds = 5 + 45 * (smoothstep(0.17, 0.13, abs(x)) * smoothstep(0.0, 0.1, y))[:, None]
    for done in range(50):
        normals, pull = vertex_normals(vertices, faces), means @ vertices - vertices
        rise = dot(pull, normals)
        vertices = vertices + 0.7 * free * np.clip(rounds - done, 0, 1) * (pull - 0.9 * np.minimum(rise, 0) * normals)
    for step in (0.5, -0.52) * 4:  # smooths without shrinking
        vertices = vertices + step * free * (means @ vertices - vertices)
    waist = 0.018 * np.exp(-(((y - 0.22) / 0.11) ** 2)) * (abs(x) < 0.22)
    return vertices + (0.003 * free + waist[:, None] * (1, 0, 0.4)) * vertex_normals(vertices, faces)


def _bands(top: Part, weights: np.ndarray, colour: Colour) -> Part:
    """A rolled band on the collar, the cuffs and the hem, which also closes the gap to the skin."""
    rim, edges = compact(open_edges(top.faces))
    means = neighbour_means(edges, len(rim))
    places, normals = top.vertices[rim], top.normals[rim]
    along = np.zeros_like(places)
    for end in (0, 1):
        np.add.at(along, edges[:, end], places[edges[:, 1]] - places[edges[:, 0]])
    for _ in range(8):
        normals, along = (normals + means @ normals) / 2, (along + means @ along) / 2
    outwards = normalised(np.cross(along, normals))
    profile = ((-0.014, -0.001), (-0.011, 0.002), (0.0, 0.002), (0.002, -0.002), (0.0, -0.012))
    vertices = np.concatenate([places + beyond * outwards + above * normals for beyond, above in profile])
    strip = np.hstack([edges[:, ::-1], edges + len(rim)])
    faces = triangles(np.concatenate([strip + row * len(rim) for row in range(len(profile) - 1)]))
    shades = np.repeat([0.75, 1.05, 1.05, 0.9, 0.5], len(rim))[:, None]
    return bound_part("Bands", vertices, faces, np.tile(weights[rim], (len(profile), 1)), shades * colour, CLOTH)
