"""Our own file of clips. docs/formats.md gives the layout."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from signstudio.core.body.audit import audit
from signstudio.core.body.limits import Limits
from signstudio.core.body.skeleton import JOINT_NAMES, NECK, PARENTS
from signstudio.core.body.triplets import TRIPLET_NAMES, TRIPLETS
from signstudio.core.clip import MAX_FRAMES, Clip, Source, Span
from signstudio.core.errors import InputError, check_version
from signstudio.core.formats.hints import Hints
from signstudio.core.progress import report

FORMAT_VERSION = 1
MAX_DATASET_BYTES = MAX_FRAMES * 50 * 3 * 8
_SPAN = np.dtype([("label", h5py.string_dtype()), ("start", "i4"), ("end", "i4"), ("origin", h5py.string_dtype())])


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    with opened(path) as file:
        clips = member(file, "clips")
        for done, key in enumerate(clips):
            report(f"Reading {path.name}", done / len(clips))
            yield read_clip(clips, key, hints.fps)


def write(path: Path, clips: Iterable[Clip], existing: Path | None = None) -> None:
    """Write `clips`, after those of the file `existing` if one is given."""
    if existing:
        with opened(existing):
            shutil.copyfile(existing, path)
    with h5py.File(path, "r+") if existing else create(path) as file:
        for clip in clips:
            write_clip(member(file, "clips"), clip)


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    path.open("rb").close()  # for the system's own words on a missing or unreadable file
    if not h5py.is_hdf5(path):
        raise InputError("not an HDF5 file")
    with h5py.File(path, "r") as file:
        if "format_version" not in file.attrs:
            raise InputError("an HDF5 file, but not one of signstudio's: it has no format_version")
        check_version(file.attrs["format_version"], FORMAT_VERSION)
        yield file


def create(path: Path) -> h5py.File:
    file = h5py.File(path, "w")
    file.attrs.update(
        format_version=FORMAT_VERSION,
        joint_names=JOINT_NAMES,
        parents=[-1 if joint == NECK else parent for joint, parent in enumerate(PARENTS)],
        triplet_names=TRIPLET_NAMES,
        triplets=[(triplet.base, triplet.vertex, triplet.end) for triplet in TRIPLETS],
    )
    file.create_group("clips", track_order=True)
    return file


def write_clip(clips: h5py.Group, clip: Clip) -> str:
    """Add a clip under a key made from its name, and return the key."""
    key = re.sub(r"[/\x00]|^\.$", "_", clip.name)[:100] or "clip"
    stem, copy = key, len(clips)
    while key in clips:
        copy += 1
        key = f"{stem} ({copy})"
    audited = audit(clip)
    group = clips.create_group(key)
    group.attrs["fps"] = clip.fps
    group.attrs["settings"] = json.dumps(dict(clip.settings), ensure_ascii=False)
    about = {"name": clip.name, "glosses": clip.glosses, "text": clip.text, "source": asdict(clip.source)}
    group.attrs["about"] = json.dumps(about | {"limits": asdict(audited.limits)}, ensure_ascii=False)
    group["joints"] = clip.joints
    group["spans"] = np.array([(span.label, span.start, span.end, span.origin) for span in clip.spans], _SPAN)
    group["violations"] = audited.violations
    group["observed"] = clip.observed
    if clip.raw is not None:
        group["unrefined_joints"] = clip.raw
    if clip.lengths is not None:
        group["bone_lengths"] = clip.lengths
    return key


def read_clip(clips: h5py.Group, key: str, fps: float | None = None) -> Clip:
    """Only `joints` and `fps` are required, so that other programs can write the format too."""
    group = member(clips, key)

    def optional(name: str, default: Any = None) -> Any:
        return array(group, name) if group.get(name, getlink=True) is not None else default

    if not fps and "fps" not in group.attrs:
        raise InputError(f"{group.name} has no fps")
    about = json.loads(group.attrs.get("about", "{}"))
    source, limits = _tuples(about.get("source", {})), _tuples(about.get("limits", {}))
    return Clip(
        array(group, "joints"),
        fps or float(group.attrs["fps"]),
        tuple(Span(label.decode(), int(a), int(b), origin.decode()) for label, a, b, origin in optional("spans", ())),
        name=str(about.get("name", key)),
        observed=optional("observed", True),
        raw=optional("unrefined_joints"),
        lengths=optional("bone_lengths"),
        limits=Limits(**limits) if limits else None,
        glosses=tuple(about.get("glosses", ())),
        text=str(about.get("text", "")),
        source=Source(**source),
        settings=json.loads(group.attrs.get("settings", "{}")),
    )


def member(group: h5py.Group, name: str) -> Any:
    """A child that is stored in this file. Links are refused, since they can lead to any file on the machine."""
    link = group.get(name, getlink=True)
    if link is None:
        raise InputError(f"{group.name} has no {name}")
    if not isinstance(link, h5py.HardLink):
        raise InputError(f"{name} in {group.name} is a link, and links are not followed")
    return group[name]


def array(group: h5py.Group, name: str) -> Any:
    dataset = member(group, name)
    if dataset.is_virtual or dataset.external:
        raise InputError(f"{dataset.name} keeps its data in another file, which is not read")
    if dataset.nbytes > MAX_DATASET_BYTES:
        raise InputError(
            f"{dataset.name} claims {dataset.nbytes / 1e9:.1f} GB; a clip has {MAX_FRAMES:,} frames at most"
        )
    return dataset[()]


def _tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tuples(item) for key, item in value.items()}
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
