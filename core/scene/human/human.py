"""Puts the human together."""

from dataclasses import replace

import numpy as np

from signstudio.core.body.directions import dot, length
from signstudio.core.scene.avatar import Material, Part
from signstudio.core.scene.human.bones import Armature, bound_part
from signstudio.core.scene.human.clothes import below_neckline, clothes, within_sleeve
from signstudio.core.scene.human.complexion import skin_texture
from signstudio.core.scene.human.eyes_and_mouth import eyeball, lashes, mouth
from signstudio.core.scene.human.hair import hair
from signstudio.core.scene.human.looks import BUILDS, TONES, Looks
from signstudio.core.scene.human.makehuman import BaseMesh
from signstudio.core.scene.human.surfaces import compact, edges_of, neighbour_means, with_morphs
from signstudio.core.scene.mesh import triangles
from signstudio.core.support.progress import report
from signstudio.core.support.timing import smoothstep

TASK = "Making the human"
TUCKED = 0.015  # metres of skin that are kept under the edge of the cloth


def build_human(looks: Looks) -> tuple[list[str], list[int], np.ndarray, list[Part]]:
    """Its bones' names, parents and places, and its parts."""
    build, tone = BUILDS[looks.build], TONES[looks.skin]
    report(TASK, 0)
    base = BaseMesh(build)
    armature = Armature(base)
    report(TASK, 0.3)
    quads, uv_quads = base.quads("body"), base.uv_quads("body")
    head = (below_neckline(base.template)[quads] < TUCKED).any(axis=1)
    arms = (within_sleeve(base, base.template)[quads] < TUCKED).any(axis=1)
    texture = skin_texture(base, triangles(quads[head | arms]), triangles(uv_quads[head | arms]), build, tone)
    skin = Material(texture, roughness=0.6)
    report(TASK, 0.7)
    parts = [
        _skin("Hands", base, armature, quads[arms], uv_quads[arms], skin),
        _skin("Face", base, armature, quads[head], uv_quads[head], skin),
        *(eyeball(base, armature, tone, side) for side in ("Left", "Right")),
        lashes(base, armature, tone),
        mouth(base, armature),
        *hair(base, armature, tone.hair, build.bun),
        *clothes(base, armature, tone.top),
    ]
    report(TASK, 1)
    return armature.names, armature.parents, armature.places, parts


def _skin(
    name: str, base: BaseMesh, armature: Armature, quads: np.ndarray, uv_quads: np.ndarray, material: Material
) -> Part:
    """Normals are found on the whole surface. Only then is it split along the texture's seams."""
    used, whole_quads = compact(quads)
    whole = bound_part(name, base.vertices[used], triangles(whole_quads), armature.weights[used], (1, 1, 1), material)
    whole = with_morphs(whole, {expression: moves[used] for expression, moves in base.expressions.items()})
    corners, split_quads = compact(uv_quads)
    source = np.zeros(len(corners), int)
    source[split_quads] = whole_quads
    return replace(
        whole,
        vertices=whole.vertices[source],
        normals=whole.normals[source],
        faces=triangles(split_quads),
        bones=whole.bones[source],
        weights=whole.weights[source],
        colours=_hollows(whole, whole_quads)[source],
        uv=base.uv[corners],
        morphs={expression: moves[source] for expression, moves in whole.morphs.items()},
    )


def _hollows(part: Part, quads: np.ndarray) -> np.ndarray:
    """(V, 3) a warm shade where the skin lies below its surroundings: in nostrils and ears, and between fingers."""
    means, smoothed = neighbour_means(quads, len(part.vertices)), part.vertices
    for _ in range(14):
        smoothed = (smoothed + means @ smoothed) / 2
    depth = (means @ dot(smoothed - part.vertices, part.normals) / 0.003).clip(0, 1)
    start, end = edges_of(quads).T
    edge = length(part.vertices[start] - part.vertices[end])[:, 0]
    spacing = np.bincount(start, edge) / np.bincount(start)
    depth *= smoothstep(0.014, 0.005, spacing)[:, None]  # a coarse mesh has only broad curves
    return 1 - depth * np.array([0.24, 0.32, 0.34])
