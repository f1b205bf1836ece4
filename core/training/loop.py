"""The training loop. Every step draws its randomness from the seed and its own number, so a run resumes exactly."""

import math
import time
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import nn

from signstudio.core.errors import InputError
from signstudio.core.training.run import Progress, Run, State
from signstudio.core.training.task import Task, Training

CHECKPOINTS = 10  # at least, in a run
CHECKPOINT_SECONDS = 300
LOG_EVERY = 20


def train(task: Task, folder: Path, resume: bool = False) -> Iterator[Progress]:
    """Train into a run folder, yielding after every step."""
    settings, network = task.preset.training, task.network
    matrices = [weight for weight in network.parameters() if weight.ndim > 1]
    vectors = [weight for weight in network.parameters() if weight.ndim <= 1]
    optimiser = torch.optim.AdamW(
        [
            {"params": group, "weight_decay": decay}
            for group, decay in ((matrices, settings.weight_decay), (vectors, 0))
        ],
        betas=(0.9, 0.98),
        fused=True,
    )
    state = State(network, deepcopy(network).eval().requires_grad_(False), optimiser)
    run = Run(folder, task, state, resume)
    saved_at = time.monotonic()
    while state.step < settings.steps:
        stage, done, total = _place(state.step, settings.steps, task.stages)
        for group in optimiser.param_groups:
            group["lr"] = learning_rate(done, total, settings)
        rng = np.random.default_rng([settings.seed, state.step])
        torch.manual_seed(int(rng.integers(2**63)))
        losses = task.losses(stage, rng)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        if not nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
            raise InputError(
                f"{folder}: the loss stopped being finite at step {state.step + 1}. "
                "The last checkpoint is whole; try a lower learning rate"
            )
        optimiser.step()
        state.step += 1
        _average(state.average, network, min(settings.averaging, done / (done + 9)))

        scored = state.step % max(settings.steps // CHECKPOINTS, 1) == 0 or state.step == settings.steps
        final_stage = stage == len(task.stages) - 1
        progress = Progress(
            state.step,
            {name: loss.item() for name, loss in losses.items()},
            task.dev_error(state.average) if scored and final_stage else None,
        )
        if scored or state.step % LOG_EVERY == 0:
            run.log(progress)
        if scored and final_stage:
            run.save_models(progress.dev_error)
        if scored or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            run.save_checkpoint()
            saved_at = time.monotonic()
        yield progress


def learning_rate(done: int, total: int, settings: Training) -> float:
    """A linear warm-up into half a cosine."""
    warmed = min(1.0, (done + 1) / max(settings.warmup * total, 1))
    return settings.learning_rate * warmed * (0.01 + 0.99 * (1 + math.cos(math.pi * done / total)) / 2)


def _place(step: int, steps: int, stages: tuple[float, ...]) -> tuple[int, int, int]:
    """The stage that a step is in, the steps already done in it, and its length."""
    edges = [0, *(int(share * steps) for share in np.cumsum(stages)[:-1]), steps]
    stage = int(np.searchsorted(edges, step, side="right")) - 1
    return stage, step - edges[stage], edges[stage + 1] - edges[stage]


@torch.no_grad()
def _average(average: nn.Module, network: nn.Module, decay: float) -> None:
    for kept, weight in zip(average.parameters(), network.parameters(), strict=True):
        kept.lerp_(weight, 1 - decay)
