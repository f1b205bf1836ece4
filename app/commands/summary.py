"""What `inspect` reports of one clip."""

from dataclasses import asdict
from typing import Any

import numpy as np

from signstudio.core.body.triplets import TRIPLET_NAMES
from signstudio.core.refiner.audit import Audit

WORST_SHOWN = 8
_LIMITS = "{violation_count} violations of the {limits} table, in {frames_with_violations} frames"
_BROKEN = "{triplet}: {frames} frames; worst {angle:.1f} at frame {worst_frame}, allowed {range[0]:g} to {range[1]:g}"


def summarise(report: Audit) -> dict[str, Any]:
    clip, violations = report.clip, report.violations
    broken = sorted(np.flatnonzero(violations.any(axis=0)), key=lambda triplet: -violations[:, triplet].max())
    return {
        "name": clip.name,
        "frames": len(clip),
        "fps": clip.fps,
        "glosses": clip.glosses,
        "text": clip.text,
        "spans": [asdict(span) for span in clip.spans],
        "source": clip.source.format,
        "assumptions": clip.source.assumptions,
        "observed": round(float(clip.observed.mean()), 4),
        "settings": dict(clip.settings),
        "limits": report.limits.name,
        "violation_count": report.count,
        "frames_with_violations": report.broken_frames,
        "mean_bone_error": round(report.mean_bone_error, 5),
        "violations": [
            {
                "triplet": TRIPLET_NAMES[triplet],
                "frames": int(np.count_nonzero(violations[:, triplet])),
                "worst_frame": int(worst := violations[:, triplet].argmax()),
                "angle": round(float(report.angles[worst, triplet]), 2),
                "range": report.limits.degrees[:, triplet].tolist(),
            }
            for triplet in broken
        ],
    }


def as_text(summary: dict[str, Any]) -> str:
    frames, fps, broken = summary["frames"], summary["fps"], summary["violations"]
    spans = ", ".join("{label} {start}-{end}".format_map(span) for span in summary["spans"])
    settings = (
        f"{name}={value}" for name, value in summary["settings"].items() if not isinstance(value, dict | list | None)
    )
    rows = [
        ("length", f"{frames} frames at {fps:g} fps, {frames / fps:.2f} s"),
        ("signs", spans or " ".join(summary["glosses"])),
        ("text", summary["text"]),
        ("settings", " ".join(settings)),
        *(("assumed", note) for note in summary["assumptions"]),
        ("filled in", f"{1 - summary['observed']:.1%} of joints" if summary["observed"] < 1 else ""),
        ("bones", f"{summary['mean_bone_error']:.1%} off their reference lengths on average"),
        ("limits", _LIMITS.format_map(summary)),
        *(("", _BROKEN.format_map(violation)) for violation in broken[:WORST_SHOWN]),
        ("", f"and {len(broken) - WORST_SHOWN} more" if len(broken) > WORST_SHOWN else ""),
    ]
    lines = ["{file}: {name}".format_map(summary), *(f"  {title:<10}{text}" for title, text in rows if text)]
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
