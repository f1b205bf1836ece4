"""A temporal convolution that labels every few frames, and a decoder that writes text from the same states."""

from contextlib import nullcontext

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from signstudio.core.clip.clip import MAX_FPS, MIN_FPS
from signstudio.core.models.layers import Block, feed_forward, with_positions
from signstudio.core.models.recogniser.features import BODY, HAND, describe
from signstudio.core.support.config import Config

BLANK = 0  # the label between signs; the vocabulary follows
END = 0  # the word that starts and ends a text; the other words follow


class RecogniserConfig(Config):
    width: int = Field(160, ge=8, le=1024, multiple_of=8)
    layers: int = Field(4, ge=1, le=24)
    kernel: int = Field(9, ge=1, le=63)  # tokens that one layer sees
    stride: int = Field(4, ge=2, le=8, multiple_of=2)  # frames in one token
    text_layers: int = Field(2, ge=1, le=12)
    dropout: float = Field(0.25, ge=0, lt=1)
    fps: float = Field(25.0, ge=MIN_FPS, le=MAX_FPS)
    sign_cost: float | None = Field(None, ge=0)  # log-odds that one more sign must gain; by default, training sets it
    words: tuple[str, ...] = ()  # set by training, if the corpus has text


class ConvolutionBlock(nn.Module):
    def __init__(self, config: RecogniserConfig) -> None:
        super().__init__()
        width = config.width
        self.mix = nn.Conv1d(width, width, config.kernel | 1, padding="same", groups=width)
        self.rest = nn.Sequential(nn.LayerNorm(width), feed_forward(width, 2 * width), nn.Dropout(config.dropout))

    def forward(self, x: Tensor, valid: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False) if x.is_cpu else nullcontext():  # it is slower in bfloat16
            mixed = self.mix((x * valid[..., None]).mT).mT
        return x + self.rest(mixed)


class RecogniserNetwork(Block):
    def __init__(self, config: RecogniserConfig, glosses: int) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.read_body = nn.Sequential(nn.Linear(BODY, width), nn.GELU())
        self.read_hand = nn.Sequential(nn.Linear(HAND, width), nn.GELU(), nn.Linear(width, width // 2), nn.GELU())
        self.read_token = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(config.stride * width, width))
        self.blocks = nn.ModuleList(ConvolutionBlock(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(width)
        self.label = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(width, 1 + glosses))
        if config.words:
            layer = nn.TransformerDecoderLayer(width, 4, 2 * width, config.dropout, batch_first=True, norm_first=True)
            self.decoder = nn.TransformerDecoder(layer, config.text_layers, nn.LayerNorm(width))
            self.read_word = nn.Embedding(1 + len(config.words), width)
            self.write_word = nn.Linear(width, 1 + len(config.words))

    def forward(self, points: Tensor, valid: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, frames, 50, 2), padded to whole tokens -> each token's state, and which tokens are real."""
        stride = self.config.stride
        body, hands, raised = describe(points[:, ::2])
        with self.precision(points):
            x = torch.cat([self.read_body(body), (self.read_hand(hands) * raised).flatten(2)], dim=2)
            x = self.read_token((x * valid[:, ::2, None]).unflatten(1, (-1, stride // 2)).flatten(2)).float()
            valid = valid[:, ::stride]
            for block in self.blocks:
                x = block(x, valid)
        return self.norm(x), valid

    def labels(self, states: Tensor) -> Tensor:
        """Log-probabilities."""
        return F.log_softmax(self.label(states), dim=-1)

    def next_words(self, words: Tensor, states: Tensor, valid: Tensor) -> Tensor:
        """For each place in (batch, length) `words`, the logits of the word that follows."""
        causal = nn.Transformer.generate_square_subsequent_mask(words.shape[1], words.device)
        x = self.decoder(
            with_positions(self.read_word(words)), with_positions(states), causal, memory_key_padding_mask=~valid
        )
        return self.write_word(x)
