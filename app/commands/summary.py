"""What `inspect` reports of one clip."""

from dataclasses import asdict
from typing import Any

import numpy as np

from signstudio.core.body.shape import PARTS
from signstudio.core.refiner.audit import Audit
from signstudio.core.refiner.checks import ANGLES, CHECK_NAMES, MILLIMETRES, OVERLAPS, TURNS
from signstudio.core.refiner.findings import Finding, Overlap

WORST_SHOWN = 8
_LIMITS = (
    "{violation_count} violations of the {limits} table or of the body's shape, in {frames_with_violations} frames"
)
_ANGLE = "{frames} frames; worst {angle:.1f} at frame {worst_frame}, allowed {range[0]:g} to {range[1]:g}"
_OVERLAP = "{kind}: {frames} frames; worst {0:.1f} mm at frame {worst_frame}, {parts[0]} in {parts[1]}"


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
    failing = ((check, report.excess[:, check]) for check in checks if report.excess[:, check].any())
    found = [(report.finding(int(excess.argmax()), check), int(np.count_nonzero(excess))) for check, excess in failing]
    return sorted(found, key=lambda pair: -pair[0].excess)


def _angle(finding: Finding, frames: int, key: str) -> dict[str, Any]:
    where = {key: CHECK_NAMES[finding.check], "frames": frames, "worst_frame": finding.frame}
    return where | {"angle": round(finding.reading, 2), "range": list(finding.allowed)}


def _overlap(finding: Finding, frames: int) -> dict[str, Any]:
    assert isinstance(finding, Overlap)
    where = {"kind": CHECK_NAMES[finding.check], "frames": frames, "worst_frame": finding.frame}
    return where | {"depth": round(finding.reading / MILLIMETRES, 5), "parts": [PARTS[p].label for p in finding.parts]}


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
        ("language", summary["language"]),
        ("tracks", ", ".join(summary["tracks"]) if len(summary["tracks"]) > 1 else ""),
        ("settings", " ".join(settings)),
        *(("assumed", note) for note in summary["assumptions"]),
        ("filled in", f"{1 - summary['observed']:.1%} of joints" if summary["observed"] < 1 else ""),
        ("bones", f"{summary['mean_bone_error']:.1%} off their reference lengths on average"),
        ("limits", _LIMITS.format_map(summary)),
        *(("", _OVERLAP.format(MILLIMETRES * overlap["depth"], **overlap)) for overlap in summary["overlaps"]),
        *(("", f"{turn['turn']}: {_ANGLE.format_map(turn)}") for turn in summary["head_turns"]),
        *(("", f"{angle['triplet']}: {_ANGLE.format_map(angle)}") for angle in broken[:WORST_SHOWN]),
        ("", f"and {len(broken) - WORST_SHOWN} more" if len(broken) > WORST_SHOWN else ""),
    ]
    lines = ["{file}: {name}".format_map(summary), *(f"  {title:<10}{text}" for title, text in rows if text)]
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
