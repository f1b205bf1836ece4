"""Finds what is impossible in a clip."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from signstudio.core.body.angles import measure
from signstudio.core.body.limits import Limits, load_limits
from signstudio.core.body.skeleton import bone_lengths
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.body.vectors import to_columns
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.refine import chunks
from signstudio.core.support.parallel import in_threads

ROUNDING = 0.005  # degrees that float32 joints cannot resolve
SHORTEST_BONE = 0.001  # metres; anything shorter joins two estimates of one joint


@dataclass(frozen=True, eq=False)
class Audit:
    clip: Clip
    limits: Limits
    angles: np.ndarray  # (frames, 43) degrees; NaN where a bone has no length
    violations: np.ndarray  # (frames, 43) degrees outside the range, 0 inside

    @property
    def count(self) -> int:
        """Broken limits, summed over frames."""
        return int(np.count_nonzero(self.violations))

    @property
    def broken_frames(self) -> int:
        return int(self.violations.any(axis=1).sum())

    @cached_property
    def _reference(self) -> np.ndarray:
        return self.clip.reference_lengths()

    @property
    def bone_error(self) -> np.ndarray:
        """(frames, 50) differences from the reference lengths, as shares of them."""
        reference = self._reference
        error = np.abs(bone_lengths(self.clip.joints) - reference)
        return np.divide(error, reference, out=np.zeros_like(error), where=reference > SHORTEST_BONE)

    @cached_property
    def drift(self) -> np.ndarray:
        """(frames,) the mean `bone_error` of the bones that have a length."""
        return self.bone_error.sum(axis=1) / max(np.count_nonzero(self._reference > SHORTEST_BONE), 1)

    @property
    def mean_bone_error(self) -> float:
        return float(self.drift.mean())

    def describe(self, frame: int, triplet: int) -> str:
        low, high = self.limits.degrees[:, triplet]
        return f"{TRIPLETS[triplet].label}: {self.angles[frame, triplet]:.1f}°, allowed {low:g}° to {high:g}°"


def audit(clip: Clip, limits: Limits | str | Path | None = None) -> Audit:
    """Measure every angle against a table: by default the one the clip was refined with, else `paper`."""
    table = load_limits(limits or clip.limits or "paper")
    low, high = table.degrees.astype(np.float32)

    def judge(chunk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        radians, exists = measure(to_columns(chunk), table.signed)
        angles = np.where(exists, np.degrees(radians), np.float32("nan")).T
        excess = np.maximum(low - angles, angles - high)
        return angles, np.where(excess > ROUNDING, excess, np.float32(0))

    return Audit(clip, table, *map(np.concatenate, zip(*in_threads(judge, chunks(clip.joints)), strict=True)))
