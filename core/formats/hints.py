"""What a user can tell a reader about a file, in place of what it would infer."""

from collections.abc import Iterable
from dataclasses import dataclass

from signstudio.core.clip.clip import MAX_FPS, MIN_FPS, Clip, check_fps
from signstudio.core.formats.layouts.catalogue import LAYOUT_NAMES
from signstudio.core.support.errors import InputError
from signstudio.core.support.wording import first_few

USUAL_FPS = 25.0
ASSUMED_RATE = f"The frame rate is not stored; {USUAL_FPS:g} fps was assumed."  # stored clips are known by these words
CHOICES = {
    "layout": LAYOUT_NAMES,
    "sides": ("as-labelled", "swapped"),
    "hands": ("interpolated", "relaxed"),
    "person": ("left", "right"),
}


@dataclass(frozen=True)
class Hints:
    """Anything left as None is read from the file, or inferred and noted in the clip's assumptions."""

    fps: float | None = None  # in place of any rate that the file states
    aspect: float | None = None  # the image's width over its height
    layout: str | None = None  # of points that the file does not name
    sides: str | None = None  # whether what the file calls left is the signer's left
    hands: str | None = None  # the shape given to a hand that the tracker lost
    default_fps: float | None = None  # for a file that states no rate, or an impossible one
    person: str | None = None  # where the signer is in a picture of several people

    def __post_init__(self) -> None:
        for rate in (self.fps, self.default_fps):
            if rate is not None:
                check_fps(rate)
        if self.aspect is not None and not 0.1 <= self.aspect <= 10:
            raise InputError(f"an aspect ratio of {self.aspect:g} is outside 0.1 to 10")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{name} is one of {', '.join(choices)}, not {getattr(self, name)!r}")

    @property
    def relaxed(self) -> bool:
        return self.hands == "relaxed"

    def frame_rate(self, notes: list[str], stated: float | None = None) -> float:
        """The rate to use for a file that states this one. A guess is added to `notes`."""
        if self.fps:
            return self.fps
        if stated is not None and (MIN_FPS <= stated <= MAX_FPS or not self.default_fps):
            check_fps(stated)
            return stated
        if not self.default_fps:
            notes.append(ASSUMED_RATE)
        return self.default_fps or USUAL_FPS


def rate_was_assumed(clip: Clip) -> bool:
    return ASSUMED_RATE in clip.source.assumptions


def rate_remark(clips: Iterable[Clip], default_fps: float | None = None) -> str:
    """What to tell a user about the rates of the clips that were just read, if anything."""
    return remark_on_rates([(clip.name, clip.fps, rate_was_assumed(clip)) for clip in clips], default_fps)


def remark_on_rates(rates: list[tuple[str, float, bool]], default_fps: float | None = None) -> str:
    """`rate_remark`, from each clip's name, its rate, and whether that was assumed."""
    if assumed := [name for name, _, was_assumed in rates if was_assumed]:
        advice = "If that is wrong, give --fps."
        return f"The frame rate is not stored for {first_few(assumed, 3)}; {USUAL_FPS:g} fps was assumed. {advice}"
    if kept := [name for name, fps, _ in rates if default_fps and fps != default_fps]:
        return f"The frame rate that is stored for {first_few(kept, 3)} was kept. To replace it, give --force-fps."
    return ""
