"""Reads the animations of glTF 2 files: .gltf, .glb, .vrm and .vrma."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.avatars.expressions import mixes, shown_by
from signstudio.core.formats.avatars.reader import still_rig
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.rigs.face import Morph, face_from
from signstudio.core.formats.rigs.rig import compose, product
from signstudio.core.formats.rigs.to_clip import moving_clips, rig_to_clip
from signstudio.core.support.errors import InputError
from signstudio.core.support.gltf import Gltf
from signstudio.core.support.timing import sample

UNEVEN_KEYS_FPS = 30.0
FEWEST_KEYS, SMOOTH_FPS = 13, 24  # a second: keys further apart than the first are sampled at least at the second
ON_A_KEY = 0.005  # share of the way to the next key that is put down to the rounding of times
MAX_POSES = 20_000_000  # frames times animated channels
_AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


class _Curve(NamedTuple):
    keys: np.ndarray  # seconds
    sampler: dict[str, Any]


_Curves = dict[tuple[int, str], _Curve]  # by node, and which of its properties moves


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    gltf = Gltf(path)
    animations = gltf.content.get("animations")
    if not animations:
        advice = "; to have this character sign, give it to --avatar" if gltf.content.get("skins") else ""
        raise InputError(f"it has no animation{advice}")
    curves = [_curves(gltf, animation) for animation in animations]
    of_bones = [number for number, own in enumerate(curves) if any(part in _AT_REST for _, part in own)]
    if not of_bones:
        raise InputError("its animation moves no bones")
    of_morphs = [own for number, own in enumerate(curves) if own and number not in of_bones]
    clips = []
    for number in of_bones:
        # Blender exports a take's morph targets as animations of their own, which end when the take does.
        own, end = curves[number], _end(curves[number])
        partners = [other for other in of_morphs if len(of_bones) == 1 or abs(_end(other) - end) < 0.02]
        if len({target for other in partners for target in other}) == sum(map(len, partners)):
            own = {target: curve for other in partners for target, curve in other.items()} | own
        name = str(animations[number].get("name") or f"{path.stem}-{number + 1}")
        clips.append(replace(_to_clip(gltf, own, hints), name=name))
    yield from moving_clips(clips)


def _curves(gltf: Gltf, animation: dict[str, Any]) -> _Curves:
    curves = {}
    for channel in animation["channels"]:
        target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
        if target["path"] in (*_AT_REST, "weights") and "node" in target:
            curves[target["node"], target["path"]] = _Curve(gltf.values(sampler["input"])[:, 0].astype(float), sampler)
    return curves


def _end(curves: _Curves) -> float:
    return max(curve.keys[-1] for curve in curves.values())


def _to_clip(gltf: Gltf, curves: _Curves, hints: Hints) -> Clip:
    keys, notes = [curve.keys for (_, part), curve in curves.items() if part in _AT_REST], list[str]()
    start, end = min(each[0] for each in keys), max(each[-1] for each in keys)
    sampled_fps = _frame_rate(max(keys, key=len), notes, keys_are_frames=hints.fps is not None)
    fps, frames = hints.frame_rate(notes, sampled_fps), round((end - start) * sampled_fps) + 1
    check_frames(frames)
    if frames * len(curves) > MAX_POSES:
        raise InputError(f"{frames:,} frames of {len(curves)} channels are more than the {MAX_POSES:,} that are read")
    times = start + np.arange(frames) / sampled_fps
    moving = {(node, part): _sampled(gltf, curve, part, times) for (node, part), curve in curves.items()}

    nodes, still = gltf.content["nodes"], still_rig(gltf)
    transforms = list(still.transforms)
    for node in {node for node, part in moving if part in _AT_REST}:
        translation, rotation, scale = (
            moving.get((node, part), np.array([nodes[node].get(part, rest)], float)) for part, rest in _AT_REST.items()
        )
        transforms[node] = compose(translation, Rotation.from_quat(rotation).as_matrix() * scale[:, None])
    is_mesh = ["mesh" in node and not node.get("children") for node in nodes]  # which may be called Head too
    names = ["" if mesh else name for mesh, name in zip(is_mesh, still.names, strict=True)]
    rig = replace(still, names=names, transforms=transforms, rest=still.transforms)
    return rig_to_clip(rig, frames, fps, "gltf", hints, notes, face_from(_morphs(gltf, moving)))


def _morphs(gltf: Gltf, moving: dict[tuple[int, str], np.ndarray]) -> Iterator[Morph]:
    """From meshes' weights, and from the nodes whose x a VRM animation uses as the weight of an expression."""
    animated = {
        gltf.content["nodes"][node].get("mesh"): each for (node, part), each in moving.items() if part == "weights"
    }
    for mesh, mix in mixes(gltf).items() if animated else ():
        if mesh in animated:
            yield from map(Morph, mix, animated[mesh].T)
    for group in gltf.extension("VRMC_vrm_animation").get("expressions", {}).values():
        for name, target in group.items():
            if (target["node"], "translation") in moving:
                yield Morph(shown_by(name), moving[target["node"], "translation"][:, 0])


def _frame_rate(keys: np.ndarray, notes: list[str], keys_are_frames: bool) -> float:
    steps = np.diff(keys)
    if len(steps) and steps.min() > 0:
        multiples = steps / steps.min()  # exporters drop the keys that change nothing
        if np.abs(multiples - multiples.round()).max() < 0.05:
            rate = float(f"{multiples.round().sum() / steps.sum():.5g}")
            if rate >= FEWEST_KEYS or keys_are_frames:
                return rate
            # Straight lines between far poses would shorten the limbs, where the rig's own curves turn them.
            rate *= math.ceil(SMOOTH_FPS / rate)
            notes.append(f"Its keys are far apart, so it was sampled at {rate:g} fps.")
            return rate
    notes.append(f"Its keys are not evenly spaced frames, so it was sampled at {UNEVEN_KEYS_FPS:g} fps.")
    return UNEVEN_KEYS_FPS


def _sampled(gltf: Gltf, curve: _Curve, part: str, times: np.ndarray) -> np.ndarray:
    values, method = gltf.values(curve.sampler["output"]), curve.sampler.get("interpolation")
    if part == "weights":  # a key has one for each morph target
        values = values.reshape(len(curve.keys) * (3 if method == "CUBICSPLINE" else 1), -1)
        if len(times) * values.shape[1] > MAX_POSES:
            raise InputError(f"its morph targets have more than the {MAX_POSES:,} weights that are read")
    return _interpolate(curve.keys, values.astype(float), method, part, times)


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
