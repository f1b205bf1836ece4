"""Reads the animations of FBX files. ufbx runs in a process of its own, since its Python binding can crash."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.avatars.expressions import shown_by
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.rigs.face import Morph, face_from
from signstudio.core.formats.rigs.rig import Rig, compose
from signstudio.core.formats.rigs.to_clip import moving_clips, rig_to_clip
from signstudio.core.support.errors import InputError

INSTALL = 'reading FBX needs ufbx. In signstudio\'s folder, run: pip install ".[fbx]"'


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    if find_spec("ufbx") is None:
        raise InputError(INSTALL)
    scene = _sampled(path)
    if not len(scene["takes"]):
        raise InputError("it has no animation")
    yield from moving_clips([_to_clip(scene, take, hints) for take in range(len(scene["takes"]))])


def _sampled(path: Path) -> dict[str, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "takes.npz"
        command = [sys.executable, "-P", "-m", "signstudio.core.formats.fbx_sampler", str(path.resolve()), str(output)]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        if "MemoryError" in result.stderr:
            raise MemoryError
        if result.returncode:
            raise InputError(result.stdout or "ufbx could not read it; it may be damaged")
        with np.load(output, allow_pickle=False) as arrays:
            return dict(arrays)


def _to_clip(scene: Mapping[str, np.ndarray], take: int, hints: Hints) -> Clip:
    poses, notes = scene[f"poses {take}"], list[str]()
    frames, fps = poses.shape[1], hints.frame_rate(notes, float(scene["fps"]))
    check_frames(frames)
    rest = [_matrices(pose[None]) for pose in scene["rest"]]
    rig = Rig(scene["bones"].tolist(), scene["parents"].tolist(), list(map(_matrices, poses)), rest)
    face = face_from(map(Morph, map(shown_by, scene["morphs"]), scene[f"weights {take}"]))
    clip = rig_to_clip(rig, frames, fps, "fbx", hints, notes, face)
    return replace(clip, name=str(scene["takes"][take]).rpartition("|")[2] or clip.name)


def _matrices(poses: np.ndarray) -> np.ndarray:
    """From rows of a translation, a quaternion and a scale."""
    translation, rotation, scale = np.split(poses, [3, 7], axis=1)
    return compose(translation, Rotation.from_quat(rotation).as_matrix() * scale[:, None])
