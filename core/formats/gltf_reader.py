"""Reads the animations of glTF 2 files: .gltf, .glb and .vrma."""

import base64
import json
import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.clip.clip import Clip, check_fps, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.rigs.rig import Rig, compose, product
from signstudio.core.formats.rigs.to_clip import rig_to_clip
from signstudio.core.support.errors import InputError
from signstudio.core.support.paths import inside
from signstudio.core.support.timing import sample

SPARSE_KEYS_FPS = 30.0  # for animations whose keys are too far apart or uneven to be frames
ON_A_KEY = 0.005  # share of the way to the next key that is put down to the rounding of times
MAX_POSES = 20_000_000  # frames times animated channels
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
_AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    document = _Document(path)
    animations = document.content.get("animations")
    if not animations:
        raise InputError("it has no animation")
    for number, animation in enumerate(animations, start=1):
        clip = _to_clip(document, animation, hints)
        yield replace(clip, name=str(animation.get("name") or f"{path.stem}-{number}")) if len(animations) > 1 else clip


class _Document:
    def __init__(self, path: Path) -> None:
        data, self.folder, self.buffers = path.read_bytes(), path.parent, dict[int, bytes]()
        if data.startswith(b"glTF"):
            version, total, length = struct.unpack_from("<3I", data, 4)
            if version != 2 or total > len(data):
                raise InputError(f"it is cut off at {len(data):,} of {total:,} bytes" if version == 2 else "not glTF 2")
            data, self.embedded = data[20 : 20 + length], data[28 + length :]
        try:
            self.content = json.loads(data)
        except ValueError as error:
            raise InputError(f"not a glTF file, or a damaged one ({error})") from error

    def values(self, index: int) -> np.ndarray:
        """An accessor's (count, width) numbers."""
        accessor = self.content["accessors"][index]
        if "sparse" in accessor or "bufferView" not in accessor:
            raise InputError("its animation is sparse or compressed; export it again without that")
        view = self.content["bufferViews"][accessor["bufferView"]]
        kind = np.dtype(_COMPONENTS[accessor["componentType"]])
        count, width, buffer = accessor["count"], _WIDTHS[accessor["type"]], self._buffer(view["buffer"])
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        stride = view.get("byteStride", width * kind.itemsize)
        if min(count, stride) < 1 or start < 0 or start + (count - 1) * stride + width * kind.itemsize > len(buffer):
            raise InputError(f"it claims {count:,} keys that its data does not hold")
        values = np.ndarray((count, width), kind, buffer, start, (stride, kind.itemsize)).astype(float)
        if not np.isfinite(values).all():
            raise InputError("it holds values that are not finite numbers")
        return values if kind.kind == "f" else values / np.iinfo(kind).max

    def _buffer(self, index: int) -> bytes:
        if index not in self.buffers:
            uri = self.content["buffers"][index].get("uri")
            if uri is None:
                self.buffers[index] = self.embedded
            elif uri.startswith("data:"):
                self.buffers[index] = base64.b64decode(uri.partition(",")[2])
            elif (file := inside(self.folder, unquote(uri))).is_file():
                self.buffers[index] = file.read_bytes()
            else:
                raise InputError(f"its data should be in {uri}, beside it, which is missing")
        return self.buffers[index]

    def names(self) -> list[str]:
        """VRM says which node is which bone, whatever the nodes are called."""
        names = [str(node.get("name", "")) for node in self.content["nodes"]]
        for extension in ("VRMC_vrm_animation", "VRMC_vrm"):
            humanoid = self.content.get("extensions", {}).get(extension, {}).get("humanoid", {})
            for bone, target in humanoid.get("humanBones", {}).items():
                names[target["node"]] = bone
        return names


def _to_clip(document: _Document, animation: dict[str, Any], hints: Hints) -> Clip:
    tracks = {}
    for channel in animation["channels"]:
        target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
        if target["path"] in _AT_REST and "node" in target:
            tracks[target["node"], target["path"]] = (document.values(sampler["input"])[:, 0], sampler)
    if not tracks:
        raise InputError("its animation moves no bones")
    keys, notes = [times for times, _ in tracks.values()], list[str]()
    start, end, fps = min(k[0] for k in keys), max(k[-1] for k in keys), _frame_rate(max(keys, key=len), notes)
    frames = round((end - start) * fps) + 1
    check_frames(frames)
    check_fps(hints.fps or fps)
    if frames * len(tracks) > MAX_POSES:
        raise InputError(
            f"{frames:,} frames of {len(tracks)} channels are more than the {MAX_POSES:,} poses that are read"
        )
    times = start + np.arange(frames) / fps
    moving = {
        (node, part): _interpolate(at, document.values(sampler["output"]), sampler.get("interpolation"), part, times)
        for (node, part), (at, sampler) in tracks.items()
    }
    nodes = document.content["nodes"]
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}
    transforms = [
        _transform(node, {p: moving[i, p] for p in _AT_REST if (i, p) in moving}) for i, node in enumerate(nodes)
    ]
    rig = Rig(document.names(), [parents.get(index, -1) for index in range(len(nodes))], transforms)
    return rig_to_clip(rig, frames, hints.fps or fps, "gltf", notes)


def _frame_rate(keys: np.ndarray, notes: list[str]) -> float:
    steps = np.diff(keys)
    if len(steps) and steps.min() > 0:
        multiples = steps / steps.min()  # exporters drop the keys that change nothing
        if np.abs(multiples - multiples.round()).max() < 0.05 and (steps.min() < 0.11 or len(steps) > 10):
            return float(f"{multiples.round().sum() / steps.sum():.5g}")
    notes.append(f"Its keys are not evenly spaced frames, so it was sampled at {SPARSE_KEYS_FPS:g} fps.")
    return SPARSE_KEYS_FPS


def _interpolate(keys: np.ndarray, values: np.ndarray, method: str | None, part: str, times: np.ndarray) -> np.ndarray:
    if len(values) != len(keys) * (3 if method == "CUBICSPLINE" else 1) or (np.diff(keys) < 0).any():
        raise InputError("its keys are out of order, or do not match their values in number")
    at = np.interp(times, keys, np.arange(len(keys)))
    before, share = at.astype(int), (at % 1)[:, None]
    after = np.minimum(before + 1, len(keys) - 1)
    if method == "STEP":
        return values[(at + 1e-3).astype(int)]
    if method == "CUBICSPLINE":
        arriving, value, leaving = values[::3], values[1::3], values[2::3]
        bow = share * (1 - share) * ((1 - share) * leaving[before] - share * arriving[after])
        return sample(value, before + (share**2 * (3 - 2 * share))[:, 0]) + (keys[after] - keys[before])[:, None] * bow
    if np.abs(at - at.round()).max() < ON_A_KEY:
        return values[at.round().astype(int)]
    if part != "rotation":
        return sample(values, at)
    first, second = Rotation.from_quat(values[before]), Rotation.from_quat(values[after])
    return product(first, Rotation.from_rotvec(product(first.inv(), second).as_rotvec() * share)).as_quat()


def _transform(node: dict[str, Any], moving: dict[str, np.ndarray]) -> np.ndarray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(1, 4, 4).transpose(0, 2, 1)
    translation, rotation, scale = (moving.get(p, np.array([node.get(p, rest)], float)) for p, rest in _AT_REST.items())
    return compose(translation, Rotation.from_quat(rotation).as_matrix() * scale[:, None])
