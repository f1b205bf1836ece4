"""The moves that part overlaps. A hand shifts without turning, an elbow swings, and a digit turns at its base.

So a hand keeps its orientation, a finger keeps its curl, and every bone keeps its length.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from signstudio.core.body.proximity import TOLERANCE, Contacts
from signstudio.core.body.shape import PARTS, Part
from signstudio.core.body.skeleton import ELBOWS, FINGERS, KNUCKLES, SHOULDERS, SIDES, WRISTS
from signstudio.core.body.vectors import cross, dot, norm, rotate, unit

TOO_DEEP = TOLERANCE - 0.0001  # metres of overlap that are parted; rounding cannot take less past the tolerance

# A move is a (3, MOVERS, frames) array: two wrists, two elbows, ten digits, and one row for what cannot move.
WRIST_MOVERS, ELBOW_MOVERS, DIGIT_MOVERS, FIXED = slice(0, 2), slice(2, 4), slice(4, 14), 14
ARM_MOVERS, MOVERS = slice(0, 4), FIXED + 1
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
_OUTWARDS = np.array([[1], [-1]], np.float32)  # a contact's normal leads its first part out, and its second in


class Effects(NamedTuple):
    """How the movers widen each of N gaps: by the sum of `rates` times their moves."""

    movers: np.ndarray  # (M, N): the two parts' wrists if any can help, then their elbows or digits
    rates: np.ndarray  # (3, M, N)


class Arms:
    """Both arms in some frames, and how they can move from there."""

    def __init__(self, columns: np.ndarray) -> None:
        self.columns = columns

    def effects(self, found: Contacts, together: np.ndarray) -> Effects:
        """`together` is the share, in each frame, of a hand's move off the trunk that the other hand makes too."""
        parts, wrists = found.parts, WRIST_OF_PART[found.parts]
        outwards = found.normal[:, None] * _OUTWARDS
        bases = _gathered(self.columns, _BASE_OF_PART[parts], found.frames)
        by_digit = cross(found.point[:, None] - bases, outwards) * (IS_DIGIT[parts] * np.float32(RADIANS_PER_METRE))
        within_hand = wrists[0] == wrists[1]
        if within_hand.all():  # no move of an arm parts a hand from itself
            return Effects(_JOINT_OF_PART[parts], by_digit)

        at_wrist = IS_HAND[parts] + _IS_FOREARM[parts] * found.along
        at_elbow = _IS_FOREARM[parts] * (1 - found.along) + _IS_UPPER_ARM[parts] * found.along
        pointing, swing, giving = (_gathered(way, wrists % 2, found.frames) for way in self._ways)
        by_wrist = (at_wrist * outwards + at_elbow * dot(outwards, giving) * pointing) * ~within_hand
        by_elbow = ELBOW_EASE * at_elbow * dot(outwards, swing) * swing

        # The trunk cannot move, so the other hand takes its place among the movers.
        on_trunk = wrists[1] == FIXED
        share = together[found.frames] * (on_trunk & IS_HAND[parts[0]])
        by_wrist[:, 1] += share * by_wrist[:, 0]
        by_wrist /= 1 + share**2
        wrists[1] = np.where(on_trunk, 1 - wrists[0], wrists[1])
        movers = np.concatenate([wrists, _JOINT_OF_PART[parts]])
        return Effects(movers, np.concatenate([by_wrist, by_elbow + by_digit], axis=1))

    def moved(self, move: np.ndarray) -> np.ndarray:
        """The (3, 50, frames) joints after a move."""
        columns = self.columns.copy()
        if move[:, ARM_MOVERS].any():
            self._reach(columns, move[:, WRIST_MOVERS], move[:, ELBOW_MOVERS])
        if len(digits := move[:, DIGIT_MOVERS].any(axis=(0, 2)).nonzero()[0]):
            turn = RADIANS_PER_METRE * move[:, DIGIT_MOVERS.start + digits, None]
            angle, bases, joints = norm(turn), columns.take(_DIGIT_BASES[digits], axis=1), _DIGIT_JOINTS[digits]
            columns[:, joints] = bases + rotate(columns.take(joints, axis=1) - bases, turn / angle, angle)
        return columns

    def _reach(self, columns: np.ndarray, shift: np.ndarray, elbow_move: np.ndarray) -> None:
        """Swing the elbows of `columns`, and take each hand as near to its shifted place as the arm allows."""
        (upper, fore), (pointing, swing, giving) = self._bones, self._ways
        whole = upper + fore
        axis = unit(whole)
        radius = np.maximum(norm(cross(axis, upper)), LEAST_RADIUS)
        swung = rotate(upper, axis, -ELBOW_EASE * dot(elbow_move, swing) / radius)
        new_upper = unit(swung + giving * dot(shift, pointing)) * norm(upper)
        reached = new_upper + unit(whole + shift - new_upper) * norm(fore) - whole
        columns[:, ELBOWS] += new_upper - upper
        columns[:, WRISTS] += reached
        for number, side in enumerate(SIDES):
            columns[:, side.hand] += reached[:, number, None]

    @cached_property
    def _bones(self) -> tuple[np.ndarray, np.ndarray]:
        """The upper arms and the forearms."""
        shoulders, elbows, wrists = (self.columns.take(joints, axis=1) for joints in (SHOULDERS, ELBOWS, WRISTS))
        return elbows - shoulders, wrists - elbows

    @cached_property
    def _ways(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where a forearm points, how its elbow swings with the wrist held, and how it gives as the wrist goes on."""
        upper, pointing = map(unit, self._bones)
        bend = pointing - upper * dot(pointing, upper)
        return pointing, unit(cross(upper, pointing)), bend / (dot(bend, bend) + STRAIGHT_ARM)


def _gathered(vectors: np.ndarray, rows: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """`vectors[:, rows, frames]`, but faster."""
    return vectors.reshape(3, -1).take(rows * vectors.shape[-1] + frames, axis=1)
