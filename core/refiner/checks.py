"""What an audit checks in every frame: the 43 joint angles, the head's three turns, and seven kinds of overlap."""

from typing import Literal, NamedTuple

import numpy as np

from signstudio.core.body.limits import Limits
from signstudio.core.body.neck import TURN_RANGES
from signstudio.core.body.proximity import TOLERANCE
from signstudio.core.body.shape import PARTS, Part
from signstudio.core.body.skeleton import JOINT_NAMES, SIDES
from signstudio.core.body.triplets import TRIPLETS, Triplet

MILLIMETRES = 1000  # in a metre
_PLAIN_WORDS = {"hand": "hand's base", "cmc": "base", "mcp": "knuckle", "pip": "middle joint"}
_PLAIN_WORDS |= dict.fromkeys(("dip", "ip"), "last joint")
_TURNS = {
    "yaw": "turned to the signer's left",
    "pitch": "bowed",
    "roll": "tilted towards the right shoulder",
}


class Check(NamedTuple):
    name: str
    label: str
    kind: Literal["angle", "turn", "overlap"]
    about: str  # what it reads, in plain words

    @property
    def unit(self) -> str:
        """Of its readings, as it is written after a number."""
        return " mm" if self.kind == "overlap" else "°"


def _angle_check(triplet: Triplet) -> Check:
    vertex, base, end = (
        " ".join(_PLAIN_WORDS.get(word, word) for word in JOINT_NAMES[joint].split("_"))
        for joint in (triplet.vertex, triplet.base, triplet.end)
    )
    about = f"The angle at the {vertex}, between the {base} and the {end}. 180° is straight."
    return Check(triplet.name, triplet.label, "angle", about)


def _overlap_checks() -> list[Check]:
    rows = []
    for side in (side.name for side in SIDES):
        arm = f"the {side} hand or forearm"
        rows += [
            (f"{side}_arm_in_head", f"{arm} is inside the head or neck"),
            (f"{side}_arm_in_torso", f"{arm} is inside the torso"),
            (f"{side}_finger_in_hand", f"a {side} finger is inside another, or inside its palm"),
        ]
    rows.append(("arm_in_arm", "a hand or forearm is inside the other hand or arm"))
    return [Check(name, name.replace("_", " "), "overlap", f"How deep {what}.") for name, what in rows]


# A check is known by its place here. An angle's is the same as its triplet's.
CHECKS = (
    *map(_angle_check, TRIPLETS),
    *(Check(f"head_{turn}", f"head {turn}", "turn", f"How far the head is {way}.") for turn, way in _TURNS.items()),
    *_overlap_checks(),
)
CHECK_NAMES = tuple(check.name for check in CHECKS)
ANGLES, TURNS, OVERLAPS = (
    [number for number, check in enumerate(CHECKS) if check.kind == kind] for kind in ("angle", "turn", "overlap")
)


def allowed_readings(limits: Limits) -> np.ndarray:
    """(2, checks): the least and the greatest reading that passes, in degrees or millimetres."""
    return np.hstack([limits.degrees, TURN_RANGES, np.tile([[0], [MILLIMETRES * TOLERANCE]], len(OVERLAPS))])


def _check_of(first: Part, second: Part) -> int:
    if first.side is None:
        return -1  # the first of a pair is always on an arm
    if second.side is None:
        return CHECK_NAMES.index(f"{first.side.name}_arm_in_{'torso' if second.region == 'torso' else 'head'}")
    return CHECK_NAMES.index(f"{first.side.name}_finger_in_hand" if first.side == second.side else "arm_in_arm")


CHECK_OF_PAIR = np.array([[_check_of(first, second) for second in PARTS] for first in PARTS])
