"""Writes every frame's angles and violations as CSV, in degrees, and then its overlaps in millimetres."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.audit import audit
from signstudio.core.refiner.checks import ANGLES, CHECK_NAMES, OVERLAPS, TURNS

_COLUMNS = [
    *(CHECK_NAMES[check] + suffix for checks in (ANGLES, TURNS) for suffix in ("", "_violation") for check in checks),
    *(f"{CHECK_NAMES[check]}_mm" for check in OVERLAPS),
]


def write(path: Path, clips: Iterable[Clip]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["clip", "frame", "seconds", "gloss", *_COLUMNS])
        for clip in clips:
            report, labels = audit(clip), np.full(len(clip), "", object)
            for span in clip.spans:
                labels[span.start : span.end] = _as_text(span.label)
            angles = [values[:, checks] for checks in (ANGLES, TURNS) for values in (report.readings, report.excess)]
            for frame, row in enumerate(np.hstack([*angles, report.readings[:, OVERLAPS]]).tolist()):
                numbers = ("" if value != value else f"{value:.3f}" for value in row)  # NaN: the angle does not exist
                table.writerow([_as_text(clip.name), frame, f"{frame / clip.fps:.4f}", labels[frame], *numbers])


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
