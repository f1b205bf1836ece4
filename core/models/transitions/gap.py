"""What every transitions network is asked, and what it must be able to do."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.clip.clip import MAX_FPS, MIN_FPS
from signstudio.core.models.transitions.padding import Padding
from signstudio.core.samplers.ddim import Denoise
from signstudio.core.samplers.schedule import TIMESTEPS, Schedule
from signstudio.core.support.config import Config

Sample = Callable[[Denoise, Tensor], Tensor]  # (denoiser, the padding's latent) -> a sampled latent


class Gap(NamedTuple):
    """Joints at the model's frame rate, with `frames` missing between them."""

    before: np.ndarray
    frames: int
    after: np.ndarray
    seed: Sequence[int] = (0,)


class TransitionConfig(Config):
    schedule: Schedule = Schedule()
    fps: float = Field(25.0, ge=MIN_FPS, le=MAX_FPS)
    context: int = Field(8, ge=4, le=200)  # shown frames that are read on each side of a gap
    start: int = Field(TIMESTEPS, ge=1, le=TIMESTEPS)  # the timestep to which the padding is noised
    steps: int = Field(1, ge=1, le=TIMESTEPS)


class TransitionNetwork(nn.Module):
    """A pose encoder and decoder, and a denoiser that works in the latent between them."""

    config: TransitionConfig
    pose_encoder: nn.Module
    pose_decoder: nn.Module

    def complete(self, gaps: Sequence[Gap], padding: Padding, sample: Sample) -> list[np.ndarray]:
        """The joints of each gap's frames."""
        raise NotImplementedError
