"""Tables of landmarks, as CSV or Parquet: a row for each frame, or a row for each point of each frame."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from signstudio.core.clip.clip import UNNAMED, Clip
from signstudio.core.clip.glosses import gloss_from_name, gloss_key
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.assembly import Columns
from signstudio.core.formats.layouts.columns import FRAME_NUMBERS, gather, plain
from signstudio.core.formats.layouts.names import Name, meaning
from signstudio.core.formats.layouts.recording import Recording, frame_places
from signstudio.core.formats.layouts.to_clip import read_clips
from signstudio.core.formats.table_cells import Table, is_number, read_csv, read_parquet, to_number
from signstudio.core.support.errors import InputError

_GLOSSES = ("gloss", "label", "labels", "class", "sign", "word")
_CLIPS = ("sequenceid", "sequence", "videoid", "video", "videoname", "file", "filename", "clip", "sample", "sampleid")
_PARTS = ("type", "part", "landmarktype", "component", "bodypart", "group", "hand", "model")
_POINTS = ("landmarkindex", "landmarkid", "landmark", "landmarkname", "index", "point", "pointid", "keypoint", "joint")


def read(path: Path, hints: Hints) -> Iterator[Clip]:
    return read_clips(_recordings, path, hints)


def numbers_of(table: Table, prefix: Name = ()) -> Columns:
    for name, values in table.items():
        if values.dtype == object and meaning((name,)).axis in ("x", "y", "z"):
            raise InputError(f"the column {name} should hold numbers, not {_first_text(values)!r}")
    return {(*prefix, name): values for name, values in table.items() if values.dtype != object}


def _recordings(path: Path) -> Iterator[Recording]:
    table = read_parquet(path) if path.suffix.lower() == ".parquet" else read_csv(path)
    if not any(map(len, table.values())):
        raise InputError("it has no rows")
    for name, rows, columns in _each_clips_columns(table):
        recording = gather(columns)
        if recording is None:
            raise InputError(f"no landmarks were found among its columns ({', '.join(table)[:200]})")
        yield replace(recording, name=name, glosses=_glosses(rows))


def _glosses(rows: Table) -> tuple[str, ...]:
    """The one label that all of a clip's rows have. A class's number is no gloss."""
    labels = _column(rows, _GLOSSES)
    if labels is None or labels.dtype != object or not labels[0]:
        return ()
    different, _ = _distinct(labels)
    return (gloss_from_name(str(labels[0])),) if len(different) == 1 else ()


def _each_clips_columns(table: Table) -> Iterator[tuple[str, Table, Columns]]:
    """Cells may hold lists: a row's points or, under the name of one point and axis, a whole clip's frames."""
    listed = [name for name, cells in table.items() if cells.dtype == object and any(map(_is_list, cells[:100]))]
    plain_columns = {name: cells for name, cells in table.items() if name not in listed}
    meanings = [meaning((name,)) for name in listed]
    if any(what.axis == "x" and what.point is not None for what in meanings):  # each row is a clip
        for row in range(count := len(table[listed[0]])):
            own = {name: cells[row : row + 1] for name, cells in plain_columns.items()}
            lists: Columns = {(name,): _lists(table[name][row : row + 1])[0] for name in listed}
            yield str(row + 1) if count > 1 else UNNAMED, own, {**numbers_of(own), **lists}
        return
    for name, rows in _each_clip(table):
        if _column(rows, ["x"]) is not None and _column(rows, ["y"]) is not None and not listed:
            yield name, rows, _widened(rows)
        else:
            numbers = numbers_of({column: rows[column] for column in plain_columns})
            yield name, rows, {**numbers, **{(column,): _lists(rows[column]) for column in listed}}


def _first_text(cells: np.ndarray) -> str:
    return str(next((cell for cell in cells if not is_number(str(cell))), cells[0]))[:40]


def _is_list(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.match(r"(\[+|\((?=.*,))[\s(]*(-?[\d.]|nan)", cell))


def _lists(cells: np.ndarray) -> np.ndarray:
    """(rows, numbers) from cells such as [0.5, 0.25], or [0.5 0.25] as numpy prints them."""
    rows = [list(map(to_number, re.findall(r"[^\s,\[\]()]+", cell))) if _is_list(cell) else [] for cell in cells]
    if len(lengths := {len(row) for row in rows} - {0}) > 1:
        raise InputError(f"a column has lists of {min(lengths)} and of {max(lengths)} numbers")
    return np.array([row or [np.nan] * max(lengths, default=1) for row in rows])


def _column(table: Table, names: Iterable[str]) -> np.ndarray | None:
    """The first of these that it has."""
    known = {plain(name): values for name, values in table.items()}
    return next((known[name] for name in names if name in known), None)


def _distinct(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The values as text in order of appearance, whatever their case, and the place of each row's among them."""
    texts, place_of_key, place_of_value = list[str](), dict[str, int](), {}
    cells = values.tolist() if values.dtype == object else np.nan_to_num(values).tolist()
    for value in dict.fromkeys(cells):
        text = f"{value:.15g}" if isinstance(value, float) else str(value)
        if (key := gloss_key(text)) not in place_of_key:
            place_of_key[key] = len(texts)
            texts.append(text)
        place_of_value[value] = place_of_key[key]
    return texts, np.array([place_of_value[value] for value in cells])


def _each_clip(table: Table) -> Iterator[tuple[str, Table]]:
    """A table holds several clips if a column names them, or gives each a label."""
    keys = [_distinct(values) for names in (_GLOSSES, _CLIPS) if (values := _column(table, names)) is not None]
    keys = [(names, rows) for names, rows in keys if 1 < len(names) <= len(rows) / 2]  # not a file for each frame
    if not keys:
        yield UNNAMED, table
        return
    labels = np.column_stack([rows for _, rows in keys])
    # Only frame numbers can show that rows which lie apart belong together.
    order = np.arange(len(labels)) if _column(table, FRAME_NUMBERS) is None else np.lexsort(labels.T[::-1])
    label_changes = np.diff(labels[order], axis=0).any(axis=1)
    for rows in np.split(order, np.flatnonzero(label_changes) + 1):
        name = "-".join(names[place] for (names, _), place in zip(keys, labels[rows[0]], strict=True))
        if len(rows) == 1:
            raise InputError(f"only row {rows[0] + 1} of its data is labelled {name!r}, and one frame is no sign")
        yield name, {column: values[rows] for column, values in table.items()}


def _widened(table: Table) -> Columns:
    """From a row for each point to a column for each."""
    numbers, points = _column(table, sorted(FRAME_NUMBERS)), _column(table, (*_POINTS, "name", "id"))
    if numbers is not None and numbers.dtype == object:
        raise InputError(f"the column of frames should hold numbers, not {_first_text(numbers)!r}")
    if numbers is None or points is None:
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
