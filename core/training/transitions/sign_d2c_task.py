"""Trains the Sign-D2C network on randomly masked windows."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from signstudio.core.corpus.store import Corpus
from signstudio.core.models.transitions.sign_d2c import SignD2C, SignD2CConfig
from signstudio.core.samplers.schedule import TIMESTEPS
from signstudio.core.training import distributed
from signstudio.core.training.losses import weighted_mean
from signstudio.core.training.task import Preset
from signstudio.core.training.transitions.task import TransitionObjective, TransitionTask

WINDOW = (24, 64)  # frames


class SignD2CObjective(TransitionObjective):
    batch_frames: int = Field(1600, ge=1)
    mask_ratio: float = Field(0.3, gt=0, le=0.9)


class SignD2CPreset(Preset):
    model: SignD2CConfig
    objective: SignD2CObjective = SignD2CObjective()


def random_masks(count: int, frames: int, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """Each hides `ratio` of its frames, never the first or last: scattered in half of them, one block in the rest."""
    length = int(np.clip(round(ratio * frames), 1, frames - 2))
    offset = np.arange(frames) - rng.integers(1, frames - length, (count, 1))
    hidden, scattered = (offset >= 0) & (offset < length), rng.random(count) < 0.5
    hidden[scattered, 1:-1] = rng.permuted(hidden[scattered, 1:-1], axis=1)
    return hidden


class SignD2CTask(TransitionTask):
    network: SignD2C

    def __init__(self, corpus: Corpus, preset: SignD2CPreset) -> None:
        super().__init__(corpus, preset, preset.model, preset.objective)
        self.objective, self.network = preset.objective, SignD2C(preset.model)
        self.network.standardiser.fit(self.replay.poses)

    def _batch(self, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        frames = int(rng.integers(*WINDOW))
        offsets = np.tile(np.arange(frames) - frames / 2, (max(1, self.objective.batch_frames // frames), 1))
        poses, weights = (part[distributed.my_rows(len(offsets))] for part in self.replay.around(offsets, 0, rng))
        x = self.network.standardiser(poses)
        return x, torch.from_numpy(weights).to(x.device)

    def reconstruction(self, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        x, _ = self._batch(rng)
        latent = self.network.pose_encoder(x)
        return (self.network.pose_decoder(latent) - x).abs().mean(), latent

    def denoising(self, rng: np.random.Generator) -> dict[str, Tensor]:
        network, (x, weights) = self.network, self._batch(rng)
        hidden = torch.from_numpy(random_masks(len(x), x.shape[1], self.objective.mask_ratio, rng)).to(x.device)
        latent, t = network.pose_encoder(x), torch.randint(1, TIMESTEPS + 1, (len(x),)).to(x.device)
        noisy = network.config.schedule.corrupt(latent, t, torch.randn_like(latent))
        predicted = network(noisy, t, network.condition(x, hidden, torch.ones_like(hidden)))
        return {"latent": weighted_mean((predicted - latent).abs().mean(dim=2), weights.mean(dim=2))}  # equation 12
