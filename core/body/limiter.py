"""The turns that bring one bone back into its range, for the exact refiner."""

import math

import numpy as np
from array_api_compat import array_namespace

from signstudio.core.body.angles import backward_bend, towards_palm
from signstudio.core.body.limits import Limits
from signstudio.core.body.skeleton import PARENTS
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.body.vectors import TINY, Array, angle_between, constant, cross, dot, rotate, turning_axis, unit

MARGIN = 0.01  # degrees kept inside each limit, so that rounding to float32 cannot cross it
SURELY = 0.2  # degrees inside a limit at which even a cosine in float32 shows that it holds
BACKWARD_MARGIN = 10 * MARGIN  # that angle is less well conditioned
_END_BONES = [t.vertex if t.kind == "wrist" else t.end for t in TRIPLETS]  # a wrist's far side is no single bone
_BASE_BONES = [t.vertex if PARENTS[t.vertex] == t.base else t.base for t in TRIPLETS]


class Limiter:
    """Turns unit bone directions, by the angle gate's share, into the ranges of a table."""

    def __init__(self, limits: Limits, gate: Array, lengths: Array) -> None:
        """`lengths` are (50, frames). Beside a bone of no length there is no angle to limit."""
        low, high = limits.degrees[..., None]
        self.low = constant(np.radians(np.where(low > 0, low + MARGIN, 0)), lengths)
        self.high = constant(np.radians(np.where(high < 180, high - MARGIN, 181)), lengths)
        safe = np.cos(np.radians([low + SURELY, high - SURELY]))
        self.safe_cosines = constant(np.where([low > 0, high < 180], safe, [[[2]], [[-2]]]), lengths)
        self.most_backward = constant(np.radians(np.maximum(high - 180, 0) - BACKWARD_MARGIN), lengths)
        self.gate = gate * constant((lengths[_END_BONES] > TINY) & (lengths[_BASE_BONES] > TINY), lengths)
        self.signed, self.xp = limits.signed, array_namespace(lengths)

    def correction(self, bone: Array, base: Array, triplets: list[int], cells: Array = ...) -> Array:
        """Radians to turn by, for each of the (triplets, frames), or for the `cells` of those that were given."""
        angle, gate = angle_between(base, bone), self.gate[triplets]
        low, high = (self.xp.broadcast_to(end[triplets], gate.shape)[cells] for end in (self.low, self.high))
        return gate[cells] * (angle.clip(low, high) - angle)

    def swing(self, bone: Array, base: Array, triplets: list[int]) -> Array:
        """Turn `bone` straight towards or away from `base`. Most bones are plainly in range, and need no work."""
        cosine, (most, least) = dot(base, bone), self.safe_cosines[:, triplets]
        if not (doubtful := (cosine > most) | (cosine < least)).any():
            return bone
        few, bases, swung = bone[:, doubtful], base[:, doubtful], bone * 1
        turn = self.correction(few, bases, triplets, doubtful)
        swung[:, doubtful] = few * self.xp.cos(turn) + cross(turning_axis(bases, few), few) * self.xp.sin(turn)
        return swung

    def curl(self, bone: Array, parent: Array, hinge: Array, triplets: list[int]) -> Array:
        """Limit a finger joint both ways. Opening a bone that was folded flat may leave it pointing backwards."""
        palmar = towards_palm(parent, hinge)
        back = backward_bend(parent, bone, palmar)
        if (opened := self.swing(bone, -parent, triplets)) is not bone:
            bone = self.xp.where(back > 0, bone, opened)
            back = backward_bend(parent, bone, palmar)
        excess = self.xp.where(back > 0, (back - self.most_backward[triplets]).clip(0, None), 0.0)
        return rotate(bone, cross(parent, palmar), self.gate[triplets] * excess) if excess.any() else bone

    def tilt(self, head: Array, right: Array, left: Array, triplets: list[int]) -> Array:
        """Tilt the head along the line of the shoulders until its angles to both are in range."""
        xp = self.xp
        broken = (self.correction(head, xp.concat([right, left], axis=1), triplets) != 0).any(0)
        if not broken.any():
            return head + 0 * self.gate[triplets[:1]]  # so that the gate has a gradient even if nothing is broken
        across = unit(left - right, left)
        upright = cross(turning_axis(across, head), across)
        lean = xp.atan2(dot(head, across), dot(head, upright) + TINY**2)
        # cos(angle to the left or right shoulder) = size * sin(offset +- lean)
        along, out = dot(left, across), dot(left, upright)
        size, offset = (along**2 + out**2 + TINY) ** 0.5, xp.atan2(out, along + TINY)
        most, least = (
            xp.asin((xp.cos(bound[triplets].clip(0, math.pi)) / size).clip(TINY - 1, 1 - TINY)) - offset
            for bound in (self.low, self.high)
        )
        allowed = lean.clip(xp.maximum(least[1:], -most[:1]), xp.minimum(most[1:], -least[:1]))
        lean = lean + xp.max(self.gate[triplets], axis=0) * (allowed - lean)
        return xp.where(broken, across * xp.sin(lean) + upright * xp.cos(lean), head)
