"""Fills gaps with a transitions model."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import torch

from signstudio.core.models.header import STARTER, Header
from signstudio.core.models.transitions.arm_network import ArmConfig, ArmNetwork
from signstudio.core.models.transitions.gap import Gap, TransitionNetwork
from signstudio.core.models.transitions.padding import PADDINGS, Padding
from signstudio.core.models.transitions.sign_d2c import SignD2C, SignD2CConfig
from signstudio.core.models.weights import load_model
from signstudio.core.samplers.ddim import Denoise, check_sampling, ddim, last
from signstudio.core.support.errors import InputError
from signstudio.core.support.timing import runs

GAPS_AT_ONCE = 32


class Inbetweener:
    def __init__(self, network: TransitionNetwork, header: Header, name: str = STARTER) -> None:
        self.network, self.header, self.name = network, header, name
        self.config = network.config

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """A model file or a run folder; the starter if none is given."""
        return cls(*load_model(path, "transitions", _build))

    def fill(
        self,
        joints: np.ndarray,
        hidden: np.ndarray,
        padding: Padding = "linear",
        steps: int | None = None,
        seed: int = 0,
    ) -> np.ndarray:
        """A copy of (frames, 50, 3) `joints` with its `hidden` frames made anew. The first and last must be shown."""
        if hidden[0] or hidden[-1]:
            raise InputError("a gap needs a shown frame on each side")
        shown, context, filled = runs(~hidden), self.config.context, joints.copy()
        gaps = [
            Gap(joints[a][-context:], b.start - a.stop, joints[b][:context], (seed, a.stop)) for a, b in pairwise(shown)
        ]
        for place, made in zip(runs(hidden), self.complete(gaps, padding, steps), strict=True):
            filled[place] = made
        return filled

    def complete(self, gaps: Sequence[Gap], padding: Padding, steps: int | None) -> Iterator[np.ndarray]:
        """The joints of each gap's frames."""
        steps = self.config.steps if steps is None else steps
        check_sampling(steps, min((min(gap.seed) for gap in gaps), default=0))
        if padding not in PADDINGS:
            raise InputError(f"the padding is one of {', '.join(PADDINGS)}, not {padding!r}")
        for first in range(0, len(gaps), GAPS_AT_ONCE):
            batch = gaps[first : first + GAPS_AT_ONCE]
            with torch.inference_mode():
                made = self.network.complete(batch, padding, partial(self._sample, batch, steps))
            yield from made

    def _sample(self, gaps: Sequence[Gap], steps: int, denoise: Denoise, padded: torch.Tensor) -> torch.Tensor:
        schedule, start = self.config.schedule, self.config.start
        noise = np.stack(
            [np.random.default_rng(gap.seed).standard_normal(padded.shape[1:], np.float32) for gap in gaps]
        )
        noisy = schedule.corrupt(padded, torch.tensor([start]), torch.from_numpy(noise))
        return last(ddim(denoise, noisy, schedule, steps, start), steps, "Joining")


def _build(header: Header) -> TransitionNetwork:
    if header.config.get("architecture") == "sign-d2c":
        return SignD2C(SignD2CConfig(**header.config))
    return ArmNetwork(ArmConfig(**header.config))
