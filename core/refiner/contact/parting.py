"""Parts what overlaps, in rounds. Each finds the overlaps that are left, and moves the frames around them.

Most go in a round or two of pushing. A tangle is undone by trying moves, and the last resort is to retreat.
"""

from itertools import count

import numpy as np

from signstudio.core.body.angles import measure
from signstudio.core.body.exact import refine_exact
from signstudio.core.body.limits import Limits
from signstudio.core.body.proximity import Contacts, find_contacts
from signstudio.core.body.shape import body_shape
from signstudio.core.body.skeleton import JOINTS, PARENTS
from signstudio.core.body.vectors import to_columns
from signstudio.core.refiner.contact.moves import TOO_DEEP, Arms
from signstudio.core.refiner.contact.palms import crushed_palms, restore_palms
from signstudio.core.refiner.contact.push import pushing_move
from signstudio.core.refiner.contact.retreat import blend_bones, retreat
from signstudio.core.refiner.contact.solver import time_kernel
from signstudio.core.refiner.contact.untangle import untangling_move

NEAR = 0.006  # metres of gap within which a pair is watched, so that a move does not close it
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
        self.joints, self.head, self.limits, self.reach = joints.copy(), head, limits, REACH * fps
        self.unchecked = np.zeros(len(joints), bool)  # the frames that moved since their angles were last in range

    def restore_palms(self) -> None:
        if (crushed := crushed_palms(self.joints)).any():
            frames = np.flatnonzero(self.around(np.nonzero(crushed)[1], self.reach))
            self.joints[frames] = restore_palms(
                self.joints[frames], crushed[:, frames], time_kernel(frames, self.reach)
            )
            self.unchecked[frames] = True

    def run(self) -> None:
        frames = np.arange(len(self.joints))  # those that may overlap
        for number in count():
            found = self.contacts(frames)
            overlapping = frames[found.frames[found.depth > TOO_DEEP]]
            if (number >= GENTLE_ROUNDS or not len(overlapping)) and len(turned := self.hold_limits()):
                frames = np.union1d(turned, overlapping)
                found = self.contacts(frames)
                overlapping = frames[found.frames[found.depth > TOO_DEEP]]
            if not len(overlapping) or number > max(RETREATING):
                return

            eased = number in UNTANGLING | RETREATING and number < EASED_ROUNDS
            reach = self.reach if eased else max(self.reach * NARROWING**number, 1)
            within = self.around(overlapping, reach)
            found = found.select(np.flatnonzero(within[frames[found.frames]]))
            found = found._replace(frames=(within.cumsum() - 1)[frames[found.frames]])
            frames = np.flatnonzero(within)
            self.joints[frames] = self.moved(frames, found, time_kernel(frames, reach), number)
            self.unchecked[frames] = True

    def around(self, frames: np.ndarray, reach: float) -> np.ndarray:
        """For every frame, whether it is within reach of one of these."""
        return np.abs(np.arange(len(self.joints))[:, None] - np.unique(frames)).min(axis=1) < reach

    def contacts(self, frames: np.ndarray) -> Contacts:
        return find_contacts(body_shape(self.joints[frames], self.head_at(frames)), NEAR)

    def head_at(self, frames: np.ndarray) -> np.ndarray | None:
        return None if self.head is None else self.head[frames]

    def moved(self, frames: np.ndarray, found: Contacts, kernel: np.ndarray, number: int) -> np.ndarray:
        """The joints of these frames after a round. `found` counts frames by their places among these."""
        joints = self.joints[frames]
        if number in RETREATING:
            return retreat(joints, found.deeper_than(TOO_DEEP), kernel, RETREATING[number])
        arms = Arms(to_columns(joints))
        if number in UNTANGLING:
            depth, urgency = UNTANGLING[number]
            move = untangling_move(arms, self.head_at(frames), found.deeper_than(depth), kernel, urgency)
            if move.any():
                return arms.moved(move).T
        return arms.moved(pushing_move(arms, found, kernel, together=number < GENTLE_ROUNDS)).T

    def hold_limits(self) -> np.ndarray:
        """Turn back the angles that moves took out of range. Returns the frames in which there were any."""
        frames, self.unchecked = np.flatnonzero(self.unchecked), np.zeros_like(self.unchecked)
        if not (self.limits and len(frames)):
            return frames[:0]
        radians, exists = measure(to_columns(self.joints[frames]), self.limits.signed)
        angles, (low, high) = np.degrees(radians), self.limits.degrees[..., None]
        frames = frames[(exists & (np.maximum(low - angles, angles - high) > ANGLE_ROUNDING)).any(axis=0)]
        if len(frames):
            broken = self.joints[frames].astype(float)
            self.joints[frames] = refine_exact(broken, np.zeros(JOINTS), self.limits, gate_length=0.0)
        return frames
