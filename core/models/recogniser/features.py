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
_TIPS = [4, 8, 12, 16, 20]
_PAIRS = list(combinations([0, *_TIPS], 2))
_FROM, _TO = ([pair[end] for pair in _PAIRS] for end in (0, 1))


def describe(points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """(batch, frames, 50, 2) -> the body, both hands as right hands (..., 2, HAND), and how far each is raised."""
    raised = torch.sigmoid(8 * (points[:, :, WRISTS, 1:] - RAISED + 0.1))
    hands = points[:, :, _HANDS]
    landmarks = torch.cat([points[:, :, WRISTS, None], hands[:, :, :, [4, 8, 12]]], dim=3)
    to_nose = landmarks - points[:, :, NOSE, None, None]
    between = landmarks[:, :, 0] - landmarks[:, :, 1]
    body = [
        points[:, :, ELBOWS + WRISTS],
        to_nose * raised[..., None],
        torch.exp(-3 * to_nose.norm(dim=-1)),
        between * raised.prod(dim=2)[..., None],
        2 * torch.exp(-3 * (landmarks[:, :, 0, :, None] - landmarks[:, :, 1, None, 2:]).norm(dim=-1)),
        8 * landmarks.diff(dim=1, prepend=landmarks[:, :1]) * raised[..., None],
        F.normalize(points[:, :, WRISTS] - points[:, :, ELBOWS], dim=-1, eps=0.2),
        raised,
    ]
    shape = (hands - hands[:, :, :, :1]) * points.new_tensor([[[3.0, 3.0]], [[-3.0, 3.0]]])
    bones = (shape - shape[:, :, :, HAND_PARENTS])[:, :, :, 1:]
    hand = [
        shape[:, :, :, 1:],
        F.normalize(bones, dim=-1, eps=0.1),
        2 * (shape[:, :, :, _FROM] - shape[:, :, :, _TO]).norm(dim=-1),
        3 * bones[:, :, :, [1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 14, 15, 17, 18, 19]].norm(dim=-1),
        shape[:, :, :, 5] - shape[:, :, :, 17],
    ]
    return torch.cat([part.flatten(2) for part in body], 2), torch.cat([part.flatten(3) for part in hand], 3), raised
