"""JSON files of landmarks. Every project shapes its own, so the points are found by key and shape."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from signstudio.core.clip.clip import UNNAMED, Clip
from signstudio.core.clip.glosses import gloss_from_name
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.json_arrays import arrays_of
from signstudio.core.formats.layouts.assembly import Columns
from signstudio.core.formats.layouts.columns import described, gather, plain
from signstudio.core.formats.layouts.names import meaning
from signstudio.core.formats.layouts.reading import readings
from signstudio.core.formats.layouts.recording import WHOLE, Recording
from signstudio.core.formats.layouts.stacks import fits, from_array
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.support.errors import InputError

FEWEST_FRAMES = 5  # in one of several clips; fewer rows may be the people or hands of one frame
KEYS_TRIED = 8  # at the top of a document, for one that holds clips
_GLOSS_KEYS = ("gloss", "label", "word", "sign")
_NAME_KEYS = ("name", "id", "videoid", "video", "file", "filename")


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    return read_clips(_recordings, path, hints)


def parse(content: bytes) -> Any:
    try:
        return json.loads(content.decode("utf-8-sig"))
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON, or cut off: {error}") from error


def from_document(document: Any, size: int) -> Iterator[Recording]:
    """`size` is that of its text."""
    clips = _several_clips(document, size) or {UNNAMED: document}
    for name, content in clips.items():
        columns = arrays_of(content, size)
        glosses = _glosses(_text(content, _GLOSS_KEYS))
        for recording in _from_columns(columns, name):
            yield replace(recording, glosses=glosses)


def _recordings(path: Path) -> Iterator[Recording]:
    content = path.read_bytes()
    return from_document(parse(content), len(content))


def _glosses(label: str) -> tuple[str, ...]:
    """In capitals, each word is a gloss. Otherwise they name one sign, as "good morning" does."""
    if label.isupper():
        return tuple(label.split())
    return (gloss_from_name(label),) if label else ()


def _from_columns(columns: Columns, name: str) -> Iterator[Recording]:
    recording = gather(columns)
    if recording is None:
        keys = ", ".join(dict.fromkeys(key for name in columns for key in name[:2]))[:200]
        raise InputError("no landmarks were found in it" + (f" (its keys with numbers are {keys})" if keys else ""))
    if len(recording.people) > 1 or WHOLE not in recording.people[0]:
        yield replace(recording, name=name)
        return
    arrays = {"/".join(key): values for key, values in columns.items() if meaning(key).axis is None and fits(values)}
    if len(arrays) > 1:  # each is a whole clip, so none may be taken for the only one
        yield from (described(next(from_array(values, key)), columns) for key, values in arrays.items())
        return
    for each in from_array(recording.people[0][WHOLE], name):
        yield replace(recording, people=each.people, name=each.name)


def _several_clips(document: Any, size: int, look_within: bool = True) -> dict[str, Any]:
    """The entries of a list or object, at the top or one key down, if each is a whole clip."""
    if not isinstance(document, dict | list):
        return {}
    entries = dict(document) if isinstance(document, dict) else dict(enumerate(document, start=1))
    entries = {key: entry for key, entry in entries.items() if isinstance(entry, dict | list) and entry}
    if len(entries) > 1 and all(_is_a_clip(entry, size) for entry in islice(entries.values(), 2)):
        names = [_text(entry, _NAME_KEYS) or str(key) for key, entry in entries.items()]
        if len(set(names)) < len(names):
            names = list(map(str, entries))
        return dict(zip(names, entries.values(), strict=True))
    if look_within and isinstance(document, dict):
        for entry in islice(entries.values(), KEYS_TRIED):
            if clips := _several_clips(entry, size, look_within=False):
                return clips
    return {}


def _is_a_clip(entry: Any, size: int) -> bool:
    if isinstance(entry, dict) and "people" in entry:
        return False
    try:
        recording = gather(arrays_of(entry, size))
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
