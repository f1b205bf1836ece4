"""Refines whole clips."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import Limits
from signstudio.core.body.paper import refine_paper
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.support.parallel import in_threads

SOLVERS: dict[str, Callable[..., Any]] = {"exact": refine_exact, "paper": refine_paper}
CHUNK = 2500  # frames worked on at once; they fit in the processor's cache


def refine(
    clip: Clip,
    refiner: str | Refinement = "exact",
    gate_length: float | None = None,
    gate_angle: float | None = None,
    limits: Limits | str | Path | None = None,
) -> Clip:
    """Correct bone lengths and joint angles. Each gate, from 0 to 1, is the share of its correction to make."""
    refinement = Refinement.of(refiner, gate_length=gate_length, gate_angle=gate_angle, limits=limits)
    if refinement.refiner == "off":
        return clip if clip.raw is not None else replace(clip, limits=refinement.limits)
    lengths, joints = clip.reference_lengths(), clip.joints.copy()
    gates = refinement.gate_length, refinement.gate_angle

    def correct(chunk: np.ndarray) -> None:
        chunk[:] = SOLVERS[refinement.refiner](chunk.astype(float), lengths, refinement.limits, *gates)

    if any(gates):
        in_threads(correct, chunks(joints))
    refined = replace(clip, joints=joints, raw=clip.joints if clip.raw is None else clip.raw, lengths=lengths)
    return mark_refined(refined, refinement)


def mark_refined(clip: Clip, refinement: Refinement) -> Clip:
    return replace(clip, limits=refinement.limits, settings={**clip.settings, **refinement.as_settings()})


def chunks(joints: np.ndarray) -> list[np.ndarray]:
    return [joints[start : start + CHUNK] for start in range(0, len(joints), CHUNK)]
