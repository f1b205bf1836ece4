"""The exact refiner: rebuilds the body from neck to fingertip, keeping each hand's place and shape.

It works on bone directions, so lengths hold by construction, and sets each angle once its parent is final.
"""

import math

import numpy as np
from array_api_compat import array_namespace

from signstudio.core.body import skeleton
from signstudio.core.body.angles import backward_bend, hinge_axes
from signstudio.core.body.limits import Limits
from signstudio.core.body.skeleton import ELBOWS, KNUCKLES, NECK, NOSE, PARENTS, ROOTS, SHOULDERS, WRISTS
from signstudio.core.body.triplets import of_kind
from signstudio.core.body.vectors import (
    TINY,
    Array,
    angle_between,
    constant,
    cross,
    dot,
    from_columns,
    norm,
    rotate,
    to_columns,
    turning_axis,
    unit,
)

MARGIN = 0.01  # degrees kept inside each limit, so that rounding to float32 cannot cross it
REACH_PASSES = 2  # of FABRIK; solving the elbow outright makes it flicker when the arm is nearly straight

_REST_DIRECTIONS = unit(to_columns(skeleton.REST_POSE - skeleton.REST_POSE[PARENTS]).astype(float))
_REST_DIRECTIONS[1, [NECK, *ROOTS]] = -1
_FINGER_LEVELS = [
    of_kind("thumb_cmc", "finger_mcp"),
    of_kind("thumb_mcp", "finger_pip"),
    of_kind("thumb_ip", "finger_dip"),
]
_NECK, _SHOULDER_LINE, _SHOULDER, _ELBOW, _WRIST, _SPREADS = (
    of_kind("neck"),
    of_kind("shoulder_line"),
    of_kind("shoulder"),
    of_kind("elbow"),
    of_kind("wrist"),
    of_kind("thumb_spread", "palm_spread"),
)
# Places among the ten fingers.
_NOT_THUMBS, _THUMBS_AND_LITTLES, _INDEXES, _MIDDLES = [1, 2, 3, 4, 6, 7, 8, 9], [0, 4, 5, 9], [1, 1, 6, 6], [2, 7]
_HAND_OF_FINGER = [0] * 5 + [1] * 5
_HAND_OF_PART = [0, 1, *_HAND_OF_FINGER * 4]
_BUILD_ORDER = [NECK, NOSE, *SHOULDERS, *ELBOWS, *WRISTS, *ROOTS, *(k + level for level in range(4) for k in KNUCKLES)]
_JOINT_ORDER = np.argsort(_BUILD_ORDER).tolist()


def refine_exact(
    joints: Array, lengths: Array, limits: Limits, gate_length: Array = 1.0, gate_angle: Array = 1.0
) -> Array:
    """Refine (..., 50, 3) joints towards (50,) bone `lengths`. Each gate is the share of its correction to make."""
    xp = array_namespace(joints)
    columns = to_columns(joints)
    bones = columns - columns[:, PARENTS]
    direction = unit(bones, constant(_REST_DIRECTIONS, bones))
    length = norm(bones)
    length = length + gate_length * (constant(lengths, bones)[:, None] - length)
    limit = _Limiter(limits, gate_angle, bones)

    neck = columns[:, [NECK]]
    right = direction[:, SHOULDERS[:1]]
    left = limit.swing(direction[:, SHOULDERS[1:]], right, _SHOULDER_LINE)
    nose = neck + length[[NOSE]] * limit.tilt(direction[:, [NOSE]], right, left)
    collar = xp.concat([right, left], axis=1)
    shoulders = neck + length[SHOULDERS] * collar

    upper, fore = _reach(shoulders, columns[:, WRISTS], direction, length)
    upper = limit.swing(upper, -collar, _SHOULDER)
    elbows = shoulders + length[ELBOWS] * upper
    fore = limit.swing(unit(columns[:, WRISTS] - elbows, fore), -upper, _ELBOW)
    wrists = elbows + length[WRISTS] * fore

    hands = _shape_hands(direction, length, limit)
    hands = wrists[:, _HAND_OF_PART] + _bend_wrists(hands, fore, limit)
    built = xp.concat([neck, nose, shoulders, elbows, wrists, hands], axis=1)
    return from_columns(built[:, _JOINT_ORDER], joints)


def _reach(shoulder: Array, wrist: Array, direction: Array, length: Array) -> tuple[Array, Array]:
    """Directions of upper arm and forearm that bring the wrist back to its place."""
    upper, fore = direction[:, ELBOWS], direction[:, WRISTS]
    for _ in range(REACH_PASSES):
        upper = unit(wrist - length[WRISTS] * fore - shoulder, upper)
        elbow = shoulder + length[ELBOWS] * upper
        fore = unit(wrist - elbow, fore)
    return upper, fore


