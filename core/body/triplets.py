"""The 43 joint angles that have limits."""

from typing import NamedTuple

from signstudio.core.body.skeleton import FINGERS, JOINT_NAMES, LEFT, NECK, NOSE, RIGHT, SIDES


class Triplet(NamedTuple):
    """The angle at `vertex` between `base` and `end`; 180 degrees is straight."""

    name: str
    kind: str  # triplets of one kind share a row in a limit table
    base: int
    vertex: int
    end: int

    @property
    def label(self) -> str:
        words = (word.upper() if word in ("cmc", "mcp", "pip", "dip", "ip") else word for word in self.name.split("_"))
        return " ".join(words)


def _triplets() -> list[Triplet]:
    triplets = [
        Triplet("neck_right", "neck", RIGHT.shoulder, NECK, NOSE),
        Triplet("neck_left", "neck", LEFT.shoulder, NECK, NOSE),
        Triplet("shoulder_line", "shoulder_line", RIGHT.shoulder, NECK, LEFT.shoulder),
    ]
    for side in SIDES:
        for kind, *joints in (
            ("shoulder", NECK, side.shoulder, side.elbow),
            ("elbow", side.shoulder, side.elbow, side.wrist),
            ("wrist", side.elbow, side.wrist, side.finger("middle")),
            ("thumb_spread", side.finger("index"), side.root, side.finger("thumb")),
            ("palm_spread", side.finger("index"), side.root, side.finger("little")),
        ):
            triplets.append(Triplet(f"{side.name}_{kind}", kind, *joints))
        for finger in FINGERS:
            chain = [side.root, *(side.finger(finger, joint) for joint in range(4))]
            for base, vertex, end in zip(chain, chain[1:], chain[2:], strict=False):
                name = JOINT_NAMES[vertex]
                kind = f"{'thumb' if finger == 'thumb' else 'finger'}_{name.rpartition('_')[2]}"
                triplets.append(Triplet(name, kind, base, vertex, end))
    return triplets


TRIPLETS = tuple(_triplets())
TRIPLET_NAMES = tuple(triplet.name for triplet in TRIPLETS)
BASES = [triplet.base for triplet in TRIPLETS]
VERTICES = [triplet.vertex for triplet in TRIPLETS]
ENDS = [triplet.end for triplet in TRIPLETS]


def of_kind(*kinds: str) -> list[int]:
    """Indices of the triplets of these kinds: the right side first, fingers from thumb to little."""
    return [index for index, triplet in enumerate(TRIPLETS) if triplet.kind in kinds]


# Only these have a hinge that the joints reveal, so only they can tell forwards from backwards.
HINGED = of_kind("finger_mcp", "finger_pip", "finger_dip")
