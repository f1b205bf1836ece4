"""The SLRTP challenge's torch files: a dictionary from id to 178 joints a frame, with or without labels."""

import pickle
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from signstudio.core.clip.clip import Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.reading import readings
from signstudio.core.formats.layouts.recording import WHOLE
from signstudio.core.formats.layouts.solid import from_solid
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

POINTS = 178


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    for name, labels in _entries(path):
        try:
            clip = _to_clip(_points(labels), hints)
        except ValueError as error:
            raise InputError(f"{name}: {error}") from error
        glosses = labels.get("gloss") or ()
        glosses = tuple(glosses.split() if isinstance(glosses, str) else map(str, glosses))
        yield replace(clip, name=name, glosses=glosses, text=str(labels.get("text") or ""))


def read_numbers(path: Path) -> Iterator[np.ndarray]:
    """Each clip's (frames, 178, 3) points, as the file has them."""
    return (_points(labels) for _, labels in _entries(path))


def _entries(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    if not zipfile.is_zipfile(path):
        raise InputError("not a torch file, or one that is cut off. Plain pickles could run code and are not opened")
    try:
        content = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except pickle.UnpicklingError as error:
        raise InputError(
            "it holds objects other than tensors and text, which could run code, so it is not opened"
        ) from error
    if not isinstance(content, dict):
        raise InputError("expected a dictionary from ids to poses")
    for done, (name, entry) in enumerate(content.items()):
        report(f"Reading {path.name}", done / len(content))
        yield str(name), entry if isinstance(entry, dict) else {"poses_3d": entry}


def _points(labels: dict[str, Any]) -> np.ndarray:
    poses = labels.get("poses_3d")
    if not isinstance(poses, torch.Tensor) or poses.shape[1:] not in ((POINTS, 3), (3 * POINTS,)):
        raise InputError(f"expected poses of shape (frames, {POINTS}, 3)")
    check_frames(len(poses))
    points = poses.detach().float().numpy().reshape(-1, POINTS, 3)
    if not np.isfinite(points).all():
        raise InputError("it holds values that are not finite numbers")
    return points


def _to_clip(points: np.ndarray, hints: Hints) -> Clip:
    notes = ["It has no nose or neck; the middles of the face and of the shoulders stand in."]
    return from_solid(readings({WHOLE: points})["slrtp"].each(lambda part: part.astype(float)), "slrtp", hints, notes)
