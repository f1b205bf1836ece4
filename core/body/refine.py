"""Refines whole clips."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import Limits, load_limits
from signstudio.core.body.paper import refine_paper
from signstudio.core.clip import Clip
from signstudio.core.errors import InputError
from signstudio.core.parallel import in_threads

REFINERS: dict[str, Callable[..., Any]] = {"exact": refine_exact, "paper": refine_paper}
CHUNK = 2500  # frames worked on at once; they fit in the processor's cache


def refine(
    clip: Clip,
    refiner: str = "exact",
    gate_length: float = 1.0,
    gate_angle: float = 1.0,
    limits: Limits | str | Path = "paper",
) -> Clip:
    """Correct bone lengths and joint angles. Each gate, from 0 to 1, is the share of its correction to make."""
    check_refiner(refiner, gate_length, gate_angle)
    table = load_limits(limits)
    if refiner == "off":
        return clip if clip.raw is not None else replace(clip, limits=table)
    lengths, joints = clip.reference_lengths(), clip.joints.copy()

    def correct(chunk: np.ndarray) -> None:
        chunk[:] = REFINERS[refiner](chunk.astype(float), lengths, table, gate_length, gate_angle)

    if gate_length or gate_angle:
        in_threads(correct, chunks(joints))
    refined = replace(clip, joints=joints, raw=clip.joints if clip.raw is None else clip.raw, lengths=lengths)
    return mark_refined(refined, refiner, gate_length, gate_angle, table)


def mark_refined(clip: Clip, refiner: str, gate_length: float, gate_angle: float, table: Limits) -> Clip:
    settings = {"refiner": refiner, "gate_length": gate_length, "gate_angle": gate_angle, "limits": table.name}
    return replace(clip, limits=table, settings={**clip.settings, **settings})


def check_refiner(refiner: str, gate_length: float, gate_angle: float) -> None:
    if refiner not in (*REFINERS, "off"):
        raise InputError(f"the refiner is exact, paper or off, not {refiner!r}")
    if not (0 <= gate_length <= 1 and 0 <= gate_angle <= 1):
        raise InputError("the gates go from 0 to 1")


def chunks(joints: np.ndarray) -> list[np.ndarray]:
    return [joints[start : start + CHUNK] for start in range(0, len(joints), CHUNK)]
