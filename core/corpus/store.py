"""A corpus is a file of clips with an index of their groups and splits."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.corpus.split import split_by_group
from signstudio.core.formats import hdf5
from signstudio.core.formats.hdf5_file import array, member, opened, writing
from signstudio.core.formats.registry import HDF5
from signstudio.core.support.atomic import replacing
from signstudio.core.support.errors import DAMAGE, InputError, blame, check_version

FORMAT_VERSION = 1
SPLITS = ("train", "dev", "test")
Recording = tuple[Clip, str, str]  # with its group and its split


@dataclass(frozen=True)
class Item:
    """One recording. Items of one `group` were made together, so they share a split."""

    id: str  # the clip's key in the file
    glosses: tuple[str, ...]
    frames: int
    group: str = ""
    split: str = ""
    split_by: str = ""  # given, group or seed


class Corpus:
    """An open corpus, whose clips are read when they are asked for."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        with blame(path, *DAMAGE), ExitStack() as stack:
            file = stack.enter_context(opened(self.path))
            if "corpus" not in file:
                raise InputError("a file of clips, not a corpus; make one with `signstudio prepare`")
            index = json.loads(array(file, "corpus"))
            check_version(index["format_version"], FORMAT_VERSION)
            self.items = [
                Item(**item | {"glosses": tuple(map(sys.intern, item["glosses"]))}) for item in index["items"]
            ]
            self._clips, self._open = member(file, "clips"), stack.pop_all()
        self._timings: dict[str, tuple[float, tuple[Span, ...]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def select(self, *splits: str) -> list[Item]:
        return [item for item in self.items if item.split in splits]

    def clip(self, item: Item) -> Clip:
        with blame(self.path, *DAMAGE):
            return hdf5.read_clip(self._clips, item.id)

    def timing(self, item: Item) -> tuple[float, tuple[Span, ...]]:
        """A recording's frame rate and spans, without reading its joints."""
        if item.id not in self._timings:
            with blame(self.path, *DAMAGE):
                group = member(self._clips, item.id)
                self._timings[item.id] = float(group.attrs["fps"]), hdf5.read_spans(group)
        return self._timings[item.id]

    def text(self, item: Item) -> str:
        """A recording's translation, without reading its joints."""
        with blame(self.path, *DAMAGE):
            return str(hdf5.read_about(member(self._clips, item.id)).get("text", ""))

    def clips(self, *splits: str) -> Iterator[Clip]:
        return map(self.clip, self.select(*splits))


def is_corpus(path: Path) -> bool:
    if path.suffix.lower() not in HDF5.extensions:
        return False
    with blame(path, *DAMAGE), opened(path) as file:
        return "corpus" in file


def write_corpus(path: Path, recordings: Iterable[Recording], seed: int = 0) -> list[Item]:
    """Store the recordings, and split those whose split is empty."""
    with blame(path), replacing(path) as scratch, writing(scratch, fresh=True) as (file, check):
        hdf5.start_file(file)
        clips, items = file["clips"], []
        for clip, group, split in recordings:
            items.append(Item(hdf5.write_clip(clips, clip), clip.glosses, len(clip), group, split, "given"))
            check()
        if not items:
            raise InputError("there are no recordings to put in it")
        splits = iter(split_by_group([(" ".join(i.glosses), i.group or i.id) for i in items if not i.split], seed))
        items = [
            item if item.split else replace(item, split=next(splits), split_by="group" if item.group else "seed")
            for item in items
        ]
        file["corpus"] = json.dumps({"format_version": FORMAT_VERSION, "items": [asdict(item) for item in items]})
    return items
