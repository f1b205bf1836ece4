"""PIDiffSign's equations 8 to 14. Joints are (batch, frames, 50, 3), and padding never counts.

`trust` is (batch, frames, 50): 1 for an observed joint, less for one that was filled in, and 0 for padding.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from signstudio.core.body.angles import limbs
from signstudio.core.body.limits import load_limits
from signstudio.core.body.skeleton import JOINTS, NECK, PARENTS, SIDES
from signstudio.core.body.triplets import ENDS
from signstudio.core.body.vectors import angle_between, constant, cross, dot, norm, to_columns, unit
from signstudio.core.training.losses import weighted_mean

TEMPERATURE = 0.07
IN_LINE = 0.01  # sine of an angle below which two bones have no axis to bend about
BONES = [joint for joint in range(JOINTS) if joint != NECK]
FINGERS = [side.root + joint for side in SIDES for joint in range(1, 21)]
_ROOT_OF_FINGER = [side.root for side in SIDES for _ in range(20)]


def anthropometric(joints: Tensor, truth: Tensor, trust: Tensor) -> Tensor:
    """8: the squared error of bone lengths."""
    made, true = (norm((x - x[:, :, PARENTS]).movedim(-1, 0)) for x in (joints, truth))
    return weighted_mean((made - true).square()[..., BONES], trust[..., BONES])


def angular(joints: Tensor, truth: Tensor, trust: Tensor) -> dict[str, Tensor]:
    """9, in its three parts, in radians."""
    (angle, axis), (true_angle, true_axis) = _bends(joints), _bends(truth)
    low, high = constant(load_limits("paper").degrees[..., None], angle).deg2rad()
    valid, seen = (trust[..., ENDS] > 0).flatten(0, 1).T, trust[..., ENDS].flatten(0, 1).T
    return {
        "range": weighted_mean(F.relu(low - angle) + F.relu(angle - high), valid),
        "tracking": weighted_mean(F.huber_loss(angle, true_angle, reduction="none"), seen),
        "orientation": weighted_mean(1 - dot(axis, true_axis), seen * (norm(true_axis) > 0.5)),
    }


def kinematic(joints: Tensor, truth: Tensor, trust: Tensor) -> Tensor:
    """10: the squared acceleration of the whole pose."""
    return weighted_mean(joints.diff(2, dim=1).square().sum(dim=(2, 3)), trust[:, 2:, NECK] > 0)


def finger(joints: Tensor, truth: Tensor, trust: Tensor) -> Tensor:
    """11: the squared error of both hands' fingers, relative to their roots."""
    error = joints - truth
    shape_error = (error[:, :, FINGERS] - error[:, :, _ROOT_OF_FINGER]).square().sum(dim=3)
    return len(FINGERS) * weighted_mean(shape_error, trust[..., FINGERS])


def finger_motion(joints: Tensor, truth: Tensor, trust: Tensor) -> Tensor:
    """12: the squared error of the fingers' velocity."""
    velocity_error = (joints - truth)[:, :, FINGERS].diff(dim=1).square().sum(dim=3)
    return len(FINGERS) * weighted_mean(velocity_error, torch.minimum(trust[:, 1:], trust[:, :-1])[..., FINGERS])


def alignment(glosses: Tensor, poses: Tensor) -> Tensor:
    """14: symmetric InfoNCE between (batch, width) unit vectors. It is 0 for a batch of one, or if it is not finite."""
    logits, own = glosses @ poses.T / TEMPERATURE, torch.arange(len(glosses), device=glosses.device)
    return ((F.cross_entropy(logits, own) + F.cross_entropy(logits.T, own)) / 2).nan_to_num(0, 0, 0)


def _bends(joints: Tensor) -> tuple[Tensor, Tensor]:
    base, end = limbs(to_columns(joints))
    return angle_between(base, end), unit(cross(base, end), shortest=IN_LINE)
