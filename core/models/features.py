"""What the networks see of a pose: the body as it stands, each hand relative to its wrist, all standardised."""

import numpy as np
import torch
from torch import nn

from signstudio.core.body.skeleton import SIDES

FEATURES = 150
SMALLEST_SPREAD = 0.02  # metres; keeps the noise of nearly still joints from being magnified


def detach_hands(joints: np.ndarray) -> np.ndarray:
    """Make each hand relative to its wrist."""
    return _shift_hands(joints, -1)


def attach_hands(poses: np.ndarray) -> np.ndarray:
    return _shift_hands(poses, 1)


def _shift_hands(joints: np.ndarray, sign: int) -> np.ndarray:
    shifted = joints.copy()
    for side in SIDES:
        shifted[..., side.hand, :] += sign * joints[..., [side.wrist], :]
    return shifted


class Standardiser(nn.Module):
    """Maps (..., 50, 3) poses with detached hands to (..., 150) features and back."""

    mean: torch.Tensor
    spread: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(50, 3))
        self.register_buffer("spread", torch.ones(50, 1))

    def fit(self, poses: np.ndarray) -> None:
        self.mean[:] = torch.from_numpy(poses.mean(axis=0, dtype=float))
        self.spread[:, 0] = torch.from_numpy(np.sqrt(poses.var(axis=0, dtype=float).mean(axis=-1))).clamp(
            SMALLEST_SPREAD
        )

    def forward(self, poses: np.ndarray) -> torch.Tensor:
        return ((torch.from_numpy(poses).float() - self.mean) / self.spread).flatten(-2)

    def restore(self, features: torch.Tensor) -> torch.Tensor:
        return features.unflatten(-1, (50, 3)) * self.spread + self.mean
