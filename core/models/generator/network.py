"""The PIDiffSign network: a gloss encoder, and a decoder that denoises poses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from signstudio.core.body.vectors import Array
from signstudio.core.models.attention import Memory
from signstudio.core.models.features import FEATURES, Standardiser, attach_hands, detach_hands
from signstudio.core.models.generator.anatomy import (
    AlignmentHead,
    LearnedRefiner,
    bone_numbers,
    soft_clip,
    with_lengths,
)
from signstudio.core.models.generator.conditioning import FIRST_GLOSS, NO_GLOSS, ConditioningBatch
from signstudio.core.models.generator.config import GeneratorConfig
from signstudio.core.models.layers import Decoder, EncoderBlock, with_positions, zeroed

KEYFRAME_GAIN = 8.0  # lets the keyframes, which few samples touch, learn faster than the shared weights


class Condition(NamedTuple):
    """All that stays the same from one sampling step to the next."""

    embedding: Tensor | float
    valid: Tensor  # (batch, frames)
    encoded: Tensor  # the glosses
    gloss_valid: Tensor
    memory: list[Memory]


class GlossNetwork(nn.Module):
    bone_lengths: Tensor  # of the body that it signs with. A learned refiner's own lengths drift from any real body's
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
        if config.keyframes:
            self.keyframes = nn.Embedding(tokens * config.keyframes, width)
            nn.init.normal_(self.keyframes.weight, std=0.3 / KEYFRAME_GAIN)
        self.read_pose = nn.Linear(config.stride * (50 * 7 if config.bone_input else FEATURES), width)
        self.decoder = Decoder(config)
        self.write_pose = zeroed(nn.Linear(width, config.stride * FEATURES))
        if config.learned_positions:  # added to the sinusoids, so that together they start as those
            self.positions = nn.Parameter(torch.zeros(-(-config.window // config.stride), width))
        self.refiner = LearnedRefiner() if config.learned_refiner else None
        if config.alignment_head:
            self.align_glosses, self.align_poses = AlignmentHead(width), AlignmentHead(width)

    def poses(self, joints: Array) -> Array:
        """What is standardised."""
        return detach_hands(joints) if self.config.relative_hands else joints

    def to_features(self, joints: Array) -> Tensor:
        return self.standardiser(self.poses(joints))

    def to_joints(self, features: Tensor) -> Tensor:
        poses = self.standardiser.restore(features)
        return attach_hands(poses) if self.config.relative_hands else poses

    def condition(self, batch: ConditioningBatch) -> Condition:
        batch = ConditioningBatch(*(part.to(self.bone_lengths.device) for part in batch))
        encoded = with_positions(self.gloss_embedding(batch.glosses))
        for block in self.encoder:
            encoded = block(encoded, batch.gloss_valid)
        encoded = self.encoder_norm(encoded)
        embedding = self._frame_embedding(batch) if self.config.keyframes else 0.0
        memory = self.decoder.remember(encoded, batch.gloss_valid)
        return Condition(embedding, batch.valid, encoded, batch.gloss_valid, memory)

    def forward(self, noisy: Tensor, t: Tensor, condition: Condition) -> Tensor:
        """(batch, frames, 150) noisy features -> clean ones, unrefined."""
        return self.read_out(self.hidden(noisy, t, condition), condition.valid)

    def hidden(self, noisy: Tensor, t: Tensor, condition: Condition) -> Tensor:
        """(batch, tokens, width): the decoder's output."""
        config = self.config
        x = bone_numbers(noisy, self.to_joints(noisy)) if config.bone_input else noisy
        x = self.read_pose((x * condition.valid[..., None]).unflatten(1, (-1, config.stride)).flatten(2))
        x = x + condition.embedding
        if config.learned_positions:
            x = x + self.positions[: x.shape[1]]
        x = self.decoder(x, t, condition.valid[:, :: config.stride], condition.memory)
        return soft_clip(x, config.soft_clip) if config.soft_clip else x

    def read_out(self, hidden: Tensor, valid: Tensor) -> Tensor:
        clean = self.write_pose(hidden).reshape(*valid.shape, FEATURES)
        if self.config.stride > 1:
            clean = _blur(clean, valid)
        if self.config.head == "directions":
            clean = self.to_features(with_lengths(self.to_joints(clean), self.bone_lengths))
        return clean

    def _frame_embedding(self, batch: ConditioningBatch) -> Tensor:
        count, stride = self.config.keyframes, self.config.stride
        position = batch.phases * (count - 1)
        before = batch.tokens * count + position.long()
        frames = torch.lerp(self.keyframes(before), self.keyframes(before + 1), position.frac()[..., None])
        return KEYFRAME_GAIN * (frames * batch.valid[..., None]).unflatten(1, (-1, stride)).mean(dim=2)


def _blur(frames: Tensor, valid: Tensor) -> Tensor:
    """A 1-2-1 filter. Frames of one token agree better than frames of two, which would otherwise show as a shiver."""
    steps = frames.diff(dim=1) * valid[:, 1:, None]
    return frames + F.pad(steps, (0, 0, 1, 1)).diff(dim=1) / 4
