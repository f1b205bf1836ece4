"""Writes a .glb file: an animated rig, with a plain figure skinned to it so that any viewer shows something."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.rigs.from_clip import Bone, clip_to_bones
from signstudio.core.scene.mesh import capsules

_COMPONENTS = {"float32": 5126, "uint32": 5125, "uint8": 5121}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_RADII = {"Hips": 0.11, "Spine": 0.05, "Neck": 0.04, "Head": 0.075, "Shoulder": 0.045, "Arm": 0.033}  # else a finger's


class _Buffer:
    def __init__(self) -> None:
        self.data, self.views, self.accessors = bytearray(), list[dict[str, Any]](), list[dict[str, Any]]()

    def add(self, values: np.ndarray, kind: str = "float32", bounds: bool = False) -> int:
        rows = values.reshape(len(values), -1).astype(kind)
        accessor = {"bufferView": len(self.views), "componentType": _COMPONENTS[kind], "count": len(rows)}
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if bounds else {}
        self.accessors.append({**accessor, "type": _TYPES[rows.shape[1]], **limits})
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes()
        return len(self.views) - 1


def write(path: Path, clip: Clip) -> None:
    bones, buffer = clip_to_bones(clip), _Buffer()
    nodes: list[dict[str, Any]] = [{"name": bone.name, "translation": bone.offset.tolist()} for bone in bones]
    rest = np.zeros((len(bones), 3))
    for index, bone in enumerate(bones):
        rest[index] = bone.offset + (rest[bone.parent] if index else 0)
        if index:
            nodes[bone.parent].setdefault("children", []).append(index)
    unbind = np.tile(np.eye(4), (len(bones), 1, 1))
    unbind[:, 3, :3] = -rest  # column-major
    document = {
        "asset": {"version": "2.0", "generator": "signstudio"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(bones)]}],
        "nodes": [*nodes, {"name": "Signer", "mesh": 0, "skin": 0}],
        "skins": [{"joints": list(range(len(bones))), "skeleton": 0, "inverseBindMatrices": buffer.add(unbind)}],
        "meshes": [{"primitives": [_figure(bones, rest, buffer)]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.55, 0.6, 0.7, 1], "metallicFactor": 0}}],
        "animations": [_animation(bones, clip, buffer)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(buffer.data), len(text), b"JSON")
    path.write_bytes(header + text + struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data)


def _animation(bones: list[Bone], clip: Clip, buffer: _Buffer) -> dict[str, Any]:
    times, tracks = buffer.add(np.arange(len(clip)) / clip.fps, bounds=True), []
    for index, bone in enumerate(bones):
        turns = bone.rotation.as_quat()
        turns[1:] *= np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1).cumprod()[:, None]  # q and -q agree
        tracks.append((index, "rotation", turns))
        if bone.translation is not None:
            tracks.append((index, "translation", bone.translation))
    return {
        "name": clip.name,
        "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [
            {"sampler": n, "target": {"node": node, "path": part}} for n, (node, part, _) in enumerate(tracks)
        ],
    }


def _figure(bones: list[Bone], rest: np.ndarray, buffer: _Buffer) -> dict[str, Any]:
    """A capsule from each bone to each of its children, which moves with that bone alone."""
    ends = [index for index, bone in enumerate(bones) if index and np.linalg.norm(bone.offset) > 1e-3]
    owners = np.array([bones[end].parent for end in ends])
    radii = [next((r for part, r in _RADII.items() if bones[owner].name.endswith(part)), 0.009) for owner in owners]
    shapes = capsules(len(ends), 12, 4, 0)
    tips = np.where([[bones[end].name == "Nose"] for end in ends], rest[owners] + [0, 0.07, 0.02], rest[ends])  # a head
    vertices, normals = shapes.between(rest[owners], tips, np.column_stack([radii, radii]))
    first = np.tile([1, 0, 0, 0], (vertices.size // 3, 1))
    attributes = {
        "POSITION": buffer.add(vertices.reshape(-1, 3), bounds=True),
        "NORMAL": buffer.add(normals.reshape(-1, 3)),
        "JOINTS_0": buffer.add(first * owners.repeat(vertices.shape[1])[:, None], "uint8"),
        "WEIGHTS_0": buffer.add(first),
    }
    return {"attributes": attributes, "indices": buffer.add(shapes.faces.reshape(-1), "uint32"), "material": 0}
