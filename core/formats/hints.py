"""What a user can tell a reader about a file, in place of what it would infer."""

from dataclasses import dataclass

from signstudio.core.clip.clip import check_fps
from signstudio.core.support.errors import InputError

USUAL_FPS = 25.0
CHOICES = {
    "layout": ("skeleton", "mediapipe", "mediapipe-face-first", "mediapipe-hands-first"),
    "sides": ("as-labelled", "swapped"),
    "hands": ("interpolated", "relaxed"),
}


@dataclass(frozen=True)
class Hints:
    """Anything left as None is read from the file, or inferred and noted in the clip's assumptions."""

    fps: float | None = None
    aspect: float | None = None  # the image's width over its height
    layout: str | None = None  # of a bare array
    sides: str | None = None  # whether what the file calls left is the signer's left
    hands: str | None = None  # the shape given to a hand that the tracker lost

    def __post_init__(self) -> None:
        if self.fps is not None:
            check_fps(self.fps)
        if self.aspect is not None and not 0.1 <= self.aspect <= 10:
            raise InputError(f"an aspect ratio of {self.aspect:g} is outside 0.1 to 10")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{name} is one of {', '.join(choices)}, not {getattr(self, name)!r}")

    @property
    def relaxed(self) -> bool:
        return self.hands == "relaxed"

    def frame_rate(self, notes: list[str]) -> float:
        """The rate to use for a format that stores none."""
        if self.fps is None:
            notes.append(f"The frame rate is not stored; {USUAL_FPS:g} fps was assumed.")
        return self.fps or USUAL_FPS