def _shape_hands(direction: Array, length: Array, limit: "_Limiter") -> Array:
    """Both hands relative to their wrists: the two roots, then ten knuckles, and so on to the ten tips."""
    xp = array_namespace(direction)
    roots = length[ROOTS] * direction[:, ROOTS]
    palm = direction[:, KNUCKLES]
    palm[:, _THUMBS_AND_LITTLES] = limit.swing(palm[:, _THUMBS_AND_LITTLES], palm[:, _INDEXES], _SPREADS)
    if limit.signed:
        hinges = xp.zeros_like(palm)
        hinges[:, _NOT_THUMBS] = hinge_axes(palm[:, _NOT_THUMBS])
    parts, parent = [roots, roots[:, _HAND_OF_FINGER] + length[KNUCKLES] * palm], palm
    for level, triplets in enumerate(_FINGER_LEVELS, start=1):
        ends = [knuckle + level for knuckle in KNUCKLES]
        bone = limit.unbend(direction[:, ends], parent, hinges, triplets) if limit.signed else direction[:, ends]
        parent = limit.swing(bone, -parent, triplets)
        parts.append(parts[-1] + length[ends] * parent)
    return xp.concat(parts, axis=1)


def _bend_wrists(hands: Array, fore: Array, limit: "_Limiter") -> Array:
    """Turn each whole hand about its wrist until the wrist's angle is in range."""
    pointing = unit(hands[:, [2 + finger for finger in _MIDDLES]], fore)
    turn = limit.correction(pointing, -fore, _WRIST)
    if not (turn != 0).any():
        return hands
    return rotate(hands, turning_axis(-fore, pointing)[:, _HAND_OF_PART], turn[_HAND_OF_PART])


class _Limiter:
    """Turns unit bone directions, by the angle gate's share, into the ranges of a table."""

    def __init__(self, limits: Limits, gate: Array, like: Array) -> None:
        low, high = limits.degrees[..., None]
        self.low = constant(np.radians(np.where(low > 0, low + MARGIN, 0)), like)
        self.high = constant(np.radians(np.where(high < 180, high - MARGIN, 181)), like)
        self.most_backward = constant(np.radians(np.maximum(high - 180, 0) - MARGIN), like)
        self.signed, self.gate, self.xp = limits.signed, gate, array_namespace(like)

    def correction(self, bone: Array, base: Array, triplets: list[int]) -> Array:
        angle = angle_between(base, bone)
        return self.gate * (angle.clip(self.low[triplets], self.high[triplets]) - angle)

    def swing(self, bone: Array, base: Array, triplets: list[int]) -> Array:
        """Turn `bone` straight towards or away from `base`."""
        turn = self.correction(bone, base, triplets)
        if not (turn != 0).any():
            return bone
        return bone * self.xp.cos(turn) + cross(turning_axis(base, bone), bone) * self.xp.sin(turn)

    def unbend(self, bone: Array, parent: Array, hinge: Array, triplets: list[int]) -> Array:
        """Turn a finger bone that bends too far backwards about its hinge."""
        back, palmar = backward_bend(parent, bone, hinge)
        excess = self.xp.where(back > 0, (back - self.most_backward[triplets]).clip(0, None), 0.0)
        return rotate(bone, cross(parent, palmar), self.gate * excess)

    def tilt(self, head: Array, right: Array, left: Array) -> Array:
        """Tilt the head along the line of the shoulders until its angles to both are in range."""
        xp = self.xp
        across = unit(left - right, left)
        upright = cross(turning_axis(across, head), across)
        lean = xp.atan2(dot(head, across), dot(head, upright) + TINY**2)
        # cos(angle to the left or right shoulder) = size * sin(offset +- lean)
        along, out = dot(left, across), dot(left, upright)
        size, offset = (along**2 + out**2 + TINY) ** 0.5, xp.atan2(out, along + TINY)
        most, least = (
            xp.asin((xp.cos(bound[_NECK].clip(0, math.pi)) / size).clip(TINY - 1, 1 - TINY)) - offset
            for bound in (self.low, self.high)
        )
        allowed = lean.clip(xp.maximum(least[1:], -most[:1]), xp.minimum(most[1:], -least[:1]))
        broken = (self.correction(head, xp.concat([right, left], axis=1), _NECK) != 0).any(0)
        lean = lean + self.gate * (allowed - lean)
        return xp.where(broken, across * xp.sin(lean) + upright * xp.cos(lean), head)
