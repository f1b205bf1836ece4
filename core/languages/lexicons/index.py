"""Lists a lexicon's signs: from a spoken-to-signed index.csv, or from the names of its files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from signstudio.core.clip.glosses import gloss_from_name
from signstudio.core.formats.registry import CLIP_EXTENSIONS
from signstudio.core.support.errors import InputError
from signstudio.core.support.paths import relative
from signstudio.core.support.tables import number, read_rows, seconds

_COLUMNS = {"gloss": "glosses", "word": "words", "file": "path"}


class Entry(NamedTuple):
    gloss: str
    path: PurePosixPath
    start: float = 0.0  # seconds
    end: float = 0.0  # 0 is the end of the clip


def from_names(paths: Iterable[PurePosixPath]) -> list[Entry]:
    """A file is named for its gloss, unless it is one of a folder's numbered takes: then the folder is."""
    folders = defaultdict(list)
    for path in sorted(paths):
        if not any(part.startswith((".", "__MACOSX")) for part in path.parts):
            if path.name.endswith("_keypoints.json"):
                folders[path.parent.parent].append(path.parent)
            elif path.suffix.lower() in CLIP_EXTENSIONS:
                folders[path.parent].append(path)
    entries = []
    for folder, files in folders.items():
        patterns = {re.sub(r"\d+", "#", file.stem) for file in files}
        takes = folder.name and len(folders) > 1 and len(patterns) == 1 and "#" in patterns.pop()
        entries += [Entry(gloss_from_name(folder.name if takes else file.stem), file) for file in files]
    return entries


def from_table(text: str, language: str | None) -> list[Entry]:
    """The best entries first: glosses before words, then by priority."""
    rows = [(line, {"signed_language": ""} | row) for line, row in read_rows(text, "path", _COLUMNS)]
    languages = sorted({row["signed_language"].lower() for _, row in rows if row["signed_language"]})
    if language and languages and language.lower() not in languages:
        raise InputError(f"it has no signs in {language}, only in {', '.join(languages)}")
    if not language and len(languages) > 1:
        raise SeveralLanguagesError(languages)
    ranked = []
    for line, row in rows:
        if not language or row["signed_language"].lower() in ("", language.lower()):
            try:
                ranked += _entries(row)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from error
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


class SeveralLanguagesError(InputError):
    def __init__(self, languages: list[str]) -> None:
        super().__init__(f"it holds several sign languages; set the language to one of {', '.join(languages)}")
        self.languages = languages


def _entries(row: dict[str, str]) -> list[tuple[tuple[int, float], Entry]]:
    path, names = relative(row.get("path", "")), [row.get("glosses", ""), row.get("words", "")]
    if not path.suffix and not any(names):
        return []  # a total, a note or the like
    if not path.name:
        raise InputError("it names no file")
    start, end = seconds(row)
    if start < 0 or (end and end <= start):
        raise InputError(f"the sign cannot start at {start:g} s and end at {end:g} s")
    return [
        ((rank, number(row, "priority")), Entry(gloss_from_name(name), path, start, end))
        for rank, name in enumerate(names if any(names) else [path.stem])
        if name
    ]
