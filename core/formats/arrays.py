"""NumPy files of landmarks. They do not say what their numbers are, so each layout that fits the shape is tried."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.mediapipe import TO_SKELETON, from_fractions
from signstudio.core.formats.skeleton_points import from_skeleton
from signstudio.core.formats.tracking.landmarks import NO_BODY
from signstudio.core.formats.tracking.plausible import is_a_body
from signstudio.core.support.errors import InputError, UnclearError, blame

MAX_UNPACKED_BYTES = 2 << 30
SHAPES = "(frames, 50, 75 or 543, 2 or 3), or (frames, 150, 151, 225, 258, 1629 or 1662)"
# Where MediaPipe's 33 body points and two hands are, for each order in which people store them.
_ORDERS = {
    75: {"mediapipe": np.r_[0:75], "mediapipe-hands-first": np.r_[42:75, 0:42]},
    543: {"mediapipe": np.r_[0:33, 501:543], "mediapipe-face-first": np.r_[489:522, 468:489, 522:543]},
}


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    with path.open("rb") as file:
        magic = file.read(6)
    if magic == np.lib.format.MAGIC_PREFIX:
        yield _to_clip(_mapped(path), hints)
    elif magic.startswith(b"PK"):
        yield from _read_archive(path, hints)
    else:
        raise InputError(
            "a pickle, which could run code, so it is not opened" if magic[0] == 0x80 else "not a NumPy file"
        )


def _mapped(path: Path) -> np.ndarray:
    try:
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except Exception as error:
        raise _unreadable(error) from error


def _unreadable(error: Exception) -> InputError:
    """An array's header is Python source, so a damaged one fails in many ways."""
    if isinstance(error, ValueError) and "object" in str(error).lower():
        return InputError("it holds pickled objects, which could run code, so it is not opened")
    return InputError(f"it is cut off, or its header is damaged ({error})")


def _read_archive(path: Path, hints: Hints) -> Iterator[Clip]:
    """Each array of frames is a clip. A number called fps is their frame rate."""
    with (
        blame(path, zipfile.BadZipFile, zlib.error),
        path.open("rb") as file,
        np.load(file, allow_pickle=False) as archive,
    ):
        if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError("it unpacks to more than 2 GB")
        if "fps" in archive and hints.fps is None:
            hints = replace(hints, fps=float(archive["fps"].item()))
        try:
            arrays = {name: array for name in archive if np.ndim(array := archive[name]) > 1}
        except Exception as error:
            raise _unreadable(error) from error
    for name, array in arrays.items():
        clip = _to_clip(array, hints)
        yield replace(clip, name=name) if len(arrays) > 1 else clip


def _to_clip(array: np.ndarray, hints: Hints) -> Clip:
    if array.dtype.kind not in "fiu" or array.ndim < 2:
        raise InputError(f"expected frames of numbers, not {array.dtype} of shape {array.shape}")
    check_frames(len(array))
    readings = _readings(array)
    if not readings:
        raise InputError(f"shape {array.shape} is not a known layout, which are {SHAPES}")
    layout = hints.layout or _choose(readings, array.shape)
    if layout not in readings:
        raise InputError(f"shape {array.shape} can be {' or '.join(readings)}, but not {layout}")
    notes = [f"Its shape is {array.shape}, which was read in the {layout} layout."]
    if layout == "skeleton":
        return from_skeleton(readings[layout], "array", hints, notes)
    return from_fractions(readings[layout], hints, notes)


def _readings(array: np.ndarray) -> dict[str, np.ndarray]:
    """The points under each layout that the shape allows."""
    frames, shape = len(array), array.shape[1:]
    if shape in ((258,), (1662,)):  # the body's points carry a visibility
        body, hands = array[:, :132].reshape(frames, 33, 4)[..., :3], array[:, -126:].reshape(frames, 42, 3)
        return {"mediapipe": _zeros_missing(np.concatenate([body, hands], axis=1))}
    readings: dict[str, np.ndarray] = {}
    for count in (50, 75, 543):
        for axes in (2, 3):
            if shape in ((count, axes), (count * axes,)) or (shape, count, axes) == ((151,), 50, 3):
                points = array.reshape(frames, -1)[:, : count * axes].reshape(frames, count, axes)
                orders = _ORDERS.get(count, {})
                readings |= {name: _zeros_missing(points[:, order]) for name, order in orders.items()}
                readings |= {} if orders else {"skeleton": np.array(points)}
    return readings


def _zeros_missing(points: np.ndarray) -> np.ndarray:
    return np.where(points[..., :2].any(axis=-1, keepdims=True), points.astype(float), np.nan)


def _choose(readings: dict[str, np.ndarray], shape: tuple[int, ...]) -> str:
    if any(np.isinf(points).any() for points in readings.values()):
        raise InputError("it holds infinite values")
    joints = {
        name: np.where(p.any(axis=(1, 2), keepdims=True), p, np.nan) if name == "skeleton" else p[:, TO_SKELETON, :2]
        for name, p in readings.items()
    }
    bodies = [name for name, points in joints.items() if is_a_body(points)]
    if len(bodies) == 1:
        return bodies[0]
    if np.isnan(next(iter(joints.values()))[:, [2, 5]]).all():
        raise InputError(NO_BODY)
    doubt = "looks like a signer in more than one layout" if bodies else "does not look like a signer in any layout"
    raise UnclearError(f"shape {shape} {doubt}; set the layout to {' or '.join(bodies or readings)}")
