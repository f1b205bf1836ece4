"""Transformer parts."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, Self, cast

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor, nn
from torch.nn import functional as F

from signstudio.core.models.attention import Attention, Memory
from signstudio.core.support.config import Config


class TransformerConfig(Config):
    width: int = Field(256, ge=8, le=1024)
    heads: int = Field(4, ge=1, le=32)
    hidden: int = Field(768, ge=8, le=4096)  # of the feed-forward layers
    layers: int = Field(4, ge=1, le=24)
    time_width: int = Field(64, ge=8, le=1024, multiple_of=2)
    modulation: Literal["blocks", "input"] = "blocks"  # where AdaLN-Zero tells the decoder the timestep

    @model_validator(mode="after")
    def _heads_fit(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the heads")
        return self


def sinusoid(positions: Tensor, width: int) -> Tensor:
    """(...) -> (..., width)."""
    frequencies = torch.logspace(0, -4, width // 2).to(positions.device)  # MPS has no logspace
    angles = positions[..., None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


def with_positions(x: Tensor) -> Tensor:
    return x + sinusoid(torch.arange(x.shape[1], device=x.device), x.shape[2])


def zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def feed_forward(width: int, hidden: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, width))


class Block(nn.Module):
    """A part of a network whose products can be taken in bfloat16."""

    bfloat16_products = False

    def precision(self, x: Tensor) -> AbstractContextManager[object]:
        return torch.autocast(x.device.type, torch.bfloat16) if self.bfloat16_products else nullcontext()


class EncoderBlock(Block):
    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.attention, self.feed_forward = Attention(width, heads), feed_forward(width, hidden)
        self.before_attention, self.before_feed_forward = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, x: Tensor, valid: Tensor | None = None) -> Tensor:
        with self.precision(x):
            x = x + self.attention(self.before_attention(x), valid=valid)
            return x + self.feed_forward(self.before_feed_forward(x))


class TimeEmbedding(nn.Module):
    """The timestep as a vector: sinusoids, then two layers with Mish."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.Sequential(nn.Linear(width, width), nn.Mish(), nn.Linear(width, width))

    def forward(self, t: Tensor) -> Tensor:
        return self.layers(sinusoid(t, self.width))


class AdaLNZero(nn.Module):
    """Equation 4: LayerNorm(z) * (1 + scale(c)) + shift(c), where scale and shift start at zero."""

    def __init__(self, width: int, time_width: int) -> None:
        super().__init__()
        self.modulation = zeroed(nn.Linear(time_width, 2 * width))

    def forward(self, z: Tensor, time: Tensor) -> Tensor:
        scale, shift = self.modulation(time)[:, None].chunk(2, dim=-1)
        if len(time) == 1:  # as in sampling; one pass over z then does it all
            return F.layer_norm(z, z.shape[-1:], 1 + scale[0, 0].to(z.dtype), shift[0, 0].to(z.dtype))
        return torch.addcmul(shift, F.layer_norm(z, z.shape[-1:]), 1 + scale)


class TimelessNorm(nn.LayerNorm):
    """Stands in for AdaLN-Zero where the timestep is not told."""

    def forward(self, z: Tensor, time: Tensor | None = None) -> Tensor:
        return super().forward(z)


def _norm(config: TransformerConfig) -> nn.Module:
    return AdaLNZero(config.width, config.time_width) if config.modulation == "blocks" else TimelessNorm(config.width)


class DecoderBlock(Block):
    """Self-attention both ways in time, cross-attention, feed-forward. It starts as the identity."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.attention, self.cross_attention = (Attention(config.width, config.heads) for _ in range(2))
        self.feed_forward = feed_forward(config.width, config.hidden)
        self.norms = nn.ModuleList(_norm(config) for _ in range(3))
        for last in (self.attention.out, self.cross_attention.out, self.feed_forward[2]):
            assert isinstance(last, nn.Linear)
            zeroed(last)

    def remember(self, source: Tensor, valid: Tensor) -> Memory:
        with self.precision(source):
            return self.cross_attention.remember(source, valid)

    def forward(self, x: Tensor, time: Tensor, valid: Tensor | None, memory: Memory) -> Tensor:
        with self.precision(x):
            x = x + self.attention(self.norms[0](x, time), valid=valid)
            x = x + memory(self.norms[1](x, time))
            return x + self.feed_forward(self.norms[2](x, time))


class Decoder(nn.Module):
    """The denoiser of both models: tokens in, tokens out, told the timestep and attending to a memory."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.time = TimeEmbedding(config.time_width)
        self.blocks = nn.ModuleList(DecoderBlock(config) for _ in range(config.layers))
        self.norm = _norm(config)
        self.input_norm = AdaLNZero(config.width, config.time_width) if config.modulation == "input" else None

    def remember(self, source: Tensor, valid: Tensor) -> list[Memory]:
        return [cast(DecoderBlock, block).remember(source, valid) for block in self.blocks]

    def forward(self, x: Tensor, t: Tensor, valid: Tensor | None, memory: list[Memory]) -> Tensor:
        time, x = self.time(t), with_positions(x)
        if self.input_norm:
            x = self.input_norm(x, time)
        for block, remembered in zip(self.blocks, memory, strict=True):
            x = block(x, time, valid, remembered)
        return self.norm(x, time)


def padded(rows: Sequence[np.ndarray], length: int) -> Tensor:
    """Whole numbers become int64, which torch needs of labels and which is not numpy's default everywhere."""
    dtype = np.int64 if rows[0].dtype.kind == "i" else rows[0].dtype
    batch = np.zeros((len(rows), length, *rows[0].shape[1:]), dtype)
    for place, row in zip(batch, rows, strict=True):
        place[: len(row)] = row
    return torch.from_numpy(batch)
