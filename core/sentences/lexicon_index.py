"""Lists a lexicon's signs: from a spoken-to-signed index.csv, or from the names of its files."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from signstudio.core.errors import InputError
from signstudio.core.formats.registry import CLIP_EXTENSIONS
from signstudio.core.glosses import gloss_from_name
from signstudio.core.paths import relative

LONGEST_IN_SECONDS = 100  # an end below this would leave under three frames as milliseconds, so it is seconds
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
    rows = _rows(text)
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


def _rows(text: str) -> list[tuple[int, dict[str, str]]]:
    """The header is the first line that has a path column under some separator."""
    lines = text.splitlines(keepends=True)
    for top, line in enumerate(lines[:50]):
        for separator in ",;\t|":
            header = [
                _column(name) for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            if "path" in header:
                reader, rows = csv.reader(lines[top + 1 :], delimiter=separator, skipinitialspace=True), []
                for cells in reader:
                    if any(cell.strip() for cell in cells[len(header) :]):
                        raise InputError(f"line {top + 1 + reader.line_num} has more cells than the header")
                    if any(cell.strip() for cell in cells) and [_column(cell) for cell in cells] != header:
                        row = {"signed_language": ""} | dict(zip(header, map(str.strip, cells), strict=False))
                        rows.append((top + 1 + reader.line_num, row))
                return rows
    raise InputError("its table has no header with a column called path")


def _column(name: str) -> str:
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    return _COLUMNS.get(name, name)


def _entries(row: dict[str, str]) -> list[tuple[tuple[int, float], Entry]]:
    path, names = relative(row.get("path", "")), [row.get("glosses", ""), row.get("words", "")]
    if not path.suffix and not any(names):
        return []  # a total, a note or the like
    if not path.name:
        raise InputError("it names no file")
    start, end = _seconds(row)
    if start < 0 or (end and end <= start):
        raise InputError(f"the sign cannot start at {start:g} s and end at {end:g} s")
    return [
        ((rank, _number(row, "priority")), Entry(gloss_from_name(name), path, start, end))
        for rank, name in enumerate(names if any(names) else [path.stem])
        if name
    ]


def _seconds(row: dict[str, str]) -> list[float]:
    """Times should be milliseconds, but people write seconds too. 2.720 is the same time read either way."""
    texts = [row.get(column, "") for column in ("start", "end")]
    if all(re.fullmatch(r"\d*([.,]\d{3})*", text) for text in texts) and re.search("[.,]", "".join(texts)):
        return [int(re.sub("[.,]", "", text) or 0) / 1000 for text in texts]
    start, end = _number(row, "start"), _number(row, "end")
    in_seconds = 0 < end < LONGEST_IN_SECONDS or (not end and start % 1 and start < LONGEST_IN_SECONDS)
    return [start, end] if in_seconds else [start / 1000, end / 1000]


def _number(row: dict[str, str], column: str) -> float:
    text = re.sub(r"[\s']|^(na|nan|n/a)$", "", row.get(column, "").lower()).replace(",", ".")
    if not re.fullmatch(r"([-+]?\d*\.?\d+(e[-+]?\d\d?)?)?", text):
        raise InputError(f"{column} should be a number, not {row[column]!r}")
    return float(text or 0)
