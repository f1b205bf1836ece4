"""Finds the body, hands and face among named arrays: a table's columns, JSON's keys, or a file's datasets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from signstudio.core.clip.clip import UNNAMED
from signstudio.core.formats.layouts.catalogue import BODY, HAND_POINTS, LEFT_HAND, MEDIAPIPE_NAMES, RIGHT_HAND
from signstudio.core.formats.layouts.names import CONFIDENCE, HANDS, UNUSED, Meaning, Name, meaning, words
from signstudio.core.formats.layouts.people import check_people
from signstudio.core.formats.layouts.reading import as_points, readings
from signstudio.core.formats.layouts.recording import WHOLE, Parts, Recording, frame_places, placed
from signstudio.core.support.errors import InputError

Columns = Mapping[Name, np.ndarray]  # those that are landmarks have frames as their first axis

FRAME_NUMBERS = {"frame", "frames", "frameid", "frameidx", "frameindex", "frameno", "framenum", "framenumber"}
_RATES = {"fps", "framerate", "videofps"}
_TIMES = {"time", "timestamp", "timestampms", "timems", "times", "timestamps", "timesec", "seconds"}
_WIDTHS = {"width", "imagewidth", "videowidth", "framewidth"}
_HEIGHTS = {"height", "imageheight", "videoheight", "frameheight"}
_PEOPLE = {"people", "persons", "instances"}
FILMED_RATES = (5, 240)  # so that a step in time fits either seconds or milliseconds, never both


def plain(key: str) -> str:
    """Frame_ID -> frameid."""
    return "".join(words(key))


def gather(columns: Columns) -> Recording | None:
    """The one recording that these arrays make up, if their names say how."""
    of_people = {name: values for name, values in columns.items() if _PEOPLE & {*map(plain, name)} and values.ndim > 1}
    count = max((values.shape[1] for values in of_people.values()), default=0)
    check_people(count)
    each_person = [{name: values[:, person] for name, values in of_people.items()} for person in range(count)]
    found = [_parts(own) for own in each_person or [dict(columns)]]
    recording = found[0]
    if not recording.people[0]:
        return None
    people = [each.people[0] for each in found]
    frames = {len(values) for values in people[0].values()}
    if len(frames) > 1:
        raise InputError(f"its parts ({', '.join(people[0])}) differ in their number of frames")
    return described(replace(recording, people=people), columns)


def described(recording: Recording, columns: Columns) -> Recording:
    """With the frame numbers, rate and picture that the other arrays state."""
    frames = len(next(iter(recording.people[0].values())))

    def stated(keys: set[str]) -> float | None:
        found = [np.unique(values[np.isfinite(values)]) for values in _called(columns, keys)]
        return next((float(values[0]) for values in found if len(values) == 1), None)

    numbers = next((values for values in _called(columns, FRAME_NUMBERS) if values.shape == (frames,)), None)
    places = np.arange(frames)
    if numbers is not None and np.isfinite(numbers).all():
        if len(np.unique(numbers)) < frames:
            raise InputError("a frame number occurs twice; keep one clip of one person in a file, or name each clip")
        places = frame_places(numbers)
        people = [{part: placed(values, places) for part, values in parts.items()} for parts in recording.people]
        recording = replace(recording, people=people)
    times = next((values for values in _called(columns, _TIMES) if values.shape == (frames,)), None)
    width, height = stated(_WIDTHS), stated(_HEIGHTS)
    fps = stated(_RATES) or (None if times is None else _rate(times, places))
    is_a_picture = width and height and min(width, height) > 1 and 0.1 <= width / height <= 10
    return replace(recording, fps=fps, picture=(width, height) if width and height and is_a_picture else None)


def from_array(array: np.ndarray, name: str = UNNAMED) -> Iterator[Recording]:
    """One clip, or each of a stack of clips."""
    if array.dtype.kind not in "fiu" or array.ndim < 2:
        raise InputError(f"expected frames of numbers, not {array.dtype} of shape {array.shape}")
    array = _squeezed(array)
    if array.ndim > 2 and len(array) and not fits(array) and fits(array[0]):
        if array.shape[1] <= 4:  # too few to be frames
            yield Recording([{WHOLE: array[:, person]} for person in range(array.shape[1])], name)
        else:
            prefix = "" if name == UNNAMED else f"{name}-"
            yield from (Recording([{WHOLE: clip}], f"{prefix}{n}") for n, clip in enumerate(array, start=1))
    else:
        yield Recording([{WHOLE: array}], name)


def from_arrays(arrays: Mapping[str, Any]) -> Iterator[Recording]:
    """From the arrays of an archive, which are read when asked for. They are parts of one clip, or a clip each."""
    small: dict[Name, np.ndarray] = {
        (name,): np.asarray(array) for name, array in arrays.items() if len(array.shape) < 2 and _numeric(array)
    }
    large = {name: array for name, array in arrays.items() if len(array.shape) > 1}
    if 1 < len(large) <= 16 and all(map(_numeric, large.values())):
        whole = {name: np.asarray(array) for name, array in large.items()}
        recording = _gathered_if_one({**small, **{(name,): array for name, array in whole.items()}})
        if recording:
            yield recording
            return
        large = whole
    unfit = [name for name, array in large.items() if not _holds_clips(array.shape)]
    unfit = unfit if len(unfit) < len(large) else []  # if nothing fits, the first one's error says why
    notes = (f"These arrays beside it fit no layout and were not read: {', '.join(unfit)[:300]}.",) if unfit else ()
    for name, array in large.items():
        if name not in unfit:
            for recording in from_array(np.asarray(array), name if len(large) - len(unfit) > 1 else UNNAMED):
                yield replace(described(recording, small), notes=notes)


def fits(array: np.ndarray) -> bool:
    """Whether its shape is that of a known layout."""
    return array.ndim > 1 and len(array) > 0 and bool(readings({WHOLE: array[:1]}))


def _holds_clips(shape: tuple[int, ...]) -> bool:
    blank = _squeezed(np.broadcast_to(np.float32(0), shape))
    return fits(blank) or (len(blank) > 0 and fits(blank[0]))


def _gathered_if_one(columns: Columns) -> Recording | None:
    """Clips may be named for signs such as FACE and LEFT, so names count only if no second array is a whole clip."""
    if sum(fits(values) for name, values in columns.items() if meaning(name).axis not in (CONFIDENCE, UNUSED)) > 1:
        return None
    return gather(columns)


def _numeric(array: Any) -> bool:
    return array.dtype.kind in "fiu"


def _called(columns: Columns, keys: set[str]) -> list[np.ndarray]:
    return [values for name, values in columns.items() if name and plain(name[-1]) in keys]


def _rate(times: np.ndarray, places: np.ndarray) -> float | None:
    step = np.ptp(times) / max(np.ptp(places), 1)
    rates = [unit / step for unit in (1, 1000) if step > 0]
    return next((float(f"{rate:.3g}") for rate in rates if FILMED_RATES[0] <= rate <= FILMED_RATES[1]), None)


def _squeezed(array: np.ndarray) -> np.ndarray:
    """Without the axis that some trackers keep for a list of one person."""
    return array[:, 0] if array.ndim > 2 and array.shape[1] == 1 else array


def _parts(columns: Columns) -> Recording:
    pieces: dict[str, list[tuple[Meaning, np.ndarray]]] = defaultdict(list)
    sideless = list[int]()
    for name, values in columns.items():
        what = meaning(name)
        if values.ndim == 0 or what.axis == UNUSED:
            continue
        if what.part == HANDS and len(what.numbers) > (values.ndim == 1 and what.point is None):  # hand1, hand2
            sideless += [] if what.numbers[0] in sideless else [what.numbers[0]]
            part = (LEFT_HAND, RIGHT_HAND, UNUSED)[min(sideless.index(what.numbers[0]), 2)]
            what = what._replace(part=part, numbers=what.numbers[1:])
        pieces[what.part].append((what, _squeezed(values)))
    pieces.pop(UNUSED, None)
    if BODY in pieces or LEFT_HAND in pieces or RIGHT_HAND in pieces or HANDS in pieces:
        pieces.pop(WHOLE, None)
    assembled = {part: _assembled(part, own) for part, own in pieces.items()}
    parts = {part: values for part, values in assembled.items() if values is not None}
    if (both := parts.pop(HANDS, None)) is not None:
        parts = _each_hand(both) | parts
    named_body = any(what.point is not None for what, _ in pieces.get(BODY, ()))
    axes = {what.axis for what, _ in pieces.get(BODY, pieces.get(WHOLE, ()))}
    return Recording([parts], named_body=named_body, has_confidence=axes >= {"x", CONFIDENCE} and "z" not in axes)


def _assembled(part: str, pieces: list[tuple[Meaning, np.ndarray]]) -> np.ndarray | None:
    """One part's arrays, which may be one for each point, for each axis, or for both."""
    pieces = [piece for piece in pieces if not piece[0].second_choice] or pieces
    by_axis = {
        axis: _points_together(part, [piece for piece in pieces if piece[0].axis == axis])
        for axis in {what.axis for what, _ in pieces}
    }
    points = by_axis.get(None)
    if "x" in by_axis and "y" in by_axis:
        points = np.stack([by_axis[axis] for axis in "xyz" if axis in by_axis], axis=-1)
    if points is None or points.ndim < 2:
        return None
    confidence = by_axis.get(CONFIDENCE)
    if confidence is None or confidence.shape != points.shape[:-1] or points.ndim < 3 or not (confidence > 0).any():
        return points
    if points.shape[-1] == 2:
        return np.concatenate([points, confidence[..., None]], axis=-1)
    return np.where(confidence[..., None] > 0, points, np.nan)


