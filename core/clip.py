"""A stretch of signing, and all that is known about it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np

from signstudio.core.body.limits import Limits
from signstudio.core.body.skeleton import bone_lengths
from signstudio.core.errors import InputError, UnclearError

UNNAMED = "clip"
MIN_FPS, MAX_FPS = 1, 500
MAX_FRAMES = 1_000_000
MAX_COORDINATE = 1000.0  # metres


@dataclass(frozen=True)
class Span:
    """The frames of one sign; `end` is exclusive."""

    label: str
    start: int
    end: int
    origin: str = "recorded"  # or generated, lexicon, spelled, clip


@dataclass(frozen=True)
class Source:
    """Where a clip came from, and the way back to that source's coordinates."""

    format: str = ""
    matrix: tuple[tuple[float, ...], ...] = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0))  # source = matrix @ (x, y, z, 1)
    sides_swapped: bool = False  # the source calls our left joints right
    has_depth: bool = True
    assumptions: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Clip:
    """(frames, 50, 3) joints in metres. Frames between `spans` are transitions."""

    joints: np.ndarray
    fps: float = 25.0
    spans: tuple[Span, ...] = ()
    _: KW_ONLY
    name: str = UNNAMED
    observed: np.ndarray = field(default_factory=lambda: np.array(True))  # (frames, 50); False where filled in
    raw: np.ndarray | None = None  # the joints before any refiner
    lengths: np.ndarray | None = None  # (50,) bone lengths of the body, where they are known
    limits: Limits | None = None  # the table it is judged by; None is the paper's
    glosses: tuple[str, ...] = ()
    text: str = ""
    source: Source = field(default_factory=Source)
    settings: Mapping[str, Any] = field(default_factory=dict)  # what reproduces it

    def __post_init__(self) -> None:
        joints = _checked(self.joints)
        check_fps(self.fps)
        if self.raw is not None and _checked(self.raw).shape != joints.shape:
            raise InputError("the unrefined joints differ in length from the joints")
        if self.lengths is not None and not (np.shape(self.lengths) == (50,) and np.all(np.asarray(self.lengths) >= 0)):
            raise InputError("bone lengths must be 50 numbers, none negative")
        if np.shape(self.observed) not in ((), joints.shape[:2]):
            raise InputError(f"the observed mask must have shape {joints.shape[:2]}")
        for span in self.spans:
            if not 0 <= span.start < span.end <= len(joints):
                raise InputError(f"{span.label} spans frames {span.start} to {span.end}, of {len(joints)}")
        normalised = {
            "joints": joints,
            "fps": float(self.fps),
            "spans": tuple(self.spans),
            "observed": np.broadcast_to(np.asarray(self.observed, bool), joints.shape[:2]),
            "glosses": tuple(self.glosses or (span.label for span in self.spans)),
        }
        for name, value in normalised.items():
            object.__setattr__(self, name, value)

    def __len__(self) -> int:
        return len(self.joints)

    def __repr__(self) -> str:
        return f"Clip({self.name!r}, {len(self)} frames at {self.fps:g} fps, {len(self.spans)} signs)"

    @property
    def seconds(self) -> float:
        return len(self) / self.fps

    def reference_lengths(self) -> np.ndarray:
        """(50,) lengths that the bones should have: the model's if generated, else the clip's own medians."""
        return np.median(bone_lengths(self.joints), axis=0) if self.lengths is None else self.lengths

    def unrefined(self) -> Self:
        """The clip as it was before any refiner."""
        if self.raw is None:
            return self
        return replace(self, joints=self.raw, raw=None, settings={**self.settings, "refiner": "off"})

    def spans_within(self, start: int, end: int) -> list[Span]:
        """The spans that have any of these frames."""
        return [span for span in self.spans if span.start < end and span.end > start]

    def span_at(self, frame: int) -> Span | None:
        return next((span for span in self.spans if span.start <= frame < span.end), None)


def check_fps(fps: float) -> None:
    if not MIN_FPS <= fps <= MAX_FPS:
        raise UnclearError(f"a frame rate of {fps:g} is outside {MIN_FPS} to {MAX_FPS}; give the true one as fps")


def check_frames(count: int) -> None:
    if not 0 < count <= MAX_FRAMES:
        raise InputError(f"a clip has 1 to {MAX_FRAMES:,} frames, not {count:,}")


def _checked(joints: np.ndarray) -> np.ndarray:
    joints = np.asarray(joints)
    if joints.shape[1:] != (50, 3) or joints.dtype.kind not in "fiu":
        raise InputError(f"joints must be numbers of shape (frames, 50, 3), not {joints.dtype} {joints.shape}")
    check_frames(len(joints))
    if not -MAX_COORDINATE <= joints.min() <= joints.max() <= MAX_COORDINATE:
        raise InputError(f"joints must be finite and within {MAX_COORDINATE:g} metres of the neck")
    return joints.astype(np.float32, copy=False)
