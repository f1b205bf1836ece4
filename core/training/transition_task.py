"""Trains Sign-D2C: first the pose encoder and decoder, then, with those frozen, the denoiser."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.body.forearms import hands_to_forearms
from signstudio.core.body.vectors import norm
from signstudio.core.config import Config
from signstudio.core.corpus.store import Corpus
from signstudio.core.diffusion.schedule import TIMESTEPS
from signstudio.core.editing import retimed
from signstudio.core.errors import InputError
from signstudio.core.metrics.gaps import gap_errors, random_blocks
from signstudio.core.models.header import Header
from signstudio.core.models.inbetweener import Inbetweener, held_to_length
from signstudio.core.models.transition_network import TransitionConfig, TransitionNetwork
from signstudio.core.training.losses import differences, emphasis, weighted_mean
from signstudio.core.training.masking import Masker, Masking
from signstudio.core.training.takes import typical_source
from signstudio.core.training.task import Preset

ERROR_UNIT = 0.1  # metres
DEV_TRIALS = 200  # for each gap length


class TransitionObjective(Config):
    batch_frames: int = Field(1600, ge=1)
    pretraining: float = Field(0.07, gt=0, lt=1)  # share of the steps
    first_step: float = Field(0.85, ge=0, le=1)  # share of the examples that are at the timestep where sampling starts
    latent: float = Field(0.03, ge=0)
    pose: float = Field(1.0, ge=0)  # of the decoded frames
    velocity: float = Field(0.7, ge=0)
    arms: float = Field(3.0, ge=0)
    depth: float = Field(0.5, ge=0)  # weight of z, which was estimated rather than seen


class TransitionPreset(Preset):
    model: TransitionConfig = TransitionConfig()
    masking: Masking = Masking()
    objective: TransitionObjective = TransitionObjective()


class TransitionTask:
    def __init__(self, corpus: Corpus, preset: TransitionPreset) -> None:
        self.preset, config, splits = preset, preset.model, preset.training.splits
        self.stages = (preset.objective.pretraining, 1 - preset.objective.pretraining)
        clips = [retimed(clip, config.fps) for clip in corpus.clips(*splits)]
        if not clips:
            raise InputError(f"{corpus.path}: it has no training clips")
        self.masker = Masker(clips, preset.masking, config.context)
        self.header = Header(
            kind="transitions",
            config=config.model_dump(),
            source=typical_source(clips),
            trained_on=tuple(item.id for item in corpus.select(*splits)),
        )
        dev = [] if "dev" in splits else [retimed(clip, config.fps) for clip in corpus.clips("dev")]
        self.dev = [trial for frames in (10, 20) for trial in random_blocks(dev, frames)[:DEV_TRIALS]]

        torch.manual_seed(preset.training.seed)
        self.network = TransitionNetwork(config)
        rng = np.random.default_rng(preset.training.seed)
        samples = [self.masker.batch(1000, rng)[0][:, :, 0].reshape(-1, 50, 3) for _ in range(20)]
        self.network.standardiser.fit(hands_to_forearms(np.concatenate(samples)))

    def losses(self, stage: int, rng: np.random.Generator) -> dict[str, Tensor]:
        network, config, objective = self.network, self.preset.model, self.preset.objective
        windows, hidden_frames = self.masker.batch(objective.batch_frames, rng)
        (frames,), valid_frames = held_to_length([windows.shape[1]], config.stride)
        poses, hidden = windows[:, frames, 0], torch.from_numpy(hidden_frames[:, frames])
        x = network.to_features(poses)
        valid = torch.from_numpy(valid_frames).expand_as(hidden)
        weights = torch.from_numpy(windows[:, frames, 1]).flatten(2) * emphasis(objective.arms) * valid[..., None]
        for coder in (network.pose_encoder, network.pose_decoder):
            coder.requires_grad_(stage == 0)
        with torch.set_grad_enabled(stage == 1):
            condition = network.condition(x, hidden, valid)
        content = network.content(x, condition)
        latent = network.encode(content, condition.valid)
        made = (condition.scale > 0) & valid[..., None]  # the frames that the latent describes
        tokens = made.unflatten(1, (-1, config.stride)).any(dim=2).expand_as(latent)

        if stage == 0:
            return {
                "reconstruction": weighted_mean(
                    (network.decode(latent, condition.valid) - content).abs(), weights * made
                ),
                # Holds the latent at the size that the noise schedule expects.
                "latent_size": 0.1 * (weighted_mean(latent.square(), tokens) - 1).square(),
            }
        t = torch.where(
            torch.rand(len(x)) < objective.first_step, config.start, torch.randint(1, TIMESTEPS + 1, (len(x),))
        )
        predicted = network(config.schedule.corrupt(latent, t, torch.randn_like(latent)), t, condition)
        losses = {"latent": objective.latent * weighted_mean((predicted - latent).abs(), tokens)}
        if objective.pose:
            error = network.to_poses(network.features(predicted, condition)) - torch.from_numpy(poses)
            error = error * hidden[..., None, None] * torch.tensor([1, 1, objective.depth]) / ERROR_UNIT
            trust = weights[..., ::3]
            velocity, velocity_trust = differences(error, trust)
            moving = (hidden[:, 1:] | hidden[:, :-1])[..., None]
            losses["pose"] = objective.pose * weighted_mean(norm(error.movedim(-1, 0)), trust * hidden[..., None])
            losses["velocity"] = objective.velocity * weighted_mean(
                norm(velocity.movedim(-1, 0)), velocity_trust * moving
            )
        return losses

    def dev_error(self, network: nn.Module) -> float | None:
        """Wrist error plus finger error in hidden stretches of the dev recordings, in metres."""
        assert isinstance(network, TransitionNetwork)
        return float(gap_errors(Inbetweener(network, self.header).fill, self.dev).sum()) if self.dev else None
