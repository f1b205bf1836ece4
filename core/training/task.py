"""What the training loop needs from a kind of model."""

from typing import Protocol

import numpy as np
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.config import Config
from signstudio.core.models.header import Header


class Training(Config):
    steps: int = Field(6000, ge=1)
    seed: int = Field(0, ge=0)
    learning_rate: float = Field(1e-3, gt=0)
    warmup: float = Field(0.03, ge=0, le=1)  # share of the steps
    weight_decay: float = Field(0.02, ge=0)
    averaging: float = Field(0.995, ge=0, lt=1)  # decay of the running average of the weights
    splits: tuple[str, ...] = ("train",)


class Preset(Config):
    training: Training = Training()


class Task(Protocol):
    @property
    def preset(self) -> Preset: ...

    @property
    def network(self) -> nn.Module: ...

    @property
    def header(self) -> Header: ...

    @property
    def stages(self) -> tuple[float, ...]:
        """The share of the steps that each stage takes. The learning rate runs its course in each."""

    def losses(self, stage: int, rng: np.random.Generator) -> dict[str, Tensor]:
        """Weighted terms for one batch. All its randomness comes from `rng` and torch's own generator."""

    def dev_error(self, network: nn.Module) -> float | None:
        """Lower is better; None if there is no dev data."""
