"""What a user can tell a reader about a file that does not say it itself."""

from dataclasses import dataclass

from signstudio.core.clip import check_fps
from signstudio.core.errors import InputError

USUAL_FPS = 25.0


@dataclass(frozen=True)
class Hints:
    """Anything left as None is read from the file, or inferred and noted in the clip's assumptions."""

    fps: float | None = None
    aspect: float | None = None  # the image's width over its height

    def __post_init__(self) -> None:
        if self.fps is not None:
            check_fps(self.fps)
        if self.aspect is not None and not 0.1 <= self.aspect <= 10:
            raise InputError(f"an aspect ratio of {self.aspect:g} is outside 0.1 to 10")

    def frame_rate(self, notes: list[str]) -> float:
        """The rate to use for a format that stores none."""
        if self.fps is None:
            notes.append(f"The frame rate is not stored; {USUAL_FPS:g} fps was assumed.")
        return self.fps or USUAL_FPS