def _points_together(part: str, pieces: list[tuple[Meaning, np.ndarray]]) -> np.ndarray:
    named = {what.point: values for what, values in pieces if what.point is not None}
    numbered = {what.numbers[-1]: values for what, values in pieces if what.numbers}
    if named:
        count, points = len(MEDIAPIPE_NAMES) if part == BODY else HAND_POINTS, named
    elif len(numbered) < 2:
        return max((values for _, values in pieces), key=np.size)
    elif part == BODY and min(numbered) + len(numbered) - 1 < max(numbered) < len(MEDIAPIPE_NAMES):
        count, points = len(MEDIAPIPE_NAMES), numbered  # a selection, which keeps MediaPipe's numbers
    else:
        count, points = len(numbered), dict(enumerate(numbered[number] for number in sorted(numbered)))
    missing = np.full(next(iter(points.values())).shape, np.nan)
    return np.stack([points.get(place, missing) for place in range(count)], axis=1)


def _each_hand(both: np.ndarray) -> Parts:
    if both.ndim > 2 and both.shape[1] == 2:
        return {LEFT_HAND: both[:, 0], RIGHT_HAND: both[:, 1]}
    if (points := as_points(both, [2 * HAND_POINTS])) is not None:
        return {LEFT_HAND: points[:, :HAND_POINTS], RIGHT_HAND: points[:, HAND_POINTS:]}
    return {LEFT_HAND: both}
