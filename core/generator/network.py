"""The PIDiffSign network: a gloss encoder, and a decoder that denoises poses."""

from typing import NamedTuple, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn
from torch.nn import functional as F

from signstudio.core.clip import MAX_FPS, MIN_FPS
from signstudio.core.diffusion.schedule import TIMESTEPS, Schedule
from signstudio.core.generator.score import FIRST_GLOSS, NO_GLOSS, ScoreBatch
from signstudio.core.models.features import FEATURES, Standardiser
from signstudio.core.models.layers import Decoder, EncoderBlock, Memory, TransformerConfig, with_positions, zeroed

KEYFRAME_GAIN = 8.0  # lets the keyframes, which few samples touch, learn faster than the shared weights


class GeneratorConfig(TransformerConfig):
    stride: int = Field(2, ge=1, le=8)  # frames in one token
    encoder_layers: int = Field(1, ge=0, le=24)
    keyframes: int = Field(10, ge=2, le=64)  # embeddings along each gloss, between which a frame's is interpolated
    schedule: Schedule = Schedule()

    fps: float = Field(25.0, ge=MIN_FPS, le=MAX_FPS)
    rise: int = Field(12, ge=2, le=100)  # frames from rest to the first sign
    gap: int = Field(8, ge=1, le=100)
    fall: int = Field(14, ge=2, le=100)
    window: int = Field(128, ge=32, le=2048)  # the most frames that the network sees at once
    overlap: int = Field(40, ge=0)

    omega: float = Field(2.0, ge=0)
    steps: int = Field(4, ge=1, le=TIMESTEPS)

    @model_validator(mode="after")
    def _windows_advance(self) -> Self:
        if 2 * self.overlap > self.window:
            raise ValueError("overlap may be half of window at most")
        return self


class Condition(NamedTuple):
    """All that stays the same from one sampling step to the next."""

    embedding: Tensor
    valid: Tensor  # (batch, frames)
    memory: list[Memory]
    memory_valid: Tensor


class GlossNetwork(nn.Module):
    bone_lengths: Tensor  # of the body that it signs with
    log_frames: Tensor  # (tokens, 2): each sign's length is log-normal, with this mean and deviation

    def __init__(self, config: GeneratorConfig, glosses: int) -> None:
        super().__init__()
        self.config = config
        tokens, width = FIRST_GLOSS + glosses, config.width
        self.standardiser = Standardiser()
        self.register_buffer("bone_lengths", torch.zeros(50))
        self.register_buffer("log_frames", torch.zeros(tokens, 2))

        self.gloss_embedding = nn.Embedding(tokens, width, padding_idx=NO_GLOSS)
        self.encoder = nn.ModuleList(
            EncoderBlock(width, config.heads, config.hidden) for _ in range(config.encoder_layers)
        )
        self.encoder_norm = nn.LayerNorm(width)
        self.keyframes = nn.Embedding(tokens * config.keyframes, width)
        nn.init.normal_(self.keyframes.weight, std=0.3 / KEYFRAME_GAIN)
        self.read_pose = nn.Linear(config.stride * FEATURES, width)
        self.decoder = Decoder(config)
        self.write_pose = zeroed(nn.Linear(width, config.stride * FEATURES))

    def condition(self, batch: ScoreBatch) -> Condition:
        gloss_valid = batch.glosses != NO_GLOSS
        gloss_valid[:, 0] = True  # with no glosses there is still one token to attend to
        encoded = with_positions(self.gloss_embedding(batch.glosses))
        for block in self.encoder:
            encoded = block(encoded, gloss_valid)

        count, stride = self.config.keyframes, self.config.stride
        position = batch.phases * (count - 1)
        before = batch.tokens * count + position.long()
        frames = torch.lerp(self.keyframes(before), self.keyframes(before + 1), position.frac()[..., None])
        embedding = KEYFRAME_GAIN * (frames * batch.valid[..., None]).unflatten(1, (-1, stride)).mean(dim=2)
        memory = self.decoder.remember(self.encoder_norm(encoded))
        return Condition(embedding, batch.valid, memory, gloss_valid)

    def forward(self, noisy: Tensor, t: Tensor, condition: Condition) -> Tensor:
        """(batch, frames, 150) noisy features -> clean ones."""
        stride = self.config.stride
        x = self.read_pose(noisy.unflatten(1, (-1, stride)).flatten(2)) + condition.embedding
        x = self.decoder(x, t, condition.valid[:, ::stride], condition.memory, condition.memory_valid)
        clean = self.write_pose(x).reshape(noisy.shape)
        return _blur(clean, condition.valid) if stride > 1 else clean


def _blur(frames: Tensor, valid: Tensor) -> Tensor:
    """A 1-2-1 filter. Frames of one token agree better than frames of two, which would otherwise show as a shiver."""
    steps = frames.diff(dim=1) * valid[:, 1:, None]
    return frames + F.pad(steps, (0, 0, 1, 1)).diff(dim=1) / 4
