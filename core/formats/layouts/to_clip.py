"""Turns recordings into clips: picks the layout and the signer, then cleans tracked points or orients true 3-D ones."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from signstudio.core.body.skeleton import LEFT, RIGHT, ROOTS, SHOULDERS
from signstudio.core.clip.clip import UNNAMED, Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.catalogue import MEDIAPIPE, REDUCED, SKELETON
from signstudio.core.formats.layouts.choice import NEIGHBOURS_ASKED, choose_layout, fullest, judged
from signstudio.core.formats.layouts.people import check_people, signer
from signstudio.core.formats.layouts.reading import Reading, readings
from signstudio.core.formats.layouts.recording import WHOLE, Recording
from signstudio.core.formats.layouts.solid import from_solid
from signstudio.core.formats.layouts.values import Third, seen_points
from signstudio.core.formats.mediapipe import HEAD_POINTS, from_fractions
from signstudio.core.formats.tracking.landmarks import NO_BODY, Landmarks, clean
from signstudio.core.formats.tracking.plausible import typical
from signstudio.core.support.errors import DAMAGE, InputError

Container = Callable[[Path], Iterable[Recording]]


def read_clips(container: Container, path: Path, hints: Hints) -> Iterator[Clip]:
    for recording in container(path):
        try:
            yield to_clip(recording, hints, _neighbours(container, path))
        except InputError as error:
            if recording.name in (UNNAMED, path.name):
                raise
            raise type(error)(f"{recording.name}: {error}") from error


def to_clip(recording: Recording, hints: Hints, neighbours: Iterable[Recording] = ()) -> Clip:
    check_people(len(recording.people))
    parts, notes = fullest(recording), list(recording.notes)
    check_frames(min(map(len, parts.values()), default=0))
    layout = choose_layout(recording, hints.layout, neighbours)
    if WHOLE in parts and not recording.format:
        notes.append(f"Its shape is {parts[WHOLE].shape}, which was read in the {layout} layout.")
    elif not recording.named_body and not recording.format:
        notes.append(f"Its body was read in the {layout} layout.")
    _, third = judged(recording, readings(parts, recording.named_body)[layout])
    people = [seen_points(readings(each, recording.named_body)[layout], third) for each in recording.people]
    reading = _without_padding(signer(people, hints.person, notes))
    hints = replace(hints, fps=hints.frame_rate(notes, recording.fps))
    if reading.face is not None and np.isnan(reading.named(["nose"])).all():
        notes.append("It has no nose, so the middle of the face stands in.")

    format = recording.format or ("array" if reading.order == SKELETON else reading.order.tracker)
    if third == Third.TRUE_DEPTH:
        clip = from_solid(reading, format, hints, notes)
    elif recording.pixels_across is None and _in_fractions(reading):
        clip = from_fractions(
            reading.as_mediapipe(), replace(hints, aspect=hints.aspect or recording.aspect), notes, reading.face
        )
    else:
        clip = clean(_landmarks(reading, recording.pixels_across, hints, notes), hints.relaxed)
    if reading.order == SKELETON and third != Third.TRUE_DEPTH:
        format += "-2d"
    return replace(clip, name=recording.name, glosses=recording.glosses, source=replace(clip.source, format=format))


def _neighbours(container: Container, path: Path) -> Iterator[Recording]:
    """The recordings of the file itself, then those of its kind beside it."""
    alike = (other for other in sorted(path.resolve().parent.iterdir()) if other.suffix == path.suffix)
    for other in (path, *islice((other for other in alike if other.name != path.name), NEIGHBOURS_ASKED)):
        with suppress(OSError, ValueError, *DAMAGE):
            if other.stat().st_size <= 20 * path.stat().st_size:
                yield from container(other)


def _without_padding(reading: Reading) -> Reading:
    """Less the frames at the end that have no body, with which people fill clips to one length."""
    used = np.flatnonzero(np.isfinite(reading.body[..., 0]).any(axis=1))
    if not len(used):
        raise InputError(NO_BODY)
    return reading.each(lambda points: points[: used[-1] + 1])


def _in_fractions(reading: Reading) -> bool:
    """Whether x and y are shares of the picture's width and height. MediaPipe's stay stretched when normalised."""
    shoulders = reading.joints()[:, SHOULDERS, :2]
    if reading.order in (MEDIAPIPE, REDUCED):
        return typical(np.abs(shoulders)) < 2
    return 0 < typical(shoulders.min(axis=(1, 2))) < typical(shoulders.max(axis=(1, 2))) < 1


def _landmarks(reading: Reading, pixels_across: float | None, hints: Hints, notes: list[str]) -> Landmarks:
    """From square pixels. MediaPipe's z is 0 at a hand's root, and people may or may not have scaled it with x."""
    joints = reading.joints()
    hands = np.concatenate([joints[:, side.hand] - joints[:, [side.root]] for side in (LEFT, RIGHT)])
    depth, size = typical(np.ptp(hands[..., 2], axis=1)), typical(np.ptp(hands[..., :2], axis=1).max(axis=1))
    as_tracked = typical(np.abs(joints[:, ROOTS, 2])) < 0.1 * depth
    in_picture_widths = as_tracked and pixels_across is not None and depth < min(1, 0.03 * size)
    depth_unit = pixels_across if pixels_across and in_picture_widths else 1.0
    scale_known = as_tracked and 0.03 * size < depth * depth_unit < 3 * size

    stretch = hints.aspect if hints.aspect and typical(np.abs(joints[:, SHOULDERS, :2])) < 2 else 1.0
    units = (stretch, 1.0, depth_unit)
    face = reading.face
    if reading.order == MEDIAPIPE and (face is None or np.isnan(face).all()):
        face = reading.body[:, HEAD_POINTS]
    face = None if face is None else face * units
    fps = hints.frame_rate(notes)
    return Landmarks(joints * units, fps, "", depth > 0, tuple(notes), units, scale_known, face=face)
