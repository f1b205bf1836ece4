"""The moves that part overlaps. A hand shifts without turning, an elbow swings, and a digit turns at its base.

So a hand keeps its orientation, a finger keeps its curl, and every bone keeps its length.
"""

from typing import NamedTuple

import numpy as np

from signstudio.core.body.proximity import TOLERANCE, Contacts
from signstudio.core.body.shape import PARTS, Part
from signstudio.core.body.skeleton import ELBOWS, FINGERS, KNUCKLES, SHOULDERS, SIDES, WRISTS
from signstudio.core.body.vectors import cross, dot, norm, rotate, unit

TOO_DEEP = TOLERANCE - 0.0001  # metres of overlap that are parted; rounding cannot take less past the tolerance

# A move is a (3, MOVERS, frames) array: two wrists, two elbows, ten digits, and one row for what cannot move.
WRIST_MOVERS, ELBOW_MOVERS, DIGIT_MOVERS, FIXED = slice(0, 2), slice(2, 4), slice(4, 14), 14
MOVERS = FIXED + 1
RADIANS_PER_METRE = 4.0  # a turn of a digit that costs as much as a shift of the hand, so handshapes change last
ELBOW_EASE = 3.0  # likewise an elbow swings this many times as far, since the hand's place carries the meaning
LEAST_RADIUS = 0.1  # metres; an elbow on a smaller circle swings by the angle that it would on this one
STRAIGHT_ARM = 0.05  # damps an elbow's following of its wrist, which a straight arm would magnify without bound


def _movers(part: Part) -> tuple[int, int]:
    """A part moves with its wrist, and with its elbow or its digit."""
    if part.side is None:
        return FIXED, FIXED
    side = SIDES.index(part.side)
    if part.region in FINGERS:
        return side, DIGIT_MOVERS.start + len(FINGERS) * side + FINGERS.index(part.region)
    return side, FIXED if part.region == "palm" else ELBOW_MOVERS.start + side


WRIST_OF_PART, _JOINT_OF_PART = np.array([_movers(part) for part in PARTS]).T
IS_DIGIT = np.array([part.region in FINGERS for part in PARTS])
IS_HAND = IS_DIGIT | np.array([part.region == "palm" for part in PARTS])
_IS_FOREARM, _IS_UPPER_ARM = (np.array([part.region == name for part in PARTS]) for name in ("forearm", "upper arm"))
_BASE_OF_PART = np.array(
    [part.side.finger(part.region) if part.side and part.region in FINGERS else 0 for part in PARTS]
)
_DIGIT_BASES = np.array(KNUCKLES)[:, None]
_DIGIT_JOINTS = _DIGIT_BASES + np.arange(1, 4)


class Effects(NamedTuple):
    """How four movers widen each of N gaps: by the sum of `rates` times their moves."""

    movers: np.ndarray  # (4, N): the two parts' wrists, then their elbows or digits
    rates: np.ndarray  # (3, 4, N)


class Arms:
    """Both arms in some frames, and how they can move from there."""

    def __init__(self, columns: np.ndarray) -> None:
        self.columns = columns
        self.upper, self.fore = columns[:, ELBOWS] - columns[:, SHOULDERS], columns[:, WRISTS] - columns[:, ELBOWS]
        upper, self.pointing = unit(self.upper), unit(self.fore)
        # With the wrist held, an elbow can only swing round. It gives way as the wrist moves along the forearm.
        self.swing = unit(cross(upper, self.pointing))
        bend = self.pointing - upper * dot(self.pointing, upper)
        self.giving = bend / (dot(bend, bend) + STRAIGHT_ARM)

    def effects(self, found: Contacts, together: np.ndarray) -> Effects:
        """`together` is the share, in each frame, of a hand's move off the trunk that the other hand makes too."""
        parts, frames, wrists = found.parts, found.frames, WRIST_OF_PART[found.parts]
        outwards = np.stack([found.normal, -found.normal], axis=1)  # (3, 2, N)
        at_wrist = IS_HAND[parts] + _IS_FOREARM[parts] * found.along
        at_elbow = _IS_FOREARM[parts] * (1 - found.along) + _IS_UPPER_ARM[parts] * found.along
        arm = wrists % 2 * len(together) + frames
        swing, giving, pointing = (v.reshape(3, -1).take(arm, axis=1) for v in (self.swing, self.giving, self.pointing))

        by_wrist = at_wrist * outwards + at_elbow * dot(outwards, giving) * pointing
        by_wrist *= wrists[0] != wrists[1]  # no shift parts a hand from itself
        by_elbow = ELBOW_EASE * at_elbow * dot(outwards, swing) * swing
        bases = self.columns.reshape(3, -1).take(_BASE_OF_PART[parts] * len(together) + frames, axis=1)
        by_digit = cross(found.point[:, None] - bases, outwards) * (IS_DIGIT[parts] * np.float32(RADIANS_PER_METRE))

        on_trunk = wrists[1] == FIXED
        share = together[frames] * (on_trunk & IS_HAND[parts[0]])
        by_wrist[:, 1] += share * by_wrist[:, 0]
        by_wrist /= 1 + share**2
        wrists[1] = np.where(on_trunk, 1 - wrists[0], wrists[1])
        return Effects(np.concatenate([wrists, _JOINT_OF_PART[parts]]), np.hstack([by_wrist, by_elbow + by_digit]))

    def moved(self, move: np.ndarray) -> np.ndarray:
        """The (3, 50, frames) joints after a move."""
        columns, shift = self.columns.copy(), move[:, WRIST_MOVERS]
        axis = unit(self.upper + self.fore)
        radius = np.maximum(norm(cross(axis, self.upper)), LEAST_RADIUS)
        swung = rotate(self.upper, axis, -ELBOW_EASE * dot(move[:, ELBOW_MOVERS], self.swing) / radius)
        upper = unit(swung + self.giving * dot(shift, self.pointing)) * norm(self.upper)
        fore = unit(self.upper + self.fore + shift - upper) * norm(self.fore)
        reached = upper + fore - self.upper - self.fore
        columns[:, ELBOWS] += upper - self.upper
        columns[:, WRISTS] += reached
        for number, side in enumerate(SIDES):
            columns[:, side.hand] += reached[:, number, None]

        turn, bases = RADIANS_PER_METRE * move[:, DIGIT_MOVERS, None], columns[:, _DIGIT_BASES]
        angle = norm(turn)
        digits = rotate(columns[:, _DIGIT_JOINTS] - bases, turn / angle, angle)
        columns[:, _DIGIT_JOINTS] = bases + digits
        return columns
