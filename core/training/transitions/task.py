"""What training either transitions network shares: first the pose coders, then, with those frozen, the denoiser."""

from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import retimed
from signstudio.core.corpus.store import Corpus
from signstudio.core.evaluation.metrics.gaps import Trial, gap_errors, random_blocks
from signstudio.core.models.header import Header
from signstudio.core.models.transitions.gap import TransitionConfig, TransitionNetwork
from signstudio.core.models.transitions.inbetweener import Inbetweener
from signstudio.core.support.config import Config
from signstudio.core.training.batches.statistics import typical_source
from signstudio.core.training.task import Preset, Step, Task
from signstudio.core.training.transitions.replay import Replay

DEV_TRIALS = 200  # for each gap length
SHARD_FRAMES = 150_000  # of the corpus that are in memory at once
SHARD_STEPS = 200  # before the next are read


class TransitionObjective(Config):
    pretraining: float = Field(0.25, gt=0, lt=1)  # share of the steps


class TransitionTask(Task):
    network: TransitionNetwork
    replay: Replay

    def __init__(
        self, corpus: Corpus, preset: Preset, config: TransitionConfig, objective: TransitionObjective
    ) -> None:
        super().__init__(corpus, preset)
        self.fps, self.stages = config.fps, (objective.pretraining, 1 - objective.pretraining)
        self.shards = min(-(-sum(item.frames for item in self.items) // SHARD_FRAMES), len(self.items))
        self.header = Header(
            kind="transitions",
            config=config.model_dump(),
            source=typical_source(self.read_shard(0)),
            trained_on=tuple(item.id for item in self.items),
        )
        torch.manual_seed(preset.training.seed)

    def read_shard(self, shard: int) -> list[Clip]:
        clips = [retimed(self.corpus.clip(item), self.fps) for item in self.items[shard :: self.shards]]
        self.shard, self.replay = shard, Replay.of(clips)
        return clips

    def begin(self, stage: int) -> None:
        for coder in (self.network.pose_encoder, self.network.pose_decoder):
            coder.requires_grad_(stage == 0)

    def losses(self, step: Step) -> dict[str, Tensor]:
        if (shard := step.number // SHARD_STEPS % self.shards) != self.shard:
            self.read_shard(shard)
        if step.stage:
            return self.denoising(step.rng)
        error, latent = self.reconstruction(step.rng)
        # The second term holds the latent at the size that the noise schedule expects.
        return {"reconstruction": error, "latent_size": 0.1 * (latent.square().mean() - 1).square()}

    def reconstruction(self, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Equation 11 for one batch, and its latents."""
        raise NotImplementedError

    def denoising(self, rng: np.random.Generator) -> dict[str, Tensor]:
        raise NotImplementedError

    def dev_error(self, network: nn.Module) -> float | None:
        """Wrist error plus finger error in hidden stretches of the dev recordings, in metres."""
        return float(gap_errors(self._model(network).fill, self._trials).sum()) if self._trials else None

    def preview(self, network: nn.Module) -> list[Clip]:
        """A recording with a stretch made anew, then as it was."""
        first = retimed(self.corpus.clip(self.items[0]), self.fps)
        for clip, hidden in self._trials or random_blocks([first], 10):
            filled = replace(clip, joints=self._model(network).fill(clip.joints, hidden), name=f"filled {clip.name}")
            return [filled, clip]
        return []

    @cached_property
    def _trials(self) -> list[Trial]:
        dev = [retimed(self.corpus.clip(item), self.fps) for item in self.dev_items]
        return [trial for frames in (10, 20) for trial in random_blocks(dev, frames)[:DEV_TRIALS]]

    def _model(self, network: nn.Module) -> Inbetweener:
        assert isinstance(network, TransitionNetwork)
        return Inbetweener(deepcopy(network).cpu(), self.header)
