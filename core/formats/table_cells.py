"""Reads a large CSV or Parquet table as columns."""

import csv
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from signstudio.core.support.errors import InputError, blame

Table = dict[str, np.ndarray]  # columns of numbers, or of text

MAX_CELLS = 100_000_000
CELLS_AT_ONCE = 500_000
_BLANKS = {"", "na", "n/a", "#n/a", "none", "null"}


def read_csv(path: Path | zipfile.Path) -> Table:
    """The header is the first of the widest lines, so a title may stand above it. Without one, columns are numbered."""
    with blame(str(path), csv.Error), path.open(encoding="utf-8-sig", newline="") as file:
        first_lines = list(islice(file, 20))
        separator = max(";\t,|", key=lambda mark: _header_width(first_lines, mark))
        width = _header_width(first_lines, separator)
        rows = csv.reader(chain(first_lines, file), delimiter=separator, skipinitialspace=True)
        top = next((row for row in rows if sum(map(bool, row)) >= width / 2 and len(row) >= width), [])
        has_header = len(top) > 1 and sum(is_number(cell) for cell in top) < len(top) / 2
        counts_columns = [cell for cell in top if cell.isdigit()][:3] in (["0", "1", "2"], ["1", "2", "3"])
        filled = (row for row in rows if any(row) and row != top)
        if has_header or counts_columns:
            return _columns([cell.strip("# ") for cell in top], filled)
        return _columns(list(map(str, range(len(top)))), chain([top], filled))


def read_parquet(path: Path) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    with blame(path, pa.ArrowException), path.open("rb") as source:
        file = parquet.ParquetFile(source)
        if file.metadata.num_rows * file.metadata.num_columns > min(MAX_CELLS, 100 * path.stat().st_size):
            raise InputError(f"it has more cells than are read: {MAX_CELLS:,}, and 100 for each of its bytes")
        flat = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
        table = file.read(flat, use_threads=False)
        columns = {name: np.asarray(column.to_numpy()) for name, column in zip(flat, table.columns, strict=True)}
    return {name: values if values.dtype.kind in "fiu" else values.astype(object) for name, values in columns.items()}


def _header_width(lines: list[str], separator: str) -> int:
    """With decimal commas, a row has more commas than cells; so a comma counts only where no other mark does."""
    if separator == "," and any(line.count(mark) > 2 for line in lines for mark in ";\t"):
        return 0
    return max((len(row) for row in csv.reader(lines, delimiter=separator)), default=0)


def is_number(cell: str) -> bool:
    try:
        to_number(cell)
    except ValueError:
        return False
    return True


def to_number(cell: str) -> float:
    return np.nan if cell.strip().lower() in _BLANKS else float(cell.replace(",", ".").replace("−", "-"))


def _columns(header: list[str], rows: Iterator[list[str]]) -> Table:
    """Rows are turned into arrays a batch at a time, since text takes many times the memory."""
    batches: list[list[np.ndarray]] = []
    named = len(header) - header.count("")
    while batch := list(islice(rows, CELLS_AT_ONCE // max(len(header), 1) + 1)):
        for row in batch:
            if len(row) < named or any(row[len(header) :]):
                raise InputError(f"a row has {len(row)} cells, but the header has {len(header)}; it may be cut off")
        cells = zip(*(row + [""] * (len(header) - len(row)) for row in batch), strict=False)
        batches.append([_converted(column) for column in islice(cells, len(header))])
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f"more than one column is called {min(repeated)}")
    columns = zip(header, zip(*batches, strict=True), strict=False)
    return {name: np.concatenate(pieces) for name, pieces in columns if name and not name.startswith("Unnamed: ")}


def _converted(cells: tuple[str, ...]) -> np.ndarray:
    try:
        return np.array(list(map(to_number, cells)))
    except ValueError:
        return np.array([sys.intern(cell.strip()) for cell in cells], object)
