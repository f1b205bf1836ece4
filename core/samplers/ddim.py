"""Deterministic DDIM for networks that predict the clean sample."""

from collections.abc import Callable, Iterator

import torch

from signstudio.core.samplers.schedule import TIMESTEPS, Schedule
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

Denoise = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]  # (x_t, t) -> x_0
Correct = Callable[[torch.Tensor], torch.Tensor]  # x_0 -> a better one


def ddim(
    denoise: Denoise,
    x: torch.Tensor,
    schedule: Schedule,
    steps: int,
    start: int = TIMESTEPS,
    correct: Correct | None = None,
) -> Iterator[torch.Tensor]:
    """From `x` at timestep `start`, yield the estimate of x_0 after each step. The last is the sample.

    Each estimate passes through `correct` first.
    """
    steps = min(steps, start)
    times = torch.linspace(start, 0, steps + 1).round().to(x.device)
    signal, noise = schedule.levels(times)
    for step in range(steps):
        clean = denoise(x, times[step : step + 1])
        clean = correct(clean) if correct else clean
        yield clean
        x = signal[step + 1] * clean + noise[step + 1] * (x - signal[step] * clean) / noise[step]


def last(estimates: Iterator[torch.Tensor], steps: int, task: str) -> torch.Tensor:
    """Run a sampler to its end, reporting progress."""
    for step, estimate in enumerate(estimates, start=1):  # noqa: B007
        report(task, step / steps)
    return estimate


def guide(conditional: torch.Tensor, unconditional: torch.Tensor, omega: float) -> torch.Tensor:
    """Equation 15, classifier-free guidance: x_null + omega * (x_gloss - x_null)."""
    return unconditional + omega * (conditional - unconditional)


def check_sampling(steps: int, seed: int) -> None:
    if not 1 <= steps <= TIMESTEPS:
        raise InputError(f"steps go from 1 to {TIMESTEPS}, not {steps}")
    if seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {seed}")
