"""First guesses at hidden frames."""

from typing import Literal, get_args

import torch
from torch import Tensor

Padding = Literal["linear", "harmonic", "front", "back", "none"]
PADDINGS = get_args(Padding)


def pad(start: Tensor, end: Tensor, since: Tensor, span: Tensor, padding: Padding) -> Tensor:
    """The guess `since` frames after the pose `start`, where the pose `end` comes `span` frames after it."""
    match padding:
        case "linear":
            share = since / span
        case "harmonic":  # Sign-D2C's equation 10: p_s + (p_e - p_s) / (e - s + 1) * (1 + 1/2 + ... + 1/(i + 1))
            share = (torch.digamma(since + 2) - torch.digamma(torch.ones(1))) / (span + 1)
        case "front" | "back":
            share = torch.full_like(since, padding == "back")
        case "none":
            return 0 * (start + since)
    return start + share * (end - start)


def pad_hidden(x: Tensor, hidden: Tensor, padding: Padding) -> Tensor:
    """Replace the (batch, frames) `hidden` of (batch, frames, features) `x`. Each needs a shown frame on both sides."""
    rows, frames = torch.arange(len(x), device=x.device)[:, None], torch.arange(x.shape[1], device=x.device)
    before = torch.where(hidden, 0, frames).cummax(dim=1).values
    after = torch.where(hidden, len(frames) - 1, frames).flip(1).cummin(dim=1).values.flip(1)
    since, span = (frames - before)[..., None].float(), (after - before)[..., None].clamp(min=1).float()
    return torch.where(hidden[..., None], pad(x[rows, before], x[rows, after], since, span, padding), x)


def momentum(leaving: Tensor, arriving: Tensor, since: Tensor, span: Tensor, fading: Tensor | float) -> Tensor:
    """What to add to a straight path so that it leaves and arrives at these extra velocities.

    They fade over `fading` frames. If they never do, the sum is the cubic Hermite spline.
    """
    until = span - since
    out = since * (until / span) ** 2 * torch.exp(-since / fading)
    return leaving * out - arriving * (until * (since / span) ** 2 * torch.exp(-until / fading))
