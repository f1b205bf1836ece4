"""What `inspect` reports of one clip."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from signstudio.app.commands.console import counted
from signstudio.core.body.shape import PARTS
from signstudio.core.refiner.audit import Audit
from signstudio.core.refiner.checks import ANGLES, CHECK_NAMES, MILLIMETRES, OVERLAPS, TURNS
from signstudio.core.refiner.findings import Finding, Overlap

WORST_SHOWN = 8


def summarise(report: Audit) -> dict[str, Any]:
    clip = report.clip
    return {
        "name": clip.name,
        "frames": len(clip),
        "fps": clip.fps,
        "glosses": clip.glosses,
        "text": clip.text,
        "language": clip.language,
        "tracks": [track.name for track in clip.tracks],
        "spans": [asdict(span) for span in clip.spans],
        "source": clip.source.format,
        "assumptions": clip.source.assumptions,
        "observed": round(float(clip.observed.mean()), 4),
        "settings": dict(clip.settings),
        "limits": report.limits.name,
        "violation_count": report.count,
        "frames_with_violations": report.broken_frames,
        "mean_bone_error": round(report.mean_bone_error, 5),
        "deepest_overlap": round(float(report.overlaps.max()), 5),
        "violations": [_angle(finding, frames, "triplet") for finding, frames in _worst(report, ANGLES)],
        "head_turns": [_angle(finding, frames, "turn") for finding, frames in _worst(report, TURNS)],
        "overlaps": [_overlap(finding, frames) for finding, frames in _worst(report, OVERLAPS)],
    }


def _worst(report: Audit, checks: list[int]) -> list[tuple[Finding, int]]:
    """Each of these checks that fails: its worst frame, and in how many it fails. The worst come first."""
    found = []
    for check in checks:
        excess = report.excess[:, check]
        if frames := int(np.count_nonzero(excess)):
            found.append((report.finding(int(excess.argmax()), check), frames))
    return sorted(found, key=lambda pair: -pair[0].excess)


def _angle(finding: Finding, frames: int, key: str) -> dict[str, Any]:
    where = {key: CHECK_NAMES[finding.check], "frames": frames, "worst_frame": finding.frame}
    return where | {"angle": round(finding.reading, 2), "range": list(finding.allowed)}


def _overlap(finding: Finding, frames: int) -> dict[str, Any]:
    assert isinstance(finding, Overlap)
    where = {"kind": CHECK_NAMES[finding.check], "frames": frames, "worst_frame": finding.frame}
    return where | {"depth": round(finding.reading / MILLIMETRES, 5), "parts": [PARTS[p].label for p in finding.parts]}


def as_text(summary: dict[str, Any]) -> str:
    frames, fps = summary["frames"], summary["fps"]
    spans = ", ".join("{label} {start}-{end}".format_map(span) for span in summary["spans"])
    settings = (
        f"{name}={value}" for name, value in summary["settings"].items() if not isinstance(value, dict | list | None)
    )
    rows = [
        ("length", f"{counted(frames, 'frame')} at {fps:g} fps, {frames / fps:.2f} s"),
        ("signs", spans or " ".join(summary["glosses"])),
        ("text", summary["text"]),
        ("language", summary["language"]),
        ("tracks", ", ".join(summary["tracks"]) if len(summary["tracks"]) > 1 else ""),
        ("settings", " ".join(settings)),
        *(("assumed", note) for note in summary["assumptions"]),
        ("filled in", f"{1 - summary['observed']:.1%} of joints" if summary["observed"] < 1 else ""),
        ("bones", f"{summary['mean_bone_error']:.1%} off their reference lengths on average"),
        ("limits", _violations_line(summary)),
        *(("", line) for line in _failure_lines(summary)),
    ]
    lines = ["{file}: {name}".format_map(summary), *(f"  {title:<10}{text}" for title, text in rows if text)]
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _violations_line(summary: dict[str, Any]) -> str:
    violations = counted(summary["violation_count"], "violation")
    frames = counted(summary["frames_with_violations"], "frame")
    return f"{violations} of the {summary['limits']} table or of the body's shape, in {frames}"


def _failure_lines(summary: dict[str, Any]) -> Iterator[str]:
    for row in summary["overlaps"]:
        worst = f"worst {MILLIMETRES * row['depth']:.1f} mm at frame {row['worst_frame']}"
        yield f"{row['kind']}: {counted(row['frames'], 'frame')}; {worst}, {' in '.join(row['parts'])}"
    for row in summary["head_turns"] + summary["violations"][:WORST_SHOWN]:
        name, (low, high) = row.get("turn") or row["triplet"], row["range"]
        worst = f"worst {row['angle']:.1f} at frame {row['worst_frame']}"
        yield f"{name}: {counted(row['frames'], 'frame')}; {worst}, allowed {low:g} to {high:g}"
    if (unshown := len(summary["violations"]) - WORST_SHOWN) > 0:
        yield f"and {unshown} more"
