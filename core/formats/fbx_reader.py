"""Reads the animations of FBX files, through ufbx."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.avatars.expressions import shown_by
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.rigs.face import Morph, face_from
from signstudio.core.formats.rigs.rig import Rig, compose
from signstudio.core.formats.rigs.to_clip import moving_clips, rig_to_clip
from signstudio.core.support.errors import InputError

MAX_POSES = 5_000_000  # frames times bones
INSTALL = 'reading FBX needs ufbx. In signstudio\'s folder, run: pip install ".[fbx]"'


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    if find_spec("ufbx") is None:
        raise InputError(INSTALL)
    import ufbx

    try:
        scene = ufbx.load_memory(path.read_bytes(), ignore_geometry=True, ignore_embedded=True)
    except ufbx.UfbxError as error:
        raise InputError(f"not an FBX file, or one that is cut off ({error})") from error
    if not len(scene.anim_stacks):
        raise InputError("it has no animation")
    yield from moving_clips([_to_clip(scene, take, hints) for take in scene.anim_stacks])


def _to_clip(scene: Any, take: Any, hints: Hints) -> Clip:
    notes, nodes = list[str](), list(scene.nodes)
    stated_fps = float(f"{scene.settings.frames_per_second:.5g}")
    fps, frames = hints.frame_rate(notes, stated_fps), round((take.time_end - take.time_begin) * stated_fps) + 1
    check_frames(frames)
    if frames * len(nodes) > MAX_POSES:
        raise InputError(f"{frames:,} frames of {len(nodes)} bones are more than the {MAX_POSES:,} that are read")
    times, motion = (take.time_begin + np.arange(frames) / stated_fps).tolist(), take.anim
    rig = Rig(
        ["" if node.mesh and not len(node.children) else node.name for node in nodes],
        [node.parent.typed_id if node.parent else -1 for node in nodes],
        [_matrices([node.evaluate_transform(motion, time) for time in times]) for node in nodes],
        [_matrices([node.local_transform]) for node in nodes],
    )
    morphs = (
        Morph(shows, np.array([channel.evaluate_blend_weight(motion, time) for time in times]))
        for channel in scene.blend_channels
        if (shows := shown_by(channel.name)).any()
    )
    clip = rig_to_clip(rig, frames, fps, "fbx", hints, notes, face_from(morphs))
    return replace(clip, name=take.name.rpartition("|")[2] or clip.name)


def _matrices(transforms: list[Any]) -> np.ndarray:
    rows = np.array([(*each.translation, *each.rotation, *each.scale) for each in transforms])
    return compose(rows[:, :3], Rotation.from_quat(rows[:, 3:7]).as_matrix() * rows[:, None, 7:])
