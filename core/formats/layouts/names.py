"""What a column, key or dataset is, judged by the words in its name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from signstudio.core.formats.layouts.catalogue import BODY, FACE, HAND_NAMES, LEFT_HAND, MEDIAPIPE_NAMES, RIGHT_HAND
from signstudio.core.formats.layouts.recording import WHOLE

HANDS = "hands"  # the part for a hand, or both, with no side named
CONFIDENCE, UNUSED = "confidence", "unused"
Name = tuple[str, ...]  # the keys that lead to an array, outermost first

_WORD = re.compile(r"[23][dD](?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SYNONYMS = {
    "l": ["left"],
    "r": ["right"],
    "lh": ["left", "hand"],
    "rh": ["right", "hand"],
    "lhand": ["left", "hand"],
    "rhand": ["right", "hand"],
    "lefthand": ["left", "hand"],
    "righthand": ["right", "hand"],
    "hands": ["hand"],
    "pose": ["body"],
    "poses": ["body"],
    "faces": ["face"],
    "little": ["pinky"],
    "mp": ["mcp"],
    "finger": [],
}
_AXES = (
    {axis: axis for axis in "xyz"}
    | dict.fromkeys(("c", "conf", "confidence", "confidences", "score", "scores", "likelihood"), CONFIDENCE)
    | dict.fromkeys(("v", "vis", "visibility", "presence"), UNUSED)
)


class Meaning(NamedTuple):
    part: str
    axis: str | None  # None for an array that has all of them
    point: int | None  # its place in MediaPipe's order, if it is named
    numbers: tuple[int, ...]
    second_choice: bool  # such as MediaPipe's world landmarks, whose parts each have their own origin


@lru_cache(4096)
def words(key: str) -> tuple[str, ...]:
    """LShoulder_X -> left, shoulder, x."""
    return tuple(same for word in _WORD.findall(key) for same in _SYNONYMS.get(word.lower(), [word.lower()]))


def meaning(name: Name) -> Meaning:
    # An outer key may name a part for everything within it, as "pose" often does, so the innermost counts.
    start = max((depth for depth, key in enumerate(name) if {"hand", "face", "body"} & {*words(key)}), default=0)
    own = [word for key in name[start:] for word in words(key)]
    everything = [word for key in name for word in words(key)]
    axis = next((_AXES[word] for word in reversed(everything) if word in _AXES), None)
    numbers = tuple(int(word) for word in own if word.isdigit())
    second_choice = bool({"world", "3d"} & {*everything})
    return Meaning(*_part_and_point(own, axis), numbers, second_choice)


def body_point(name: str) -> int | None:
    """Its place in MediaPipe's order."""
    return _named_point(words(name), MEDIAPIPE_NAMES)


def _part_and_point(own: list[str], axis: str | None) -> tuple[str, str | None, int | None]:
    hand = LEFT_HAND if "left" in own else RIGHT_HAND if "right" in own else HANDS
    in_hand, in_body = _named_point(own, HAND_NAMES), _named_point(own, MEDIAPIPE_NAMES)
    if "hand" in own or (in_hand and "body" not in own):  # a wrist, which is point 0, is else the body's
        return hand, axis, in_hand
    if "face" in own:
        return FACE, axis, None
    if "body" in own or in_body is not None:
        return BODY, axis, in_body
    return WHOLE if hand == HANDS else hand, axis, None


def _named_point(own: Sequence[str], names: tuple[str, ...]) -> int | None:
    """The longest of the names whose words are all there."""
    matches = [(len(words(name)), place) for place, name in enumerate(names) if {*words(name)} <= {*own}]
    return max(matches)[1] if matches else None
