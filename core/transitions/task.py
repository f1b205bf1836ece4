"""What training either transitions network shares: first the pose coders, then, with those frozen, the denoiser."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.clip import Clip
from signstudio.core.config import Config
from signstudio.core.corpus.store import Corpus
from signstudio.core.editing import retimed
from signstudio.core.errors import InputError
from signstudio.core.metrics.gaps import gap_errors, random_blocks
from signstudio.core.models.header import Header
from signstudio.core.training.takes import typical_source
from signstudio.core.training.task import Preset
from signstudio.core.transitions.gap import TransitionConfig, TransitionNetwork
from signstudio.core.transitions.inbetweener import Inbetweener

DEV_TRIALS = 200  # for each gap length


class TransitionObjective(Config):
    pretraining: float = Field(0.25, gt=0, lt=1)  # share of the steps


class TransitionTask:
    network: TransitionNetwork

    def __init__(
        self, corpus: Corpus, preset: Preset, config: TransitionConfig, objective: TransitionObjective
    ) -> None:
        self.preset, splits = preset, preset.training.splits
        self.stages = (objective.pretraining, 1 - objective.pretraining)
        self.clips: list[Clip] = [retimed(clip, config.fps) for clip in corpus.clips(*splits)]
        if not self.clips:
            raise InputError(f"{corpus.path}: it has no training clips")
        self.header = Header(
            kind="transitions",
            config=config.model_dump(),
            source=typical_source(self.clips),
            trained_on=tuple(item.id for item in corpus.select(*splits)),
        )
        dev = [] if "dev" in splits else [retimed(clip, config.fps) for clip in corpus.clips("dev")]
        self.dev = [trial for frames in (10, 20) for trial in random_blocks(dev, frames)[:DEV_TRIALS]]
        torch.manual_seed(preset.training.seed)

    def losses(self, stage: int, rng: np.random.Generator) -> dict[str, Tensor]:
        for coder in (self.network.pose_encoder, self.network.pose_decoder):
            coder.requires_grad_(stage == 0)
        if stage:
            return self.denoising(rng)
        error, latent = self.reconstruction(rng)
        # The second term holds the latent at the size that the noise schedule expects.
        return {"reconstruction": error, "latent_size": 0.1 * (latent.square().mean() - 1).square()}

    def reconstruction(self, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Equation 11 for one batch, and its latents."""
        raise NotImplementedError

    def denoising(self, rng: np.random.Generator) -> dict[str, Tensor]:
        raise NotImplementedError

    def dev_error(self, network: nn.Module) -> float | None:
        """Wrist error plus finger error in hidden stretches of the dev recordings, in metres."""
        assert isinstance(network, TransitionNetwork)
        return float(gap_errors(Inbetweener(network, self.header).fill, self.dev).sum()) if self.dev else None
