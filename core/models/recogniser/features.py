"""What the recogniser sees: the camera plane only, since most depth is estimated. Units are shoulder widths."""

from itertools import combinations

import torch
from torch import Tensor
from torch.nn import functional as F

from signstudio.core.body.skeleton import ELBOWS, HAND_PARENTS, NOSE, SIDES, WRISTS
from signstudio.core.clip.rest import RAISED

HAND = 112  # numbers for one hand's shape
BODY = 70
_HANDS = [list(range(side.root, side.root + 21)) for side in SIDES]
_TIPS, _KNUCKLES = [4, 8, 12, 16, 20], [1, 5, 9, 13, 17]  # within a hand, from the thumb to the little finger
_PHALANGES = [joint for joint in range(1, 21) if joint not in _KNUCKLES]  # the joints at which they end
_FROM, _TO = map(list, zip(*combinations([0, *_TIPS], 2), strict=True))
_AS_RIGHT_HANDS = [[[3.0, 3.0]], [[-3.0, 3.0]]]  # and enlarged


def describe(points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """(batch, frames, 50, 2) -> the body, both hands as right hands (..., 2, HAND), and how far each is raised.

    The factors bring each feature to about 1.
    """
    raised = torch.sigmoid(8 * (points[:, :, WRISTS, 1:] - RAISED + 0.1))
    hands = points[:, :, _HANDS]
    return _place_and_movement(points, hands, raised), _handshapes(hands), raised


def _place_and_movement(points: Tensor, hands: Tensor, raised: Tensor) -> Tensor:
    marks = torch.cat([points[:, :, WRISTS, None], hands[:, :, :, _TIPS[:3]]], dim=3)  # each wrist and three tips
    right, left = marks.unbind(2)
    from_nose = marks - points[:, :, NOSE, None, None]
    near_face = torch.exp(-3 * from_nose.norm(dim=-1))
    between_hands = (right - left) * raised.prod(dim=2)[..., None]
    near_left_fingers = 2 * torch.exp(-3 * (right[:, :, :, None] - left[:, :, None, 2:]).norm(dim=-1))
    velocity = 8 * marks.diff(dim=1, prepend=marks[:, :1])
    forearms = F.normalize(points[:, :, WRISTS] - points[:, :, ELBOWS], dim=-1, eps=0.2)
    parts = [
        points[:, :, ELBOWS + WRISTS],
        from_nose * raised[..., None],
        near_face,
        between_hands,
        near_left_fingers,
        velocity * raised[..., None],
        forearms,
        raised,
    ]
    return torch.cat([part.flatten(2) for part in parts], dim=2)


def _handshapes(hands: Tensor) -> Tensor:
    shape = (hands - hands[..., :1, :]) * hands.new_tensor(_AS_RIGHT_HANDS)
    bones = shape - shape[..., HAND_PARENTS, :]
    directions = F.normalize(bones[..., 1:, :], dim=-1, eps=0.1)
    between_tips = 2 * (shape[..., _FROM, :] - shape[..., _TO, :]).norm(dim=-1)
    foreshortening = 3 * bones[..., _PHALANGES, :].norm(dim=-1)
    across_palm = shape[..., _KNUCKLES[1], :] - shape[..., _KNUCKLES[-1], :]
    parts = [shape[..., 1:, :], directions, between_tips, foreshortening, across_palm]
    return torch.cat([part.flatten(3) for part in parts], dim=3)
