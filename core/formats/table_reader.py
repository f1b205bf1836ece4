"""Tables of landmarks, as CSV or Parquet: a row for each frame, or a row for each point of each frame."""

import csv
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from signstudio.core.clip.clip import UNNAMED, Clip
from signstudio.core.clip.glosses import gloss_from_name
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.columns import FRAME_NUMBERS, Columns, gather, plain
from signstudio.core.formats.layouts.names import Name, meaning
from signstudio.core.formats.layouts.recording import Recording, frame_places
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.support.errors import InputError, blame

Table = dict[str, np.ndarray]  # columns of numbers, or of text

MAX_CELLS = 100_000_000
CELLS_AT_ONCE = 500_000
_GLOSSES = ("gloss", "label", "class", "sign", "word")
_CLIPS = ("sequenceid", "sequence", "videoid", "video", "videoname", "file", "filename", "clip", "sample", "sampleid")
_PARTS = ("type", "part", "landmarktype", "component", "bodypart", "group", "hand")
_POINTS = ("landmarkindex", "landmarkid", "landmark", "landmarkname", "index", "point", "pointid", "keypoint", "joint")
_BLANKS = {"", "na", "n/a", "#n/a", "none", "null"}


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    return read_clips(_recordings, path, hints)


def read_csv(path: Path) -> Table:
    """The header is the first of the widest lines, so a title may stand above it. Without one, columns are numbered."""
    with blame(path, csv.Error), path.open(encoding="utf-8-sig", newline="") as file:
        first_lines = list(islice(file, 20))
        separator = max(";\t,|", key=lambda mark: _header_width(first_lines, mark))
        width = _header_width(first_lines, separator)
        rows = csv.reader(chain(first_lines, file), delimiter=separator, skipinitialspace=True)
        top = next((row for row in rows if sum(map(bool, row)) >= width / 2 and len(row) >= width), [])
        has_header = len(top) > 1 and sum(_is_number(cell) for cell in top) < len(top) / 2
        counts_columns = [cell for cell in top if cell.isdigit()][:3] in (["0", "1", "2"], ["1", "2", "3"])
        filled = (row for row in rows if any(row) and row != top)
        if has_header or counts_columns:
            return _columns([cell.strip("# ") for cell in top], filled)
        return _columns(list(map(str, range(len(top)))), chain([top], filled))


def numbers_of(table: Table, prefix: Name = ()) -> Columns:
    for name, values in table.items():
        if values.dtype == object and meaning((name,)).axis in ("x", "y", "z"):
            cell = next((cell for cell in values if not _is_number(str(cell))), values[0])
            raise InputError(f"the column {name} should hold numbers, not {str(cell)[:40]!r}")
    return {(*prefix, name): values for name, values in table.items() if values.dtype != object}


def _recordings(path: Path) -> Iterator[Recording]:
    table = _read_parquet(path) if path.suffix.lower() == ".parquet" else read_csv(path)
    if not any(map(len, table.values())):
        raise InputError("it has no rows")
    for name, rows in _each_clip(table):
        is_long = _column(rows, ["x"]) is not None and _column(rows, ["y"]) is not None
        recording = gather(_widened(rows) if is_long else numbers_of(rows))
        if recording is None:
            raise InputError(f"no landmarks were found among its columns ({', '.join(table)[:200]})")
        labels = _column(rows, _GLOSSES)
        has_gloss = labels is not None and labels.dtype == object and labels[0] and (labels == labels[0]).all()
        yield replace(recording, name=name, glosses=(gloss_from_name(str(labels[0])),) if has_gloss else ())  # type: ignore[index]


def _read_parquet(path: Path) -> Table:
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


def _is_number(cell: str) -> bool:
    try:
        _number(cell)
    except ValueError:
        return False
    return True


def _number(cell: str) -> float:
    return np.nan if cell.strip().lower() in _BLANKS else float(cell.replace(",", ".").replace("−", "-"))


