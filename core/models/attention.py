"""Multi-head attention."""

from collections.abc import Callable
from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

Memory = Callable[[Tensor], Tensor]  # attends from (batch, tokens, width) to a source that stays the same


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key_value, self.out = (nn.Linear(width, size) for size in (width, 2 * width, width))

    def forward(self, x: Tensor, valid: Tensor | None = None) -> Tensor:
        """Attend to `x` itself, where (batch, length) `valid` is true."""
        return self._attend(x, *self._keys_and_values(x), valid)

    def remember(self, source: Tensor, valid: Tensor) -> Memory:
        """Attention to a fixed `source`, with all the work done that does not depend on who attends."""
        keys, values = self._keys_and_values(source)
        if self.heads * source.shape[1] >= source.shape[2]:
            return lambda x: self._attend(x, keys, values, valid)
        # A source as short as a row of glosses takes the query and output layers into its keys and values:
        # (x Wq + b) k = x (Wq k) + b k, and (p v) Wo = p (v Wo). Then no frame has to pass through those layers.
        keys, heads = keys * keys.shape[-1] ** -0.5, (self.heads, -1)
        bias = torch.einsum("bhlc,hc->bhl", keys, self.query.bias.unflatten(0, heads))
        bias = bias.masked_fill(~valid[:, None], -torch.inf).flatten(1)[..., None]
        keys = torch.einsum("bhlc,hcw->bhlw", keys, self.query.weight.unflatten(0, heads)).flatten(1, 2)
        values = torch.einsum("bhlc,whc->bhlw", values, self.out.weight.unflatten(1, heads)).flatten(1, 2)

        def attend(x: Tensor) -> Tensor:
            shares = torch.baddbmm(bias, keys, x.mT).unflatten(1, heads).softmax(dim=2)
            return torch.baddbmm(self.out.bias, shares.flatten(1, 2).mT, values)

        return attend

    def _keys_and_values(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Each is (batch, heads, length, width / heads)."""
        keys, values = self.key_value(x).unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return keys, values

    def _attend(self, x: Tensor, keys: Tensor, values: Tensor, valid: Tensor | None) -> Tensor:
        queries = self.query(x).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        mask = None if valid is None else valid[:, None, None]
        # On a processor, the fused kernel's gradient in bfloat16 takes three times as long as the plain one's.
        plain = queries.requires_grad and queries.dtype == torch.bfloat16 and queries.is_cpu
        with sdpa_kernel(SDPBackend.MATH) if plain else nullcontext():
            attended = F.scaled_dot_product_attention(queries, keys, values, mask)
        return self.out(attended.transpose(1, 2).flatten(2))
