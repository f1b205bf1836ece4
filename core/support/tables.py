"""Reads tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Mapping

from signstudio.core.support.errors import InputError

MAX_BYTES = 1 << 27
LONGEST_IN_SECONDS = 100  # an end below this would leave under three frames as milliseconds, so it is seconds
Row = tuple[int, dict[str, str]]  # the line's number, and its cells by column


class NoHeaderError(InputError):
    pass


def read_rows(text: str, key: str, synonyms: Mapping[str, str]) -> list[Row]:
    """The header is the first line that has the column `key` under some separator."""

    def columns(cells: list[str]) -> list[str]:
        names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
        return [name if synonyms.get(name) in names else synonyms.get(name, name) for name in names]

    lines = text.splitlines(keepends=True)
    for top, line in enumerate(lines[:50]):
        for separator in ",;\t|":
            header = columns(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            if key in header:
                reader, rows = csv.reader(lines[top + 1 :], delimiter=separator, skipinitialspace=True), []
                for cells in reader:
                    if any(cell.strip() for cell in cells[len(header) :]):
                        raise InputError(f"line {top + 1 + reader.line_num} has more cells than the header")
                    if any(cell.strip() for cell in cells) and columns(cells) != header:
                        rows.append((top + 1 + reader.line_num, dict(zip(header, map(str.strip, cells), strict=False))))
                return rows
    raise NoHeaderError(f"its table has no header with a column called {key}")


def seconds(row: dict[str, str]) -> list[float]:
    """A row's start and end. They should be milliseconds, but people write seconds too."""
    texts = [row.get(column, "") for column in ("start", "end")]
    # 2.720 is the same time read either way.
    if all(re.fullmatch(r"\d*([.,]\d{3})*", text) for text in texts) and re.search("[.,]", "".join(texts)):
        return [int(re.sub("[.,]", "", text) or 0) / 1000 for text in texts]
    start, end = number(row, "start"), number(row, "end")
    in_seconds = 0 < end < LONGEST_IN_SECONDS or (not end and start % 1 and start < LONGEST_IN_SECONDS)
    return [start, end] if in_seconds else [start / 1000, end / 1000]


def number(row: dict[str, str], column: str) -> float:
    text = re.sub(r"[\s']|^(na|nan|n/a)$", "", row.get(column, "").lower()).replace(",", ".")
    if not re.fullmatch(r"([-+]?\d*\.?\d+(e[-+]?\d\d?)?)?", text):
        raise InputError(f"{column} should be a number, not {row[column]!r}")
    return float(text or 0)
