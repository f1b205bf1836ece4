"""What a container hands over: one clip's numbers, before they have a meaning."""

from dataclasses import dataclass

import numpy as np

from signstudio.core.clip.clip import UNNAMED, check_frames
from signstudio.core.support.errors import InputError

WHOLE = "whole"  # the part that stands for an array which the file does not divide
SPARSEST = 30  # frame numbers for each frame that is there

# Each part that the file names, as (frames, points, values) or (frames, numbers).
Parts = dict[str, np.ndarray]


@dataclass(frozen=True)
class Recording:
    people: list[Parts]  # one person may be at different places of this list in different frames
    name: str = UNNAMED
    format: str = ""  # for the clip's source; if empty, the tracker that the layout belongs to
    fps: float | None = None
    picture: tuple[float, float] | None = None  # its width and height in pixels
    square_pixels: bool = False  # x and y are known to be in one unit, whatever their size
    named_body: bool = False  # its points had names, and were put in MediaPipe's order
    has_confidence: bool = False  # the third value of each point is known to be one
    expression: np.ndarray | None = None  # (frames, 52) ARKit weights, NaN where no face was seen
    glosses: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def frame_places(numbers: np.ndarray) -> np.ndarray:
    """The row of each frame number. They may start anywhere, and skip frames in which nothing was seen."""
    if not np.isfinite(numbers).all() or (numbers % 1).any():
        raise InputError("its frame numbers are not all whole numbers")
    span, count = int(numbers.max() - numbers.min()) + 1, len(np.unique(numbers))
    check_frames(span)
    if span > SPARSEST * count + 100:
        raise InputError(f"its {count:,} frames have numbers {span:,} apart, so most are missing; number them in turn")
    return (numbers - numbers.min()).astype(int)


def placed(rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each row at its place, with NaN between."""
    spread = np.full((places.max() + 1, *rows.shape[1:]), np.nan, np.result_type(rows, np.float32))
    spread[places] = rows
    return spread
