"""NumPy files of landmarks."""

from pathlib import Path

import numpy as np

from signstudio.core.clip import Clip, check_frames
from signstudio.core.errors import InputError
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.mediapipe import from_fractions


def read(path: Path, hints: Hints) -> list[Clip]:
    with path.open("rb") as file:
        if file.read(6) != np.lib.format.MAGIC_PREFIX:
            raise InputError("not a NumPy array file")
    return [_to_clip(np.load(path, mmap_mode="r", allow_pickle=False), hints)]


def _to_clip(array: np.ndarray, hints: Hints) -> Clip:
    if array.dtype.kind not in "fiu" or array.ndim < 2:
        raise InputError(f"expected frames of numbers, not {array.dtype} of shape {array.shape}")
    frames = len(array)
    check_frames(frames)
    match array.shape[1:]:
        case (75, 2 | 3) | (225,):
            points = array.reshape(frames, 75, -1)
        case (543, 2 | 3):
            points = np.concatenate([array[:, :33], array[:, -42:]], axis=1)
        case (258 | 1662,):
            body, hands = array[:, :132].reshape(frames, 33, 4), array[:, -126:].reshape(frames, 42, 3)
            points = np.concatenate([body[..., :3], hands], axis=1)
        case _:
            raise InputError(
                f"shape {array.shape} is not a known layout: (frames, 75 or 543, 2 or 3) or (frames, 225, 258 or 1662)"
            )
    return from_fractions(points, hints, f"MediaPipe landmarks of shape {array.shape}")
