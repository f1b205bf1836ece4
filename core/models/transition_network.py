"""The Sign-D2C network: a pose encoder and decoder, and a denoiser between them that attends to the shown frames."""

import math
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from signstudio.core.body.forearms import hands_to_forearms
from signstudio.core.clip import MAX_FPS, MIN_FPS
from signstudio.core.diffusion.schedule import TIMESTEPS, Schedule
from signstudio.core.models.features import FEATURES, Standardiser
from signstudio.core.models.layers import Decoder, EncoderBlock, Memory, TransformerConfig, with_positions, zeroed
from signstudio.core.models.padding import Gaps, Padding

ARM_FADING, HAND_FADING = 20.0, 5.0  # frames over which a joint forgets its speed
VELOCITY_GAIN = 4.0  # brings steps between frames to about the size of standardised poses
CORRECTION_GAIN = 2.0
EASE_IN = 4.0  # frames from a seam over which a correction grows to its full size


class TransitionConfig(TransformerConfig):
    encoder_layers: int = Field(0, ge=0, le=24)
    decoder_layers: int = Field(0, ge=0, le=24)
    # On: the latent holds a correction to the padding, and each frame is told its padding, speed and spline.
    # Off, as in the paper: the latent holds the pose, and the padding is only where sampling starts.
    corrective: bool = True
    schedule: Schedule = Schedule()
    fps: float = Field(25.0, ge=MIN_FPS, le=MAX_FPS)
    context: int = Field(12, ge=1, le=200)  # shown frames on each side of a gap
    start: int = Field(TIMESTEPS, ge=1, le=TIMESTEPS)  # the timestep to which the padding is noised
    steps: int = Field(1, ge=1, le=TIMESTEPS)


class Condition(NamedTuple):
    """All that stays the same from one sampling step to the next. Hidden features are `base + scale * decoded`."""

    base: Tensor
    scale: Tensor
    padded: Tensor
    embedding: Tensor
    valid: Tensor
    memory: list[Memory]
    shown: Tensor


class Coder(nn.Module):
    """Self-attention between two linear maps; one linear map if there are no layers."""

    def __init__(self, config: TransitionConfig, layers: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.read = nn.Linear(inputs, config.width) if layers else nn.Identity()
        self.blocks = nn.ModuleList(EncoderBlock(config.width, config.heads, config.hidden) for _ in range(layers))
        self.write = nn.Linear(config.width if layers else inputs, outputs)

    def forward(self, x: Tensor, valid: Tensor) -> Tensor:
        x = with_positions(self.read(x)) if self.blocks else x
        for block in self.blocks:
            x = block(x, valid)
        return self.write(x)


class TransitionNetwork(nn.Module):
    def __init__(self, config: TransitionConfig) -> None:
        super().__init__()
        self.config = config
        width, token = config.width, config.stride * FEATURES
        self.standardiser = Standardiser()
        self.pose_encoder = Coder(config, config.encoder_layers, token, width)
        self.pose_decoder = Coder(config, config.decoder_layers, width, token)
        self.read_latent, self.write_latent = nn.Linear(width, width), zeroed(nn.Linear(width, width))
        self.read_frames = nn.Linear(config.stride * (3 * FEATURES + 4 if config.corrective else 4), width)
        self.denoiser = Decoder(config)
        self.fading = torch.where(torch.arange(FEATURES) < 24, ARM_FADING, HAND_FADING)

    def to_features(self, poses: np.ndarray) -> Tensor:
        """From (batch, frames, 50, 3) poses with detached hands."""
        return self.standardiser(hands_to_forearms(poses))

    def to_poses(self, features: Tensor) -> Tensor:
        return hands_to_forearms(self.standardiser.restore(features), back=True)

    def condition(self, x: Tensor, hidden: Tensor, valid: Tensor, padding: Padding = "linear") -> Condition:
        """From (batch, frames, 150) features, of which the `hidden` frames are never read."""
        gaps = Gaps(hidden)
        padded, tokens_valid = gaps.pad(x, padding), valid[:, :: self.config.stride]
        place = [gaps.hidden.float(), gaps.since / 10, gaps.until / 10, gaps.since / gaps.span]
        if self.config.corrective:
            linear = padded if padding == "linear" else gaps.pad(x)
            base = padded + gaps.momentum(linear, self.fading)
            nearest = torch.minimum(gaps.since, gaps.until)
            scale = torch.sin((nearest / EASE_IN).clamp(max=1) * math.pi / 2) ** 2 / CORRECTION_GAIN
            velocity = VELOCITY_GAIN * base.diff(dim=1, prepend=base[:, :1])
            frames = torch.cat([base, velocity, gaps.momentum(linear, math.inf), *place], dim=-1)
            embedding = seen = self.read_frames(self._tokens(frames))
        else:
            base, scale = torch.zeros_like(x), torch.ones_like(gaps.span)
            embedding, seen = (
                self.read_frames(self._tokens(torch.cat(place, dim=-1))),
                self.encode(padded, tokens_valid),
            )
        shown = self._tokens((valid & ~hidden)[..., None]).any(dim=-1)
        return Condition(
            base, scale, padded, embedding, tokens_valid, self.denoiser.remember(with_positions(seen)), shown
        )

    def content(self, x: Tensor, condition: Condition) -> Tensor:
        """What the latent has to hold for the features `x`."""
        return (x - condition.base) * (condition.scale > 0) / condition.scale.clamp(min=0.2)

    def encode(self, content: Tensor, valid: Tensor) -> Tensor:
        return self.pose_encoder(self._tokens(content), valid)

    def decode(self, latent: Tensor, valid: Tensor) -> Tensor:
        return self.pose_decoder(latent, valid).reshape(len(latent), -1, FEATURES)

    def features(self, latent: Tensor, condition: Condition) -> Tensor:
        return condition.base + condition.scale * self.decode(latent, condition.valid)

    def forward(self, noisy: Tensor, t: Tensor, condition: Condition) -> Tensor:
        """A noisy latent -> the clean one."""
        signal, _ = self.config.schedule.levels(t)
        x = (
            self.read_latent(noisy * (signal > 1e-6)) + condition.embedding
        )  # pure noise says nothing, so it is left out
        return self.write_latent(self.denoiser(x, t, condition.valid, condition.memory, condition.shown))

    def _tokens(self, frames: Tensor) -> Tensor:
        return frames.unflatten(1, (-1, self.config.stride)).flatten(2)
