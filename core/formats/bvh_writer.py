"""Writes Biovision hierarchy files, in metres with y up."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.rigs.from_clip import Bone, clip_to_bones

END_SITE = 0.002  # metres past a fingertip or the nose, which are joints of their own so that they have names


def write(path: Path, clip: Clip) -> None:
    bones, columns = clip_to_bones(clip), []
    for bone in bones:
        with warnings.catch_warnings(action="ignore"):  # at gimbal lock, the angles chosen are still right
            angles = np.unwrap(bone.rotation.as_euler("ZXY", degrees=True), period=360, axis=0)
        columns += [angles] if bone.translation is None else [bone.translation, angles]
    header = ["HIERARCHY", *_joint(bones, 0, ""), "MOTION", f"Frames: {len(clip)}", f"Frame Time: {1 / clip.fps:.8f}"]
    np.savetxt(path, np.column_stack(columns), "%.6f", header="\n".join(header), comments="")


def _joint(bones: list[Bone], index: int, indent: str) -> Iterator[str]:
    bone, inner = bones[index], indent + "\t"
    children = [child for child, other in enumerate(bones) if other.parent == index]
    yield f"{indent}{'JOINT' if index else 'ROOT'} {bone.name}"
    yield indent + "{"
    yield f"{inner}OFFSET {_numbers(bone.offset * bool(index))}"
    channels = "3" if bone.translation is None else "6 Xposition Yposition Zposition"
    yield f"{inner}CHANNELS {channels} Zrotation Xrotation Yrotation"
    for child in children:
        yield from _joint(bones, child, inner)
    if not children:
        beyond = END_SITE * bone.offset / (np.linalg.norm(bone.offset) or 1)
        yield from (f"{inner}End Site", inner + "{", f"{inner}\tOFFSET {_numbers(beyond)}", inner + "}")
    yield indent + "}"


def _numbers(vector: np.ndarray) -> str:
    return " ".join(f"{number:.6f}" for number in vector)
