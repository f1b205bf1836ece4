"""The optimiser and its learning rate, which follows from the step and the dev errors so far."""

import math
from functools import lru_cache

import torch
from torch import nn

from signstudio.core.training.task import Plateau, Training


def make_optimiser(network: nn.Module, settings: Training) -> torch.optim.Optimizer:
    """Only matrices decay: pulling a bone's length or a gate towards zero would mean nothing."""
    groups = [
        {"params": [weight for weight in network.parameters() if (weight.ndim > 1) == matrix], "weight_decay": decay}
        for matrix, decay in ((True, settings.weight_decay), (False, 0))
    ]
    kind = torch.optim.AdamW if settings.optimiser == "adamw" else torch.optim.Adam
    return kind(groups, betas=settings.betas, fused=True)


def learning_rate(done: int, total: int, dev_errors: tuple[float, ...], settings: Training) -> float:
    """A linear warm-up, into half a cosine or the plateau schedule."""
    warmup = settings.warmup if settings.warmup > 1 else settings.warmup * total
    warmed = min(1.0, (done + 1) / max(warmup, 1))
    if settings.plateau:
        return warmed * _after_plateaus(settings.learning_rate, dev_errors, settings.plateau)
    return settings.learning_rate * warmed * (0.01 + 0.99 * (1 + math.cos(math.pi * done / total)) / 2)


@lru_cache(maxsize=1)
def _after_plateaus(rate: float, dev_errors: tuple[float, ...], plateau: Plateau) -> float:
    """Replaying the errors spares the checkpoint the scheduler's own state."""
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(
        torch.optim.SGD([torch.zeros(1)], rate), factor=plateau.factor, patience=plateau.patience, min_lr=plateau.lowest
    )
    for error in dev_errors:
        schedule.step(error)
    return float(schedule.get_last_lr()[0])
