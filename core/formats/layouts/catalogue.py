"""The orders in which people store landmarks. Adding a layout here makes every container read it."""

from typing import NamedTuple

BODY, LEFT_HAND, RIGHT_HAND, FACE = "body", "left hand", "right hand", "face"
HAND_POINTS = 21
FACE_POINTS = (468, 478, 128, 70, 68)  # MediaPipe's two meshes and their contours, OpenPose, COCO-WholeBody


class BodyOrder(NamedTuple):
    tracker: str
    names: tuple[str, ...]  # of its first points, in MediaPipe's words
    counts: tuple[int, ...]  # how many points it may have in all


def _paired(joints: str) -> list[str]:
    return [f"{side}_{joint}" for joint in joints.split() for side in ("left", "right")]


_ARMS = [f"{side}_{joint}" for side in ("right", "left") for joint in ("shoulder", "elbow", "wrist")]
_LEGS = [f"{side}_{joint}" for side in ("right", "left") for joint in ("hip", "knee", "ankle")]
_EYES_AND_EARS = ["right_eye", "left_eye", "right_ear", "left_ear"]
_COCO = ("nose", *_paired("eye ear shoulder elbow wrist hip"))
MEDIAPIPE_NAMES = (
    "nose",
    *(f"{side}_{part}" for side in ("left", "right") for part in ("eye_inner", "eye", "eye_outer")),
    *_paired("ear"),
    "mouth_left",
    "mouth_right",
    *_paired("shoulder elbow wrist pinky index thumb hip knee ankle heel foot_index"),
)
HAND_NAMES = (
    "wrist",
    *(f"thumb_{joint}" for joint in ("cmc", "mcp", "ip", "tip")),
    *(
        f"{finger}_{joint}"
        for finger in ("index_finger", "middle_finger", "ring_finger", "pinky")
        for joint in ("mcp", "pip", "dip", "tip")
    ),
)

MEDIAPIPE = BodyOrder("mediapipe", MEDIAPIPE_NAMES, (33, 25, 23))
SKELETON = BodyOrder("skeleton", ("nose", "neck", *_ARMS), (8,))
BODY_25 = BodyOrder("openpose", ("nose", "neck", *_ARMS, "mid_hip", *_LEGS, *_EYES_AND_EARS), (25,))
BODY_18 = BodyOrder("openpose", ("nose", "neck", *_ARMS, *_LEGS, *_EYES_AND_EARS), (18,))
BODY_25B = BodyOrder("openpose-25b", _COCO, (25,))
COCO = BodyOrder("coco-wholebody", _COCO, (17, 23, 26))
REDUCED = BodyOrder("mediapipe-reduced", tuple(_paired("shoulder elbow wrist hip")), (8,))
SLRTP = BodyOrder("slrtp", (*_ARMS, "right_hip", "left_hip"), (8,))
BODY_ORDERS = (MEDIAPIPE, SKELETON, BODY_25, BODY_18, BODY_25B, COCO, REDUCED)


class Layout(NamedTuple):
    """All of a frame's points in one row. Layouts of one name differ in their number of points."""

    name: str
    order: BodyOrder
    blocks: tuple[tuple[str, int], ...]  # each part in turn, with its number of points

    @property
    def points(self) -> int:
        return sum(count for _, count in self.blocks)


def _layouts(name: str, order: BodyOrder, *rows: str) -> list[Layout]:
    """A row such as "B33 F468 L21 R21" gives the body, face, left hand and right hand. X is for unused points."""
    parts = {"B": BODY, "F": FACE, "L": LEFT_HAND, "R": RIGHT_HAND, "X": "unused"}
    return [Layout(name, order, tuple((parts[block[0]], int(block[1:])) for block in row.split())) for row in rows]


# Which hand comes first never matters, since each is given to the nearest wrist.
LAYOUTS = (
    *_layouts("skeleton", SKELETON, "B8 L21 R21"),
    *_layouts("mediapipe", MEDIAPIPE, "B33 L21 R21", "B25 L21 R21", "B33 F468 L21 R21", "B33 F478 L21 R21"),
    *_layouts("mediapipe", MEDIAPIPE, "B33 F468 L21 R21 X33", "B33 F478 L21 R21 X33"),  # then the world landmarks
    *_layouts("mediapipe-hands-first", MEDIAPIPE, "L21 R21 B33", "L21 R21 B33 F468", "L21 R21 B33 F478"),
    *_layouts("mediapipe-face-first", MEDIAPIPE, "F468 L21 B33 R21", "F478 L21 B33 R21", "L21 B33 R21"),
    *_layouts("mediapipe-face-last", MEDIAPIPE, "B33 L21 R21 F468", "B33 L21 R21 F478"),
    *_layouts("mediapipe-hands-last", MEDIAPIPE, "F468 B33 L21 R21", "F478 B33 L21 R21"),
    *_layouts("mediapipe-body-last", MEDIAPIPE, "F468 L21 R21 B33", "F478 L21 R21 B33"),
    *_layouts("mediapipe-reduced", REDUCED, "B8 F128 L21 R21"),
    *_layouts("slrtp", SLRTP, "B8 R21 L21 F128"),
    *_layouts("openpose", BODY_25, "B25 L21 R21", "B25 F70 L21 R21"),
    *_layouts("openpose", BODY_18, "B18 L21 R21", "B18 F70 L21 R21", "B24 F68 L21 R21"),  # the last is DWPose's
    *_layouts("openpose-face-last", BODY_25, "B25 L21 R21 F70"),
    *_layouts("openpose-25b", BODY_25B, "B25 L21 R21", "B25 F70 L21 R21"),
    *_layouts("openpose-135", BODY_25B, "B25 L20 R20 F70"),  # its hands share the body's wrists
    *_layouts("coco-wholebody", COCO, "B23 F68 L21 R21", "B26 F68 L21 R21"),  # the second is Halpe's
)
LAYOUT_NAMES = tuple(dict.fromkeys(layout.name for layout in LAYOUTS))
