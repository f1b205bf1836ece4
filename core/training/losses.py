"""Loss terms on (batch, frames, 150) features, each weighted coordinate by coordinate."""

import torch
from torch import Tensor

from signstudio.core.body.skeleton import ELBOWS, JOINTS, WRISTS
from signstudio.core.training import distributed


def weighted_mean(errors: Tensor, weights: Tensor) -> Tensor:
    """In several processes, this one's part: their average is the mean over the whole batch."""
    return (errors * weights).sum() / (distributed.average(weights.sum(dtype=errors.dtype)) + 1e-8)


def differences(error: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """The error's change from frame to frame, trusted as far as both frames are."""
    return error.diff(dim=1), torch.minimum(weights[:, 1:], weights[:, :-1])


def emphasis(arms: float) -> Tensor:
    """(150,) weights that keep the four arm joints from being outvoted by the forty-two of the hands."""
    joints = torch.ones(JOINTS)
    joints[ELBOWS + WRISTS] = arms
    return joints.repeat_interleave(3)
