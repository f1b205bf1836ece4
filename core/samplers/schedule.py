"""The cosine noise schedule."""

import math

import torch
from pydantic import Field

from signstudio.core.support.config import Config

TIMESTEPS = 1000
_OFFSET = 0.008


class Schedule(Config):
    """x_t = signal(t) * x_0 + noise(t) * epsilon, for t from 0 (clean) to TIMESTEPS (pure noise)."""

    # Neighbouring frames are so alike that a take shows through heavy noise. Below 1, this weakens the signal at
    # every step, so that more of the schedule is spent where the performance is still undecided.
    signal_scale: float = Field(1.0, gt=0, le=1)

    def levels(self, t: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """sqrt(alpha_bar_t) and sqrt(1 - alpha_bar_t), shaped to multiply (batch, frames, features)."""
        turn = (t.cpu().double().reshape(-1, 1, 1) / TIMESTEPS + _OFFSET) / (1 + _OFFSET) * math.pi / 2
        kept = (turn.cos() / math.cos(_OFFSET / (1 + _OFFSET) * math.pi / 2)).square().clamp(0, 1)
        kept = kept * self.signal_scale**2 / (kept * self.signal_scale**2 + 1 - kept)
        return kept.sqrt().float().to(t.device), (1 - kept).sqrt().float().to(t.device)

    def corrupt(self, clean: torch.Tensor, t: torch.Tensor, epsilon: torch.Tensor) -> torch.Tensor:
        """Equation 1."""
        signal, noise = self.levels(t)
        return signal * clean + noise * epsilon
