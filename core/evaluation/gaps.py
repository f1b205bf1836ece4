"""Scores a transitions model under Sign-D2C's two masking protocols."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed
from signstudio.core.evaluation.bootstrap import Bootstrap, Metric
from signstudio.core.evaluation.measures import MILLIMETRES
from signstudio.core.evaluation.metrics.dtw import pose_dtw
from signstudio.core.evaluation.metrics.gaps import hidden_errors, linear, periodic_blocks, spline
from signstudio.core.evaluation.references import overlap_warnings
from signstudio.core.evaluation.report import FROZEN, REAL, SYSTEM, Heading, Report
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

if TYPE_CHECKING:
    from signstudio.core.models.transitions.inbetweener import Inbetweener
    from signstudio.core.models.transitions.padding import Padding

PROTOCOLS = (20, 10), (10, 20)  # frames shown, then frames hidden
_LABELS = {"dtw": "exact DTW", "wrists": "wrist error", "fingers": "finger error"}


def compare_gaps(
    model: "Inbetweener",
    references: Sequence[Clip],
    padding: "Padding" = "linear",
    steps: int | None = None,
    seed: int = 0,
) -> Report:
    """There are no glosses to shuffle here, so interpolation stands beside the frozen mean pose."""
    clips = [retimed(clip, model.config.fps) for clip in references]
    clips = [clip for clip in clips if len(clip) > sum(PROTOCOLS[0])]
    if not clips:
        raise InputError(f"no recording is longer than the {sum(PROTOCOLS[0])} frames that the protocols need")
    mean = np.mean([clip.joints.mean(axis=0) for clip in clips], axis=0)
    fillers = {
        SYSTEM: partial(model.fill, padding=padding, steps=steps, seed=seed),
        FROZEN: lambda joints, hidden: np.where(hidden[:, None, None], mean, joints),
        "linear interpolation": linear,
        "cubic spline": spline,
    }
    metrics, tallies = {}, {row: dict[str, np.ndarray]() for row in (SYSTEM, REAL, *fillers)}
    for shown, hidden in PROTOCOLS:
        trials, names = periodic_blocks(clips, shown, hidden), [f"{name}_{shown}_{hidden}" for name in _LABELS]
        for name, label in zip(names, _LABELS.values(), strict=True):
            metrics[name] = Metric(Heading(f"{label}, {shown} shown and {hidden} hidden", "mm", "lower"), name)
        for done, row in enumerate(tallies):
            report("Scoring", done / len(tallies))
            made = [c.joints if row == REAL else fillers[row](c.joints * ~m[:, None, None], m) for c, m in trials]  # type: ignore[operator]
            warped = pose_dtw([(joints, clip.joints) for joints, clip in zip(made, clips, strict=True)])
            errors = np.array([hidden_errors(joints, *trial) for joints, trial in zip(made, trials, strict=True)])
            parts = np.column_stack([warped, np.ones(len(clips))]), errors[:, 0], errors[:, 1]
            tallies[row] |= {name: part * [MILLIMETRES, 1] for name, part in zip(names, parts, strict=True)}

    rows, margins = Bootstrap([clip.glosses or place for place, clip in enumerate(clips)]).table(metrics, tallies)
    about = {"sentences": len(clips), "too short to score": len(references) - len(clips), "true lengths": True}
    sentences = [
        {"id": clip.name, "glosses": " ".join(clip.glosses), "dtw": float(dtw)}
        for dtw, clip in sorted(zip(tallies[SYSTEM][names[0]][:, 0], clips, strict=True), key=lambda pair: -pair[0])
    ]
    headings = {name: metric.heading for name, metric in metrics.items()}
    return Report(about, headings, rows, margins, overlap_warnings(references, model.header), sentences=sentences)
