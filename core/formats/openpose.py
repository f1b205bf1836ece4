"""A folder of OpenPose's JSON files, one a frame. Any one of the files stands for its whole recording."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from signstudio.core.body.skeleton import SIDES
from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.registry import OPENPOSE
from signstudio.core.formats.tracking.landmarks import Landmarks, clean
from signstudio.core.support.errors import DAMAGE, InputError, blame

UNSURE_HAND = 0.15  # mean confidence below which OpenPose's hand is a guess
_FRAME = re.compile(r"(.*?)_?(\d+)_keypoints\.json")
_PARTS = {
    "pose_keypoints_2d": slice(0, 8),
    "hand_left_keypoints_2d": slice(8, 29),
    "hand_right_keypoints_2d": slice(29, 50),
}


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    folder, recordings = path if path.is_dir() else path.parent, dict[str, dict[int, Path]]()
    for file in sorted(folder.iterdir()):
        if (match := _FRAME.fullmatch(file.name)) and not file.name.startswith("."):
            recordings.setdefault(match[1], {})[int(match[2])] = file
    if not path.is_dir():
        recordings = {name: files for name, files in recordings.items() if path in files.values()}
    if not recordings:
        raise InputError("expected OpenPose's output, whose files are named like NAME_000000000000_keypoints.json")
    for name, files in recordings.items():
        first = min(files)
        check_frames(max(files) - first + 1)
        frames = np.zeros((max(files) - first + 1, 50, 3))
        for number, file in files.items():
            frames[number - first] = _signer(file)
        notes = ["Read as OpenPose's body and hands."]
        clip = from_openpose(frames[..., :2], frames[..., 2], hints.frame_rate(notes), hints, notes)
        yield replace(clip, name=name if len(recordings) > 1 else folder.resolve().name)


def _signer(file: Path) -> np.ndarray:
    """(50, 3) x, y and confidence of the person who is largest in the picture."""
    with blame(file, *DAMAGE):
        if file.stat().st_size > OPENPOSE.max_bytes:
            raise InputError("it is too large to be one frame")
        people = json.loads(file.read_text(encoding="utf-8-sig"))["people"]
        points = np.zeros((max(len(people), 1), 50, 3))
        for person, own in zip(people, points, strict=False):
            for key, joints in _PARTS.items():
                if person.get(key):
                    own[joints] = np.reshape(person[key], (-1, 3))[: joints.stop - joints.start]
    widths = np.linalg.norm(points[:, 2, :2] - points[:, 5, :2], axis=-1) * (points[:, [2, 5], 2] > 0).all(axis=1)
    return points[widths.argmax()]


def from_openpose(points: np.ndarray, confidence: np.ndarray, fps: float, hints: Hints, notes: list[str]) -> Clip:
    """From (frames, 50, 2) pixels."""
    seen = confidence > 0
    for side in SIDES:
        seen[:, side.hand] &= confidence[:, side.hand].mean(axis=1, keepdims=True) >= UNSURE_HAND
    flat = np.where(seen[..., None], np.pad(points, ((0, 0), (0, 0), (0, 1))), np.nan)
    units = (hints.aspect or 1.0, 1.0, 1.0) if np.nanmax(flat, initial=0) <= 2 else (1.0, 1.0, 1.0)
    return clean(Landmarks(flat * units, fps, "openpose", False, tuple(notes), units), hints.relaxed)
