"""Reads tables as people save them: any usual separator, a title above the header, empty rows, stray quotes."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from statistics import median_high

from signstudio.core.support.errors import InputError

MAX_BYTES = 1 << 27
MOST_TITLE_LINES = 50
MOST_LINES_IN_A_ROW = 50
SHORTEST_IN_MILLISECONDS = 100  # less would be under three frames, so it is seconds
LONGEST_IN_SECONDS = 600
SHORTEST_SIGN = 0.02  # seconds
Row = tuple[int, dict[str, str]]  # the line's number, and its cells by column

_TIME_COLUMN = re.compile(r"(start|end)(?:_?time)?(?:_?[(\[]?(ms|msec|milliseconds|s|sec|secs|seconds)[)\]]?)?")
_EITHER_UNIT = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")  # 2.720 is the same time as seconds and as milliseconds
_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,]\d+)?)")


class NoHeaderError(InputError):
    pass


def read_rows(text: str, key: str, synonyms: Mapping[str, str]) -> list[Row]:
    """The header is the first line that has the column `key` under some separator.

    `synonyms` give other names for columns. Of several names for one, its own wins, and then the first in `synonyms`.
    """
    lines = io.StringIO(text, newline="").readlines()
    headers = [
        (top, separator, header)
        for top, line in enumerate(lines[:MOST_TITLE_LINES])
        for separator in ",;\t|"
        if key in (header := _columns(_cells([line], separator), synonyms))
    ]
    if not headers:
        raise NoHeaderError(f"its table has no header with a column called {key}")
    top, separator, header = next((found for found in headers if sum(map(bool, found[2])) > 1), headers[0])
    rows = []
    for line, cells in _records(lines, top + 1, separator, len(header)):
        if any(cells[len(header) :]):
            raise InputError(f"line {line} has more cells than the header")
        if any(cells) and not _repeats(cells, header, key, synonyms):
            rows.append((line, dict(zip(header, cells + [""] * len(header), strict=False))))
    return rows


def times(rows: Sequence[Row]) -> list[tuple[float, float]]:
    """Each row's start and end in seconds, 0 where it has none.

    They are milliseconds, unless the header says otherwise or most rows would then be too short to be a sign.
    """
    columns = {found[1]: found for name in (rows[0][1] if rows else ()) if (found := _TIME_COLUMN.fullmatch(name))}
    stated = next((found[2] for found in columns.values() if found[2]), None)
    names = [columns[edge][0] if edge in columns else edge for edge in ("start", "end")]
    read = []
    for line, row in rows:
        with on_line(line):
            read.append((_time(row, names[0]), _time(row, names[1])))
    lengths = [end - start for (start, settled), (end, also) in read if end > 0 and not (settled or also)]
    mostly_seconds = bool(lengths) and median_high(lengths) < SHORTEST_IN_MILLISECONDS
    return [_in_seconds(start, end, stated, mostly_seconds) for start, end in read]


def number(row: dict[str, str], column: str) -> float:
    text = unicodedata.normalize("NFKC", row.get(column, "")).lower().replace("\u2212", "-")
    text = re.sub(r"[\s']|^(na|nan|n/a|null|none|-)$", "", text)
    text = re.sub(r"[.,](?=\d{3}[.,])", "", text).replace(",", ".")  # 1,234.5 and 1.234,5
    if not re.fullmatch(r"([-+]?\d{0,15}\.?\d{1,20}(e[-+]?\d\d?)?)?", text):
        raise InputError(f"{column} should be a number, not {row[column]!r}")
    return float(text or 0)


@contextmanager
def on_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {line}: {error}" if line else str(error)) from error


def _columns(cells: list[str], synonyms: Mapping[str, str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells]
    for synonym, column in synonyms.items():
        if synonym in names and column not in names:
            names[names.index(synonym)] = column
    return names


def _repeats(cells: list[str], header: list[str], key: str, synonyms: Mapping[str, str]) -> bool:
    """Tables that were pasted together have their header again."""
    return len(cells) == len(header) and key in (columns := _columns(cells, synonyms)) and columns == header


def _cells(lines: list[str], separator: str, quotes: bool = True) -> list[str]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar='"' if quotes else None)
    return [cell.strip() for cell in next(reader, [])]


def _records(lines: list[str], place: int, separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may run over lines. A quote that is never closed, or would swallow a row, is only a character."""
    while place < len(lines):
        count = _lines_in_record(lines[place : place + MOST_LINES_IN_A_ROW], separator) if '"' in lines[place] else 1
        swallows = any(line.count(separator) >= width - 1 for line in lines[place + 1 : place + count])
        is_stray = count == 0 or swallows
        count = 1 if is_stray else count
        yield place + 1, _cells(lines[place : place + count], separator, quotes=not is_stray)
        place += count


def _lines_in_record(lines: list[str], separator: str) -> int:
    """0 if a quote is left open."""
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        next(reader)
        return reader.line_num if reader.line_num <= len(lines) else 0
    return 0


def _time(row: dict[str, str], column: str) -> tuple[float, bool]:
    """A number, and whether the way it is written settles that it is seconds."""
    text = row.get(column, "")
    if _EITHER_UNIT.fullmatch(text):
        return int(re.sub("[.,]", "", text)) / 1000, True
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", ".")), True
    return number(row, column), False


def _in_seconds(
    start: tuple[float, bool], end: tuple[float, bool], stated: str | None, mostly_seconds: bool
) -> tuple[float, float]:
    as_seconds = start[0], end[0]
    as_milliseconds = start[0] / (1 if start[1] else 1000), end[0] / (1 if end[1] else 1000)
    length = as_seconds[1] - as_seconds[0]
    if stated:
        is_seconds = stated.startswith("s")
    elif start[1] or end[1]:
        if 0 < as_milliseconds[1] - as_milliseconds[0] < SHORTEST_SIGN:  # so 1,200 to 1,203 are whole seconds
            return as_milliseconds[0] * 1000, as_milliseconds[1] * 1000
        is_seconds = 0 < length < SHORTEST_IN_MILLISECONDS
    elif mostly_seconds:
        is_seconds = length < LONGEST_IN_SECONDS
    else:  # a row such as 0 to 2.16 among milliseconds
        is_seconds = max(as_seconds) < SHORTEST_IN_MILLISECONDS and bool(end[0] or start[0] % 1)
    return as_seconds if is_seconds else as_milliseconds
