"""The parts of PIDiffSign that know about bodies and alignment. Joints are (..., 50, 3), in metres."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from signstudio.core.body.limits import load_limits
from signstudio.core.body.paper import refine_paper
from signstudio.core.body.skeleton import ANCESTRY, JOINTS, NECK, PARENTS
from signstudio.core.body.vectors import constant

EPSILON = 1e-8
SHORTEST_LENGTH = 1e-4  # metres; softplus never reaches 0
FIRST_GATE = 0.5


def bone_numbers(features: Tensor, joints: Tensor) -> Tensor:
    """Equation 3: (..., 350) of each bone's child, length and direction. The neck counts as a bone of no length."""
    towards_parent = joints[..., PARENTS, :] - joints
    length = torch.linalg.vector_norm(towards_parent, dim=-1, keepdim=True)
    return torch.cat(
        [features.unflatten(-1, (JOINTS, 3)), length, towards_parent / (length + EPSILON)], dim=-1
    ).flatten(-2)


def soft_clip(x: Tensor, bound: float) -> Tensor:
    return bound * torch.tanh(x / bound)


def with_lengths(joints: Tensor, lengths: Tensor) -> Tensor:
    """The body whose bones point as these do, at `lengths`."""
    bones = F.normalize(joints - joints[..., PARENTS, :], dim=-1, eps=SHORTEST_LENGTH) * lengths[:, None]
    return joints[..., [NECK], :] + constant(ANCESTRY, bones) @ bones


class LearnedRefiner(nn.Module):
    """Equations 5 and 6, with reference lengths softplus(r) and gates clamped to [0, 1]."""

    def __init__(self) -> None:
        super().__init__()
        self.raw_lengths, self.raw_gates = nn.Parameter(torch.zeros(JOINTS)), nn.Parameter(torch.full((2,), FIRST_GATE))

    def start_from(self, lengths: Tensor) -> None:
        self.raw_lengths.data[:] = lengths.clamp(SHORTEST_LENGTH).expm1().log()

    def lengths(self) -> Tensor:
        return F.softplus(self.raw_lengths)

    def gates(self) -> Tensor:
        """For length, and for angle."""
        return self.raw_gates.clamp(0, 1)

    def forward(self, joints: Tensor) -> Tensor:
        return refine_paper(joints, self.lengths(), load_limits("paper"), *self.gates())


class AlignmentHead(nn.Module):
    """Equation 13: a sequence's mean, through two layers, onto the unit sphere."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, x: Tensor, valid: Tensor) -> Tensor:
        pooled = (x * valid[..., None]).sum(dim=1) / valid.sum(dim=1, keepdim=True)
        return F.normalize(self.layers(pooled), dim=-1)
