"""The exact refiner: rebuilds the body from neck to fingertip, keeping each hand's place and shape.

It works on bone directions, so lengths hold by construction, and sets each angle once its parent is final.
"""

import numpy as np
from array_api_compat import array_namespace

from signstudio.core.body import skeleton
from signstudio.core.body.angles import hinge_axes
from signstudio.core.body.limiter import Limiter
from signstudio.core.body.limits import Limits
from signstudio.core.body.skeleton import ELBOWS, KNUCKLES, NECK, NOSE, PARENTS, ROOTS, SHOULDERS, WRISTS
from signstudio.core.body.triplets import of_kind
from signstudio.core.body.vectors import (
    TINY,
    Array,
    constant,
    from_columns,
    norm,
    rotate,
    to_columns,
    turning_axis,
    unit,
)

Arm = tuple[Array, Array]  # of the upper arms and of the forearms
CATCHING_UP = 3  # passes for a wrist that is far from its place

_REST_DIRECTIONS = unit(to_columns(skeleton.REST_POSE - skeleton.REST_POSE[PARENTS]).astype(float))
_REST_DIRECTIONS[1, [NECK, *ROOTS]] = -1


def _angles(*kinds: str) -> np.ndarray:
    return np.array(of_kind(*kinds))


_NECK, _SHOULDER_LINE, _SHOULDER = _angles("neck"), _angles("shoulder_line"), _angles("shoulder")
_ELBOW, _WRIST, _SPREADS = _angles("elbow"), _angles("wrist"), _angles("thumb_spread", "palm_spread")
_FINGER_LEVELS = [
    _angles("thumb_cmc", "finger_mcp"),
    _angles("thumb_mcp", "finger_pip"),
    _angles("thumb_ip", "finger_dip"),
]
# Places among the ten fingers.
_NOT_THUMBS, _THUMBS_AND_LITTLES, _INDEXES, _MIDDLES = [1, 2, 3, 4, 6, 7, 8, 9], [0, 4, 5, 9], [1, 1, 6, 6], [2, 7]
_HAND_OF_FINGER = [0] * 5 + [1] * 5
_HAND_OF_JOINT = [0, 1, *_HAND_OF_FINGER * 4]
_BUILD_ORDER = [NECK, NOSE, *SHOULDERS, *ELBOWS, *WRISTS, *ROOTS, *(k + level for level in range(4) for k in KNUCKLES)]
_JOINT_ORDER = np.argsort(_BUILD_ORDER).tolist()


def refine_exact(
    joints: Array,
    lengths: Array,
    limits: Limits,
    gate_length: Array = 1.0,
    gate_angle: Array = 1.0,
    passes: int = 1,
    slack: float | None = None,
) -> Array:
    """Refine (..., 50, 3) joints towards (50,) bone `lengths`. Each gate is the share of its correction to make.

    Each of the FABRIK `passes` brings the wrists nearer their places, and hands more of their noise to the elbows.
    A wrist that they leave over `slack` metres from its place gets more passes, for that excess alone.
    """
    xp = array_namespace(joints)
    columns = to_columns(joints)
    bones = columns - columns[:, PARENTS]
    direction = unit(bones, constant(_REST_DIRECTIONS, bones))
    length = norm(bones)
    length = length + gate_length * (constant(lengths, bones)[:, None] - length)
    limit = Limiter(limits, gate_angle, length)

    neck = columns[:, [NECK]]
    right, left = direction[:, SHOULDERS[:1]], direction[:, SHOULDERS[1:]]
    right = xp.where(length[SHOULDERS[:1]] > TINY, right, -left)
    left = xp.where(length[SHOULDERS[1:]] > TINY, limit.swing(left, right, _SHOULDER_LINE), -right)
    nose = neck + length[[NOSE]] * limit.tilt(direction[:, [NOSE]], right, left, _NECK)
    collar = xp.concat([right, left], axis=1)
    shoulders = neck + length[SHOULDERS] * collar

    places, arm_lengths = columns[:, WRISTS], (length[ELBOWS], length[WRISTS])
    upper, fore = _reach(shoulders, places, (direction[:, ELBOWS], direction[:, WRISTS]), arm_lengths, passes)
    if slack is not None:
        miss = places - (shoulders + length[ELBOWS] * upper + length[WRISTS] * fore)
        excused = (slack / norm(miss)).clip(0, 1)
        if (excused < 1).any():
            upper, fore = _reach(shoulders, places - excused * miss, (upper, fore), arm_lengths, CATCHING_UP)
    upper = limit.swing(upper, -collar, _SHOULDER)
    elbows = shoulders + length[ELBOWS] * upper
    fore = limit.swing(unit(places - elbows, fore), -upper, _ELBOW)
    wrists = elbows + length[WRISTS] * fore

    hands = _shape_hands(direction, length, limit)
    hands = wrists[:, _HAND_OF_JOINT] + _bend_wrists(hands, fore, limit)
    built = xp.concat([neck, nose, shoulders, elbows, wrists, hands], axis=1)
    return from_columns(built[:, _JOINT_ORDER], joints)


def _reach(shoulder: Array, wrist: Array, directions: Arm, lengths: Arm, passes: int) -> Arm:
    """Directions that bring the wrist nearer to its place."""
    (upper, fore), (upper_length, fore_length) = directions, lengths
    for _ in range(passes):
        upper = unit(wrist - fore_length * fore - shoulder, upper)
        elbow = shoulder + upper_length * upper
        fore = unit(wrist - elbow, fore)
    return upper, fore


def _shape_hands(direction: Array, length: Array, limit: Limiter) -> Array:
    """Both hands relative to their wrists: the two roots, then ten knuckles, and so on to the ten tips."""
    xp = array_namespace(direction)
    roots = length[ROOTS] * direction[:, ROOTS]
    palm = direction[:, KNUCKLES]
    palm[:, _THUMBS_AND_LITTLES] = limit.swing(palm[:, _THUMBS_AND_LITTLES], palm[:, _INDEXES], _SPREADS)
    if limit.signed:
        hinges = xp.zeros_like(palm)
        hinges[:, _NOT_THUMBS] = hinge_axes((palm * (length[KNUCKLES] > TINY))[:, _NOT_THUMBS])
    parts, parent = [roots, roots[:, _HAND_OF_FINGER] + length[KNUCKLES] * palm], palm
    for level, triplets in enumerate(_FINGER_LEVELS, start=1):
        ends = [knuckle + level for knuckle in KNUCKLES]
        bone = direction[:, ends]
        parent = limit.curl(bone, parent, hinges, triplets) if limit.signed else limit.swing(bone, -parent, triplets)
        parts.append(parts[-1] + length[ends] * parent)
    return xp.concat(parts, axis=1)


def _bend_wrists(hands: Array, fore: Array, limit: Limiter) -> Array:
    """Turn each whole hand about its wrist until the wrist's angle is in range."""
    pointing = unit(hands[:, [2 + finger for finger in _MIDDLES]], fore)
    if not (frames := limit.doubtful(pointing, -fore, _WRIST).any(0)).any():
        return hands
    turn = limit.correction(pointing, -fore, _WRIST)
    axes, turned = turning_axis(-fore[..., frames], pointing[..., frames]), hands * 1
    turned[..., frames] = rotate(hands[..., frames], axes[:, _HAND_OF_JOINT], turn[:, frames][_HAND_OF_JOINT])
    return turned
