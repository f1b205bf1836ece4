"""Annotation tables: ours, and PHOENIX14T's."""

import csv
from dataclasses import dataclass
from pathlib import Path

from signstudio.core.corpus.split import split_named
from signstudio.core.support.errors import InputError, blame
from signstudio.core.support.tables import MAX_BYTES, read_rows, seconds

TABLES = (".csv", ".tsv")
_SYNONYMS = {
    **dict.fromkeys(("file", "name", "id"), "path"),
    **dict.fromkeys(("gloss", "orth"), "glosses"),
    **dict.fromkeys(("signer", "speaker"), "group"),
    "translation": "text",
}


@dataclass(frozen=True)
class Label:
    """What is said of one recording. Whatever is empty was not said."""

    name: str = ""
    glosses: tuple[str, ...] = ()
    text: str = ""
    group: str = ""
    split: str = ""
    seconds: tuple[float, ...] = (0, 0)  # the part of the file; an end of 0 is the file's


def read_table(path: Path) -> list[Label]:
    """A table whose name holds train, dev or test gives that split to rows that name none."""
    with blame(path, csv.Error):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"a table may hold {MAX_BYTES >> 20} MB at most")
        labels = []
        for line, row in read_rows(path.read_text(encoding="utf-8-sig"), "glosses", _SYNONYMS):
            try:
                if row.get("glosses") or Path(row.get("path", "")).suffix:  # else a total, a note or the like
                    labels.append(_label(row, split_named(path.stem)))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from error
        if not labels:
            raise InputError("its table lists no recordings")
    return labels


def _label(row: dict[str, str], split: str) -> Label:
    if not row.get("path"):
        raise InputError("it names no recording in a column called path or name")
    if row.get("split") and not (split := split_named(row["split"])):
        raise InputError(f"the split is train, dev or test, not {row['split']!r}")
    # Marks that were typed after a gloss are not part of it.
    glosses = tuple(filter(None, (word.rstrip(",.") for word in row.get("glosses", "").split())))
    part = tuple(max(time, 0) for time in seconds(row))  # PHOENIX14T writes -1 for both
    return Label(row["path"], glosses, " ".join(row.get("text", "").split()), row.get("group", ""), split, part)
