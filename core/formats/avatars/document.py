"""Builds the glTF document of a skinned figure, and its animation."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from signstudio.core.body.face import FACE_NAMES
from signstudio.core.clip.clip import Clip
from signstudio.core.formats.avatars.materials import GAMMA, add_material
from signstudio.core.scene.avatar import Part
from signstudio.core.support.gltf import GlbBuilder

Channel = tuple[int, str, np.ndarray]  # a node, which of its properties moves, and its value in each frame


def skinned_document(
    builder: GlbBuilder, names: Sequence[str], parents: Sequence[int], places: np.ndarray, parts: Sequence[Part]
) -> dict[str, Any]:
    """The first nodes are the bones, from the root, at their (bones, 3) `places`. Then comes a node for each part."""
    nodes: list[dict[str, Any]] = []
    for bone, (name, parent) in enumerate(zip(names, parents, strict=True)):
        nodes.append({"name": name, "translation": (places[bone] - (places[parent] if bone else 0)).tolist()})
        if bone:
            nodes[parent].setdefault("children", []).append(bone)
    unbind = np.tile(np.eye(4), (len(names), 1, 1))
    unbind[:, 3, :3] = -places  # column-major
    document: dict[str, Any] = {
        "scene": 0,
        "scenes": [{"nodes": [0, *range(len(names), len(names) + len(parts))]}],
        "nodes": nodes + [{"name": part.name, "mesh": number, "skin": 0} for number, part in enumerate(parts)],
        "skins": [{"joints": list(range(len(names))), "skeleton": 0, "inverseBindMatrices": builder.add(unbind)}],
    }
    material = cache(lambda each: add_material(document, builder, each))
    document["meshes"] = [_mesh(builder, part, material(part.material)) for part in parts]
    return document


def _mesh(builder: GlbBuilder, part: Part, material: int) -> dict[str, Any]:
    attributes = {
        "POSITION": builder.add(part.vertices, bounds=True),
        "NORMAL": builder.add(part.normals),
        "JOINTS_0": builder.add(np.where(part.weights > 0, part.bones, 0), "uint8"),
        "WEIGHTS_0": builder.add(part.weights),
    }
    if (part.colours < 1).any():
        attributes["COLOR_0"] = builder.add(part.colours.clip(0, 1) ** GAMMA)
    if part.uv is not None:
        attributes["TEXCOORD_0"] = builder.add(part.uv)
    primitive = {"attributes": attributes, "indices": builder.add(part.faces.ravel(), "uint32"), "material": material}
    if not part.morphs:
        return {"name": part.name, "primitives": [primitive]}
    targets = []
    for name in FACE_NAMES:  # all of them, so that a clip's whole face is kept
        moves = part.morphs.get(name, np.zeros((len(part.vertices), 6)))
        position = builder.add(moves[:, :3], bounds=True, sparse=True)
        targets.append({"POSITION": position, "NORMAL": builder.add(moves[:, 3:], sparse=True)})
    return {"name": part.name, "primitives": [primitive | {"targets": targets}], "extras": {"targetNames": FACE_NAMES}}


def animation(builder: GlbBuilder, clip: Clip, channels: Iterable[Channel]) -> dict[str, Any]:
    times, samplers, targets = builder.add(np.arange(len(clip)) / clip.fps, bounds=True), list[dict[str, int]](), []
    for node, path, values in channels:
        if path == "rotation":  # q and -q are one rotation, but a player would swing round between them
            flips = np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1).cumprod()
            values = values * np.append(1, flips)[:, None]
        targets.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": times, "output": builder.add(values.ravel() if path == "weights" else values)})
    return {"name": clip.name, "samplers": samplers, "channels": targets}
