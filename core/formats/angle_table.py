"""Writes every frame's angles and violations as CSV, in degrees."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from signstudio.core.body.triplets import TRIPLET_NAMES
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.audit import audit


def write(path: Path, clips: Iterable[Clip]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            ["clip", "frame", "seconds", "gloss", *TRIPLET_NAMES, *(f"{n}_violation" for n in TRIPLET_NAMES)]
        )
        for clip in clips:
            report, labels = audit(clip), np.full(len(clip), "", object)
            for span in clip.spans:
                labels[span.start : span.end] = _as_text(span.label)
            for frame, row in enumerate(np.hstack([report.angles, report.violations]).tolist()):
                numbers = ("" if value != value else f"{value:.3f}" for value in row)  # NaN: the angle does not exist
                table.writerow([_as_text(clip.name), frame, f"{frame / clip.fps:.4f}", labels[frame], *numbers])


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
