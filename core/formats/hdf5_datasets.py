"""Other programs' HDF5 files: a dataset for each clip, or a group for each with a dataset for each part."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from signstudio.core.clip.clip import UNNAMED, Clip
from signstudio.core.formats.hdf5_file import array, member, opened
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.recording import Recording
from signstudio.core.formats.layouts.stacks import from_arrays
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.support.errors import InputError

DEEPEST = 8  # groups within groups


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    return read_clips(_recordings, path, hints)


class _Unread:
    """A dataset that is read only when numpy asks for it."""

    def __init__(self, group: h5py.Group, name: str) -> None:
        self._group, self._name = group, name
        self.shape, self.dtype = group[name].shape or (), group[name].dtype

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(array(self._group, self._name, is_motion=len(self.shape) > 1))


def _recordings(path: Path) -> Iterator[Recording]:
    with opened(path, only_ours=False) as file:
        found = _within(file, {})
        if (first := next(found, None)) is None:
            raise InputError("an HDF5 file, but not one of signstudio's, and none of its datasets holds frames")
        yield first
        yield from found


def _within(group: h5py.Group, inherited: dict[str, np.ndarray]) -> Iterator[Recording]:
    """Attributes such as fps hold for everything below them."""
    if group.name.count("/") > DEEPEST:
        raise InputError(f"its groups are nested more than {DEEPEST} deep")
    attributes = inherited | _numbers(group)
    is_group = {name: isinstance(member(group, name), h5py.Group) for name in group}
    datasets = {name: _Unread(group, name) for name in is_group if not is_group[name]}
    framed = [name for name, dataset in datasets.items() if len(dataset.shape) > 1]
    for recording in from_arrays(attributes | datasets):
        is_whole_group = recording.name == UNNAMED
        dataset = framed[0] if is_whole_group and len(framed) == 1 else recording.name
        rate = _numbers(group[dataset]).get("fps") if dataset in datasets else None
        path = group.name if is_whole_group and group.name != "/" else f"{group.name}/{dataset}"
        name = path.strip("/")
        yield replace(recording, name=name, fps=recording.fps if rate is None else float(rate.item()))
    for name in filter(is_group.get, is_group):
        yield from _within(group[name], attributes)


def _numbers(holder: h5py.HLObject) -> dict[str, np.ndarray]:
    values = {name: np.asarray(value) for name, value in holder.attrs.items()}
    return {name: value for name, value in values.items() if value.size == 1 and value.dtype.kind in "fiu"}
