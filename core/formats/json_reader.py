"""JSON files of landmarks. Every project shapes its own, so the points are found by key and shape."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np

from signstudio.core.clip.clip import UNNAMED, Clip
from signstudio.core.clip.glosses import gloss_from_name
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.assembly import Columns
from signstudio.core.formats.layouts.columns import PEOPLE, described, gather, plain
from signstudio.core.formats.layouts.names import Name, meaning
from signstudio.core.formats.layouts.reading import readings
from signstudio.core.formats.layouts.recording import WHOLE, Recording, frame_places
from signstudio.core.formats.layouts.stacks import fits, from_array
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.support.errors import InputError

MOST_VALUES_PER_BYTE = 8  # once short lists are padded to the longest
FEWEST_FRAMES = 5  # in one of several clips; fewer rows may be the people or hands of one frame
_GLOSS_KEYS = ("gloss", "label", "word", "sign")
_PEOPLE_KEYS = ("people", "persons", "instances")
_NAME_KEYS = ("name", "id", "videoid", "video", "file", "filename")
_NUMBERED = re.compile(r"(\D*)(\d{1,9})(\.\w+)?")


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    return read_clips(_recordings, path, hints)


def parse(content: bytes) -> Any:
    try:
        return json.loads(content.decode("utf-8-sig"))
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON, or cut off: {error}") from error


def recordings_in(document: Any, size: int) -> Iterator[Recording]:
    """`size` is that of its text."""
    clips = _several_clips(document, size) or {UNNAMED: document}
    for name, content in clips.items():
        columns = _Flattener(size).columns(content)
        gloss = _text(content, _GLOSS_KEYS)
        glosses = tuple(gloss.split()) if gloss.isupper() else (gloss_from_name(gloss),) * bool(gloss)
        for recording in _from_columns(columns, name):
            yield replace(recording, glosses=glosses)


def _recordings(path: Path) -> Iterator[Recording]:
    content = path.read_bytes()
    return recordings_in(parse(content), len(content))


def _from_columns(columns: Columns, name: str) -> Iterator[Recording]:
    recording = gather(columns)
    if recording is None:
        keys = ", ".join(dict.fromkeys(key for name in columns for key in name[:2]))[:200]
        raise InputError(f"no landmarks were found in it{f' (its keys with numbers are {keys})' * bool(keys)}")
    if len(recording.people) > 1 or WHOLE not in recording.people[0]:
        yield replace(recording, name=name)
        return
    arrays = {"/".join(key): values for key, values in columns.items() if meaning(key).axis is None and fits(values)}
    if len(arrays) > 1:  # each is a whole clip, so none may be taken for the only one
        yield from (described(next(from_array(values, key)), columns) for key, values in arrays.items())
        return
    for each in from_array(recording.people[0][WHOLE], name):
        yield replace(recording, people=each.people, name=each.name)


def _several_clips(document: Any, size: int, depth: int = 0) -> dict[str, Any]:
    """The entries of a list or object, at the top or one key down, if each is a whole clip."""
    if not isinstance(document, dict | list):
        return {}
    entries = dict(document) if isinstance(document, dict) else dict(enumerate(document, start=1))
    entries = {key: entry for key, entry in entries.items() if isinstance(entry, dict | list) and entry}
    if len(entries) > 1 and all(_is_a_clip(entry, size) for entry in islice(entries.values(), 2)):
        names = [_text(entry, _NAME_KEYS) or str(key) for key, entry in entries.items()]
        return dict(zip(names if len({*names}) == len(names) else map(str, entries), entries.values(), strict=True))
    inner = (_several_clips(entry, size, 1) for entry in entries.values() if isinstance(document, dict) and not depth)
    return next(filter(None, islice(inner, 8)), {})


def _is_a_clip(entry: Any, size: int) -> bool:
    if isinstance(entry, dict) and "people" in entry:
        return False
    try:
        recording = gather(_Flattener(size).columns(entry))
    except ValueError:
        return False
    if recording is None or len(next(iter(recording.people[0].values()))) < FEWEST_FRAMES:
        return False
    return bool(readings(recording.people[0], recording.named_body))


def _text(content: Any, keys: tuple[str, ...]) -> str:
    """The first of these keys that holds words."""
    if not isinstance(content, dict):
        return ""
    texts = {plain(key): value.strip() for key, value in content.items() if isinstance(value, str)}
    return next((texts[key] for key in keys if texts.get(key)), "")


class _Flattener:
    """Turns a document into an array for each path of keys. Each list adds an axis, and what is absent is NaN."""

    def __init__(self, size: int) -> None:
        self._allowance = MOST_VALUES_PER_BYTE * size + 100_000

    def columns(self, document: Any) -> Columns:
        return dict(self._level([document], (), ()))

    def _level(self, nodes: list[Any], name: Name, shape: tuple[int, ...]) -> Iterator[tuple[Name, np.ndarray]]:
        """`nodes` are all the values at this path, in the order of an array of `shape`."""
        kinds = set(map(type, nodes))
        if dict in kinds and any(type(node) is dict and node for node in nodes):
            yield from self._objects([node if type(node) is dict else {} for node in nodes], name, shape)
        elif list in kinds and any(type(node) is list and node for node in nodes):
            yield from self._lists([node if type(node) is list else [] for node in nodes], name, shape)
        elif kinds <= {int, float}:
            yield name, np.array(nodes, float).reshape(shape)
        elif not np.isnan(numbers := np.array(list(map(_number, nodes)))).all():
            yield name, numbers.reshape(shape)

    def _objects(self, objects: list[dict], name: Name, shape: tuple[int, ...]) -> Iterator[tuple[Name, np.ndarray]]:
        keys = list(dict.fromkeys(chain.from_iterable(objects)))
        if ordered := _in_numbered_order(keys):
            self._spend(len(objects) * len(ordered))
            yield from self._lists([[each.get(key) for key in ordered] for each in objects], name, shape)
            return
        self._spend(len(objects) * len(keys))
        for key in keys:
            values = [each.get(key) for each in objects]
            if plain(key) in _PEOPLE_KEYS:  # some projects keep the key for one person, or for a list of clips
                key = PEOPLE if len(shape) == 1 and list in map(type, values) else ""
            yield from self._level(values, (*name, key), shape)

    def _lists(self, lists: list[list], name: Name, shape: tuple[int, ...]) -> Iterator[tuple[Name, np.ndarray]]:
        nested = [each for each in lists if each and type(each[0]) in (list, dict)]
        if nested:  # a flat row of zeros among lists of points stands for a part that is missing
            lists = [[] if each and type(each[0]) in (int, float) else each for each in lists]
        length = max(map(len, lists))
        self._spend(len(lists) * length)
        items = [item for each in lists for item in chain(each, repeat(None, length - len(each)))]
        yield from self._level(items, name, (*shape, length))

    def _spend(self, values: int) -> None:
        self._allowance -= values
        if self._allowance < 0:
            raise InputError("its frames differ too much in their keys or lengths to be landmarks")


def _number(node: Any) -> float:
    """Some projects store their numbers as text."""
    if type(node) in (int, float, str):
        with suppress(ValueError):
            return float(node)
    return np.nan


def _in_numbered_order(keys: list[str]) -> list[str | None]:
    """Keys such as frame_0, frame_1 and frame_3 make a list, with None for the gap. Others give nothing."""
    matches = [match for key in keys if (match := _NUMBERED.fullmatch(key))]
    if len(matches) < max(len(keys), 3) or len({match[1] for match in matches}) > 1:
        return []
    if meaning((matches[0][1],)).part != WHOLE:
        return []
    by_place = dict(zip(frame_places(np.array([int(match[2]) for match in matches])).tolist(), keys, strict=True))
    return [by_place.get(place) for place in range(max(by_place) + 1)]
