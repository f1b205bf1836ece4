"""Reads Biovision hierarchy files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.rigs.rig import Rig, compose, product, twist
from signstudio.core.formats.rigs.to_clip import moving_clips, rig_to_clip
from signstudio.core.support.errors import InputError

_AXES = dict(zip("xyz", np.eye(3), strict=True))
_MOTION = re.compile(r"^\s*MOTION\s+Frames\s*:\s*(\d+)\s+Frame\s*Time\s*:\s*(\S+)", re.IGNORECASE | re.MULTILINE)
_STATEMENT = re.compile(
    r"\b(?:ROOT|JOINT)[ \t]+(?P<name>[^\r\n{]+)|(?P<end>\bEnd\s*Site\b)|\bOFFSET(?P<offset>(?:\s+[^\s}]+){3})"
    r"|\bCHANNELS\s+\d+(?P<channels>(?:\s+[XYZ](?:position|rotation|scale))*)|(?P<close>})",
    re.IGNORECASE,
)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[str] = field(default_factory=list)


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    text = path.read_text(encoding="utf-8-sig")
    motion = _MOTION.search(text)
    if motion is None:
        raise InputError("not a BVH file, or one that is cut off: it has no MOTION section")
    joints, frames = _hierarchy(text[: motion.start()]), int(motion[1])
    check_frames(frames)
    seconds_a_frame = float(motion[2])
    fps = hints.frame_rate([], float(f"{1 / seconds_a_frame:.4g}") if seconds_a_frame else 0.0)
    values, width = np.array(text[motion.end() :].split(), float), sum(len(joint.channels) for joint in joints)
    if len(values) != frames * width:
        raise InputError(
            f"its header promises {frames:,} frames of {width} numbers, but it holds {len(values):,} numbers"
        )
    if not np.isfinite(values).all():
        raise InputError("it holds values that are not finite numbers")
    columns = iter(values.reshape(frames, width).T)
    transforms = [_transform(joint, {channel: next(columns) for channel in joint.channels}) for joint in joints]
    rest = [_transform(joint, {}) for joint in joints]
    rig = Rig([joint.name for joint in joints], [joint.parent for joint in joints], transforms, rest)
    yield from moving_clips([rig_to_clip(rig, frames, fps, "bvh", hints)])


def _hierarchy(text: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints = [-1]
    for statement in _STATEMENT.finditer(text):
        match statement.lastgroup:
            case "name" | "end":
                joints.append(_Joint((statement["name"] or "end site").strip(), open_joints[-1]))
                open_joints.append(len(joints) - 1)
            case "offset":
                joints[open_joints[-1]].offset = [float(number) for number in statement["offset"].split()]
            case "channels":
                joints[open_joints[-1]].channels = statement["channels"].lower().split()
            case "close":
                open_joints.pop()
    if open_joints != [-1]:
        raise InputError("the braces of its hierarchy do not match")
    return joints


def _transform(joint: _Joint, channels: dict[str, np.ndarray]) -> np.ndarray:
    """Position channels take the place of the offset. Rotations apply in the order listed, about the moving axes."""
    position = [channels.get(f"{axis}position", [rest]) for axis, rest in zip("xyz", joint.offset, strict=True)]
    turns = [twist(_AXES[name[0]], np.radians(angles)) for name, angles in channels.items() if "rotation" in name]
    rotation = reduce(product, turns or [Rotation.identity(1)])
    return compose(np.column_stack(np.broadcast_arrays(*position)), rotation.as_matrix())
