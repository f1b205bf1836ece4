"""Parts what overlaps, in rounds. Each finds the overlaps that are left, and moves the frames around them.

Most go in a round or two of pushing. A tangle is undone by trying moves, and the last resort is to retreat.
"""

import math
from itertools import count

import numpy as np

from signstudio.core.body.angles import in_degrees
from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import Limits
from signstudio.core.body.proximity import Contacts, find_contacts
from signstudio.core.body.shape import Flesh
from signstudio.core.body.skeleton import JOINTS, PARENTS
from signstudio.core.body.vectors import to_columns
from signstudio.core.refiner.contact.moves import TOO_DEEP, Arms
from signstudio.core.refiner.contact.palms import crushed_palms, restore_palms
from signstudio.core.refiner.contact.push import pushing_move
from signstudio.core.refiner.contact.retreat import blend_bones, retreat
from signstudio.core.refiner.contact.solver import time_kernel
from signstudio.core.refiner.contact.untangle import untangling_move

NEAR = 0.006  # metres of gap within which a hand touches something, and a move must not close it too far
REACH = 0.22  # seconds to either side over which a move fades out
NARROWING = 0.75  # of that reach in each further push, since what is left is brief
GENTLE_ROUNDS = 4  # in which touching hands move together, and angles are left until the end
# Rounds that look for tangles: the metres of overlap that make one, and the urgency of undoing it.
UNTANGLING = {2: (0.011, 1.5), 5: (0.007, 4.0), 8: (TOO_DEEP, 10.0), 11: (TOO_DEEP, 30.0)}
# Rounds that retreat, and by what share of the way. The last take only the frames that overlap, so that it ends.
RETREATING = {14: 0.2, 17: 0.4, 20: 0.7, 23: 1.0, 26: 1.0, 27: 1.0}
EASED_ROUNDS = 24
ANGLE_ROUNDING = 0.002  # degrees


def part_overlaps(
    joints: np.ndarray, head: np.ndarray | None, fps: float, limits: Limits | None, gate: float = 1.0
) -> np.ndarray:
    """Make the `gate`'s share of the move that leaves (frames, 50, 3) joints with no overlap past the tolerance.

    Bones keep their lengths, and angles keep to any `limits`.
    """
    parting = _Parting(joints, head, fps, limits)
    parting.restore_palms()
    parting.run()
    if gate < 1:
        parting.joints = blend_bones(joints, parting.joints - parting.joints[:, PARENTS], gate)
        parting.unchecked[:] = True
        parting.hold_limits()
    return parting.joints


class _Parting:
    def __init__(self, joints: np.ndarray, head: np.ndarray | None, fps: float, limits: Limits | None) -> None:
        self.joints, self.flesh, self.limits, self.reach = joints.copy(), Flesh.of(joints, head), limits, REACH * fps
        self.unchecked = np.zeros(len(joints), bool)  # the frames that moved since their angles were last in range

    def restore_palms(self) -> None:
        if (crushed := crushed_palms(self.joints)).any():
            frames = self.around(crushed.nonzero()[1], self.reach)
            kernel = time_kernel(frames, self.reach)
            self.joints[frames] = restore_palms(self.joints[frames], crushed[:, frames], kernel)
            self.unchecked[frames] = True

    def run(self) -> None:
        frames = np.arange(len(self.joints))  # those that may overlap
        for number in count():
            found, overlapping = self.contacts(frames)
            angles_are_due = number >= GENTLE_ROUNDS or not len(overlapping)
            if angles_are_due and len(turned := self.hold_limits()):
                found, overlapping = self.contacts(np.union1d(turned, overlapping))
            if not len(overlapping) or number > max(RETREATING):
                return

            reach = self.reach_in(number)
            frames = self.around(overlapping, reach)
            self.joints[frames] = self.moved(frames, self.among(found, frames), time_kernel(frames, reach), number)
            self.unchecked[frames] = True

    def contacts(self, frames: np.ndarray) -> tuple[Contacts, np.ndarray]:
        """Those in these frames, and the frame of each that is too deep."""
        found = find_contacts(self.flesh.at(frames).on(to_columns(self.joints[frames])), NEAR)
        found = found._replace(frames=frames[found.frames])
        return found, found.frames[found.depth > TOO_DEEP]

    def reach_in(self, number: int) -> float:
        """The frames to either side over which this round's move fades out."""
        is_large = number in UNTANGLING | RETREATING and number < EASED_ROUNDS
        return self.reach if is_large else max(self.reach * NARROWING**number, 1)

    def around(self, frames: np.ndarray, reach: float) -> np.ndarray:
        """The frames that are less than `reach` from one of these, in order."""
        farthest, last = math.ceil(reach) - 1, len(self.joints) - 1
        near = frames[:, None] + np.arange(-farthest, farthest + 1)
        return np.bincount(near.clip(0, last).ravel()).nonzero()[0]

    def among(self, found: Contacts, frames: np.ndarray) -> Contacts:
        """The contacts in these frames, which they then count by their places among them."""
        places = np.full(len(self.joints), -1)
        places[frames] = np.arange(len(frames))
        found = found._replace(frames=places[found.frames])
        return found.select((found.frames >= 0).nonzero()[0])

    def moved(self, frames: np.ndarray, found: Contacts, kernel: np.ndarray, number: int) -> np.ndarray:
        """The joints of these frames after a round."""
        joints = self.joints[frames]
        if number in RETREATING:
            return retreat(joints, found.deeper_than(TOO_DEEP), kernel, RETREATING[number])
        arms = Arms(to_columns(joints))
        if number in UNTANGLING:
            depth, urgency = UNTANGLING[number]
            move = untangling_move(arms, self.flesh.at(frames), found.deeper_than(depth), kernel, urgency)
            if move.any():
                return arms.moved(move).T
        return arms.moved(pushing_move(arms, found, kernel, together=number < GENTLE_ROUNDS)).T

    def hold_limits(self) -> np.ndarray:
        """Turn back the angles that moves took out of range. Returns the frames in which there were any."""
        frames, self.unchecked = np.flatnonzero(self.unchecked), np.zeros_like(self.unchecked)
        if not (self.limits and len(frames)):
            return frames[:0]
        angles, (low, high) = in_degrees(self.joints[frames], self.limits.signed), self.limits.degrees
        frames = frames[(np.maximum(low - angles, angles - high) > ANGLE_ROUNDING).any(axis=1)]
        if len(frames):
            broken = self.joints[frames].astype(float)
            self.joints[frames] = refine_exact(broken, np.zeros(JOINTS), self.limits, gate_length=0.0)
        return frames
