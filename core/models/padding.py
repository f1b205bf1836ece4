"""First guesses for hidden frames. All work on (batch, frames, features), with (batch, frames) `hidden`."""

from typing import Literal, get_args

import torch
from torch import Tensor

Padding = Literal["linear", "harmonic", "front", "back", "none"]
PADDINGS = get_args(Padding)


class Gaps:
    """For every frame, the nearest shown frames before and after it. The first and last frames must be shown."""

    def __init__(self, hidden: Tensor) -> None:
        frames = torch.arange(hidden.shape[1])
        self.hidden = hidden[..., None]
        self.before = torch.where(hidden, 0, frames).cummax(dim=1).values
        self.after = torch.where(hidden, len(frames) - 1, frames).flip(1).cummin(dim=1).values.flip(1)
        self.since, self.until = (frames - self.before)[..., None].float(), (self.after - frames)[..., None].float()
        self.span = (self.since + self.until).clamp(min=1)

    def pad(self, x: Tensor, padding: Padding = "linear") -> Tensor:
        start, end = _at(x, self.before), _at(x, self.after)
        match padding:
            case "linear":
                guess = torch.lerp(start, end, self.since / self.span)
            case "harmonic":  # Sign-D2C's equation 10: p_s + (p_e - p_s) / (e - s + 1) * (1 + 1/2 + ... + 1/(i + 1))
                harmonic = torch.digamma(self.since + 2) - torch.digamma(torch.ones(1))
                guess = torch.lerp(start, end, harmonic / (self.span + 1))
            case "front":
                guess = start
            case "back":
                guess = end
            case "none":
                guess = torch.zeros_like(x)
        return torch.where(self.hidden, guess, x)

    def momentum(self, linear: Tensor, fading: Tensor | float) -> Tensor:
        """What to add to linear padding so that it leaves and arrives at the speed of the shown frames.

        The speeds fade over `fading` frames. If they never do, the sum is the cubic Hermite spline.
        """
        velocity = linear.diff(dim=1, prepend=linear[:, :1], append=linear[:, -1:])  # [k] leads into frame k
        slope = velocity[:, :-1]
        leaving, arriving = _at(velocity, self.before) - slope, _at(velocity, self.after + 1) - slope
        return (
            leaving * self.since * (self.until / self.span) ** 2 * torch.exp(-self.since / fading)
            - arriving * self.until * (self.since / self.span) ** 2 * torch.exp(-self.until / fading)
        ) * self.hidden


def _at(x: Tensor, frames: Tensor) -> Tensor:
    return x[torch.arange(len(x))[:, None], frames]
