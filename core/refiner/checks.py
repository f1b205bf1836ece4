"""What an audit checks in every frame: the 43 joint angles, the head's three turns, and seven kinds of overlap."""

from typing import Literal, NamedTuple

import numpy as np

from signstudio.core.body.shape import PARTS, Part
from signstudio.core.body.skeleton import SIDES
from signstudio.core.body.triplets import TRIPLETS


class Check(NamedTuple):
    name: str
    label: str
    kind: Literal["angle", "turn", "overlap"]

    @property
    def unit(self) -> str:
        """Of its readings, as it is written after a number."""
        return " mm" if self.kind == "overlap" else "°"


def _overlap_checks() -> list[Check]:
    checks = []
    for side in (side.name for side in SIDES):
        checks += [Check(f"{side}_arm_{into}", f"{side} arm in {into}", "overlap") for into in ("head", "torso")]
        checks.append(Check(f"{side}_fingers", f"{side} fingers", "overlap"))
    return [*checks, Check("both_arms", "arm in arm", "overlap")]


# A check is known by its place here. An angle's is the same as its triplet's.
CHECKS = (
    *(Check(triplet.name, triplet.label, "angle") for triplet in TRIPLETS),
    *(Check(f"head_{turn}", f"head {turn}", "turn") for turn in ("yaw", "pitch", "roll")),
    *_overlap_checks(),
)
CHECK_NAMES = tuple(check.name for check in CHECKS)
ANGLES, TURNS, OVERLAPS = (
    [number for number, check in enumerate(CHECKS) if check.kind == kind] for kind in ("angle", "turn", "overlap")
)


def _check_of(first: Part, second: Part) -> int:
    if first.side is None:
        return -1  # the first of a pair is always on an arm
    if second.side is None:
        return CHECK_NAMES.index(f"{first.side.name}_arm_{'torso' if second.region == 'torso' else 'head'}")
    return CHECK_NAMES.index(f"{first.side.name}_fingers" if first.side == second.side else "both_arms")


CHECK_OF_PAIR = np.array([[_check_of(first, second) for second in PARTS] for first in PARTS])