def _columns(header: list[str], rows: Iterator[list[str]]) -> Table:
    """Rows are turned into arrays a batch at a time, since text takes many times the memory."""
    batches: list[list[np.ndarray]] = []
    while batch := list(islice(rows, CELLS_AT_ONCE // max(len(header), 1) + 1)):
        if short := [row for row in batch if len(row) < len(header) - header.count("") or any(row[len(header) :])]:
            raise InputError(f"a row has {len(short[0])} cells, but the header has {len(header)}; it may be cut off")
        cells = zip(*(row + [""] * (len(header) - len(row)) for row in batch), strict=False)
        batches.append([_converted(column) for column in islice(cells, len(header))])
    if (
        repeated := [name for name in {*header} - {""} if header.count(name) > 1]
        if len({*header}) < len(header)
        else []
    ):
        raise InputError(f"more than one column is called {min(repeated)}")
    columns = zip(header, zip(*batches, strict=True), strict=False)
    return {name: np.concatenate(pieces) for name, pieces in columns if name and not name.startswith("Unnamed: ")}


def _converted(cells: tuple[str, ...]) -> np.ndarray:
    try:
        return np.array(list(map(_number, cells)))
    except ValueError:
        return np.array([sys.intern(cell.strip()) for cell in cells], object)


def _column(table: Table, names: Iterable[str]) -> np.ndarray | None:
    """The first of these that it has."""
    known = {plain(name): values for name, values in table.items()}
    return next((known[name] for name in names if name in known), None)


def _distinct(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The values as text in order of appearance, and the place of each row's among them."""
    places: dict[str, int] = {}
    texts = (f"{value:.15g}" if isinstance(value, float) else str(value) for value in values.tolist())
    rows = np.array([places.setdefault(text, len(places)) for text in texts])
    return list(places), rows


def _each_clip(table: Table) -> Iterator[tuple[str, Table]]:
    """A table holds several clips if a column names them, or gives each a label."""
    keys = [_distinct(values) for names in (_GLOSSES, _CLIPS) if (values := _column(table, names)) is not None]
    keys = [(names, rows) for names, rows in keys if 1 < len(names) <= len(rows) / 2]  # not a file for each frame
    if not keys:
        yield UNNAMED, table
        return
    clips, clip_of_row = np.unique(np.column_stack([rows for _, rows in keys]), axis=0, return_inverse=True)
    order = np.argsort(clip_of_row.ravel(), kind="stable")
    for clip, rows in zip(clips, np.split(order, np.bincount(clip_of_row.ravel()).cumsum()[:-1]), strict=True):
        name = "-".join(names[place] for (names, _), place in zip(keys, clip, strict=True))
        yield name, {column: values[rows] for column, values in table.items()}


def _widened(table: Table) -> Columns:
    """From a row for each point to a column for each."""
    numbers, points = _column(table, sorted(FRAME_NUMBERS)), _column(table, (*_POINTS, "name", "id"))
    if numbers is None or points is None or numbers.dtype == object:
        raise InputError("a table with a row for each point needs the columns frame and landmark_index")
    frames, parts = frame_places(numbers), _column(table, _PARTS)
    part_names, part_of_row = _distinct(np.zeros(len(frames), "U1") if parts is None else parts)
    point_names, point_of_row = _distinct(points)
    pairs, column_of_row = np.unique(part_of_row * len(point_names) + point_of_row, return_inverse=True)
    if (frames.max() + 1) * len(pairs) > 100 * len(frames) + 100_000:
        raise InputError("its frames differ too much in their points to be landmarks")
    if len(np.unique(frames * len(pairs) + column_of_row)) < len(frames):
        raise InputError("a point occurs twice in one frame; keep one clip of one person in a file, or name each clip")
    names = [(part_names[pair // len(point_names)], point_names[pair % len(point_names)]) for pair in pairs]
    columns: dict[Name, np.ndarray] = {}
    for (header,), values in numbers_of(table).items():
        wide = np.full((frames.max() + 1, len(pairs)), np.nan)
        wide[frames, column_of_row] = values
        if meaning((header,)).axis:
            columns |= {(*name, header): wide[:, place] for place, name in enumerate(names)}
        elif plain(header) not in (*FRAME_NUMBERS, *_POINTS):
            columns[header,] = np.fmax.reduce(wide, axis=1)
    return columns
