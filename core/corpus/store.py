"""A corpus is a file of clips with an index of their groups and splits."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from signstudio.core.clip.clip import Clip, Span
from signstudio.core.corpus.split import split_by_group
from signstudio.core.formats import hdf5
from signstudio.core.formats.hdf5_file import array, member, opened, writing
from signstudio.core.formats.registry import HDF5
from signstudio.core.support.atomic import replacing
from signstudio.core.support.errors import DAMAGE, InputError, blame, check_version

FORMAT_VERSION = 1
SPLITS = ("train", "dev", "test")


class Placed(NamedTuple):
    """A clip with its group and its split, either of which may be empty."""

    clip: Clip
    group: str
    split: str
    split_by: str = "given"


@dataclass(frozen=True)
class CorpusItem:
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
                CorpusItem(**item | {"glosses": tuple(map(sys.intern, item["glosses"]))}) for item in index["items"]
            ]
            self._clips, self._open = member(file, "clips"), stack.pop_all()
        self._timings: dict[str, tuple[float, tuple[Span, ...]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def select(self, *splits: str) -> list[CorpusItem]:
        return [item for item in self.items if item.split in splits]

    def items_in_file_order(self) -> list[CorpusItem | None]:
        """None stands for a clip that was added to the file later, and so is in no split."""
        by_id = {item.id: item for item in self.items}
        return [by_id.get(key) for key in self._clips]

    def clip(self, item: CorpusItem) -> Clip:
        with blame(self.path, *DAMAGE):
            return hdf5.read_clip(self._clips, item.id)

    def timing(self, item: CorpusItem) -> tuple[float, tuple[Span, ...]]:
        """A recording's frame rate and spans, without reading its joints."""
        if item.id not in self._timings:
            with blame(self.path, *DAMAGE):
                group = member(self._clips, item.id)
                self._timings[item.id] = float(group.attrs["fps"]), hdf5.read_spans(group)
        return self._timings[item.id]

    def text(self, item: CorpusItem) -> str:
        """A recording's translation, without reading its joints."""
        with blame(self.path, *DAMAGE):
            return str(hdf5.read_about(member(self._clips, item.id)).get("text", ""))

    def clips(self, *splits: str) -> Iterator[Clip]:
        return map(self.clip, self.select(*splits))


def is_corpus(path: Path) -> bool:
    if path.suffix.lower() not in HDF5.extensions:
        return False
    with blame(path, *DAMAGE), opened(path, only_ours=False) as file:
        return "format_version" in file.attrs and "corpus" in file


def write_corpus(path: Path, recordings: Iterable[Placed | tuple[Clip, str, str]], seed: int = 0) -> list[CorpusItem]:
    """Store the recordings, and split those whose split is empty."""
    with blame(path), replacing(path) as scratch, writing(scratch, fresh=True) as (file, check):
        hdf5.start_file(file)
        clips, items = file["clips"], []
        for clip, group, split, split_by in (Placed(*recording) for recording in recordings):
            items.append(CorpusItem(hdf5.write_clip(clips, clip), clip.glosses, len(clip), group, split, split_by))
            check()
        if not items:
            raise InputError("there are no recordings to put in it")
        items = _split(_following_groups(items), seed)
        file["corpus"] = json.dumps({"format_version": FORMAT_VERSION, "items": [asdict(item) for item in items]})
    return items


def _following_groups(items: list[CorpusItem]) -> list[CorpusItem]:
    """A recording with no split goes where the rest of its group is."""
    splits = defaultdict(set)
    for item in items:
        if item.group and item.split:
            splits[item.group].add(item.split)
    settled = {group: names.pop() for group, names in splits.items() if len(names) == 1}
    return [
        replace(item, split=settled[item.group], split_by="group") if not item.split and item.group in settled else item
        for item in items
    ]


def _split(items: list[CorpusItem], seed: int) -> list[CorpusItem]:
    unsplit = [(" ".join(item.glosses), item.group or item.id) for item in items if not item.split]
    splits = iter(split_by_group(unsplit, seed))
    return [
        item if item.split else replace(item, split=next(splits), split_by="group" if item.group else "seed")
        for item in items
    ]
