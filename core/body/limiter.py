"""The turns that bring one bone back into its range, for the exact refiner."""

import math
from functools import lru_cache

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
# The two bones of each angle. A wrist's far side is no single bone, so its forearm stands for both.
_END_BONES = np.array([t.vertex if t.kind == "wrist" else t.end for t in TRIPLETS])
_BASE_BONES = np.array([t.vertex if PARENTS[t.vertex] == t.base else t.base for t in TRIPLETS])


@lru_cache(8)
def _bounds(limits: Limits) -> np.ndarray:
    """(5, 43, 1): the least, greatest and most backward radians, then the cosines between which an angle is safe."""
    low, high = limits.degrees[..., None]
    has_low, has_high, margin = low > 0, high < 180, np.minimum(MARGIN, (high - low) / 2)
    return np.array(
        [
            np.radians(np.where(has_low, low + margin, 0)),
            np.radians(np.where(has_high, high - margin, 181)),
            np.radians(high - 180 - BACKWARD_MARGIN),
            np.where(has_high, np.cos(np.radians(high - SURELY)), -2),
            np.where(has_low, np.cos(np.radians(low + SURELY)), 2),
        ]
    )


class Limiter:
    """Turns unit bone directions, by the angle gate's share, into the ranges of a table."""

    def __init__(self, limits: Limits, gate: Array, lengths: Array) -> None:
        """`lengths` are (50, frames). Beside a bone of no length there is no angle to limit."""
        bounds = constant(_bounds(limits), lengths)
        self.low, self.high, self.most_backward, self.least_cosine, self.most_cosine = bounds
        exists = lengths > TINY
        self.gate = gate * constant(exists[_END_BONES] & exists[_BASE_BONES], lengths)
        self.signed, self.xp = limits.signed, array_namespace(lengths)

    def doubtful(self, bone: Array, base: Array, triplets: Array) -> Array:
        """(triplets, frames): the angles that may be out of range. Most are plainly in it, and need no work."""
        cosine = dot(base, bone)
        return (cosine < self.least_cosine[triplets]) | (cosine > self.most_cosine[triplets])

    def correction(self, bone: Array, base: Array, triplets: Array) -> Array:
        """(triplets, frames) radians to turn by."""
        angle = angle_between(base, bone)
        return self.gate[triplets] * (angle.clip(self.low[triplets], self.high[triplets]) - angle)

    def swing(self, bone: Array, base: Array, triplets: Array) -> Array:
        """Turn `bone` straight towards or away from `base`."""
        rows, frames = self.xp.nonzero(self.doubtful(bone, base, triplets))
        if not len(rows):
            return bone
        few, bases, swung = bone[:, rows, frames], base[:, rows, frames], bone * 1
        angle = angle_between(bases, few)
        allowed = angle.clip(self.low[triplets][rows, 0], self.high[triplets][rows, 0])
        turn = self.gate[triplets][rows, frames] * (allowed - angle)
        swung[:, rows, frames] = few * self.xp.cos(turn) + cross(turning_axis(bases, few), few) * self.xp.sin(turn)
        return swung

    def curl(self, bone: Array, parent: Array, hinge: Array, triplets: Array) -> Array:
        """Limit a finger joint both ways. Opening a bone that was folded flat may leave it pointing backwards."""
        palmar = towards_palm(parent, hinge)
        back = backward_bend(parent, bone, palmar)
        if (opened := self.swing(bone, -parent, triplets)) is not bone:
            bone = self.xp.where(back > 0, bone, opened)
            back = backward_bend(parent, bone, palmar)
        excess = self.xp.where(back > 0, (back - self.most_backward[triplets]).clip(0, None), 0.0)
        if not excess.any():
            return bone
        bone = rotate(bone, cross(parent, palmar), self.gate[triplets] * excess)
        if (must_curl := self.high[triplets] < math.pi).any():  # so it was turned on past straight, into its range
            arrived = must_curl & (excess > 0) & (backward_bend(parent, bone, palmar) == 0)
            bone = self.xp.where(arrived, self.swing(bone, -parent, triplets), bone)
        return bone

    def tilt(self, head: Array, right: Array, left: Array, triplets: Array) -> Array:
        """Tilt the head along the line of the shoulders until its angles to both are in range."""
        xp, collar = self.xp, self.xp.concat([right, left], axis=1)
        if not self.doubtful(head, collar, triplets).any():
            return head + 0 * self.gate[triplets[:1]]  # so that the gate has a gradient even if nothing is broken
        broken = (self.correction(head, collar, triplets) != 0).any(0)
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
