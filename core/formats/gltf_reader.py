"""Reads the animations of glTF 2 files: .gltf, .glb, .vrm and .vrma."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.avatars.expressions import mixes, shown_by
from signstudio.core.formats.avatars.reader import still_rig
from signstudio.core.formats.gltf_curves import MAX_POSES, Curve, sampled, sampling_rate
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.rigs.face import Morph, face_from
from signstudio.core.formats.rigs.rig import compose
from signstudio.core.formats.rigs.to_clip import moving_clips, rig_to_clip
from signstudio.core.support.errors import InputError
from signstudio.core.support.gltf import Gltf

_AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


_Curves = dict[tuple[int, str], Curve]  # by node, and which of its properties moves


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
        own = _with_morphs(curves[number], of_morphs, is_only_take=len(of_bones) == 1)
        name = str(animations[number].get("name") or f"{path.stem}-{number + 1}")
        clips.append(replace(_to_clip(gltf, own, hints), name=name))
    yield from moving_clips(clips)


def _curves(gltf: Gltf, animation: dict[str, Any]) -> _Curves:
    curves = {}
    for channel in animation["channels"]:
        target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
        if target["path"] in (*_AT_REST, "weights") and "node" in target:
            curves[target["node"], target["path"]] = Curve(gltf.values(sampler["input"])[:, 0].astype(float), sampler)
    return curves


def _with_morphs(take: _Curves, of_morphs: list[_Curves], is_only_take: bool) -> _Curves:
    """Blender exports a take's morph targets as animations of their own, which end when the take does."""
    partners = [other for other in of_morphs if is_only_take or abs(_end(other) - _end(take)) < 0.02]
    together = {target: curve for other in partners for target, curve in other.items()}
    are_rivals = len(together) < sum(map(len, partners))  # two of them move one mesh
    return take if are_rivals else together | take


def _end(curves: _Curves) -> float:
    return max(curve.keys[-1] for curve in curves.values())


def _to_clip(gltf: Gltf, curves: _Curves, hints: Hints) -> Clip:
    keys, notes = [curve.keys for (_, part), curve in curves.items() if part in _AT_REST], list[str]()
    start, end = min(each[0] for each in keys), max(each[-1] for each in keys)
    sampled_fps = sampling_rate(max(keys, key=len), notes, keys_are_frames=hints.fps is not None)
    fps, frames = hints.frame_rate(notes, sampled_fps), round((end - start) * sampled_fps) + 1
    check_frames(frames)
    if frames * len(curves) > MAX_POSES:
        raise InputError(f"{frames:,} frames of {len(curves)} channels are more than the {MAX_POSES:,} that are read")
    times = start + np.arange(frames) / sampled_fps
    moving = {(node, part): sampled(gltf, curve, part, times) for (node, part), curve in curves.items()}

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
