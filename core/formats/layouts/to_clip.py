"""Turns recordings into clips: picks the layout and the signer, then cleans tracked points or orients true 3-D ones."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from signstudio.core.body.skeleton import LEFT, NOSE, RIGHT, ROOTS, SHOULDERS
from signstudio.core.clip.clip import UNNAMED, Clip, check_frames
from signstudio.core.formats.hints import Hints
from signstudio.core.formats.layouts.catalogue import MEDIAPIPE, REDUCED, SKELETON
from signstudio.core.formats.layouts.choice import NEIGHBOURS_ASKED, choose_layout, fullest, judged
from signstudio.core.formats.layouts.people import check_people, signer
from signstudio.core.formats.layouts.reading import Reading, readings
from signstudio.core.formats.layouts.recording import WHOLE, Recording
from signstudio.core.formats.layouts.solid import from_solid
from signstudio.core.formats.layouts.values import Third, seen_points
from signstudio.core.formats.mediapipe import from_fractions
from signstudio.core.formats.tracking.landmarks import NO_BODY, Landmarks, clean
from signstudio.core.formats.tracking.plausible import is_a_body, typical
from signstudio.core.support.errors import DAMAGE, InputError

FLAT = 0.03  # of a hand's size; less depth than this is in another unit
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
    judged_points, third = judged(recording, readings(parts, recording.named_body)[layout])
    people = [seen_points(readings(each, recording.named_body)[layout], third) for each in recording.people]
    if not is_a_body(judged_points.joints()[..., : 3 if third == Third.TRUE_DEPTH else 2]):
        notes.append("Its points do not have a person's proportions, so the file may be mislabelled.")
    reading = _without_padding(signer(people, hints.person, notes))
    hints = replace(hints, fps=hints.frame_rate(notes, recording.fps))
    if reading.face is not None and np.isnan(reading.named(["nose"])).all():
        notes.append("It has no nose, so the middle of the face stands in.")

    format = recording.format or ("array" if reading.order == SKELETON else reading.order.tracker)
    if third == Third.TRUE_DEPTH:
        clip = from_solid(reading, format, hints, notes)
    elif not recording.square_pixels and _in_fractions(reading):
        stated_aspect = recording.picture[0] / recording.picture[1] if recording.picture else None
        hints = replace(hints, aspect=hints.aspect or stated_aspect)
        clip = from_fractions(reading.as_mediapipe(), hints, notes, reading.face)
    else:
        clip = clean(_landmarks(reading, recording.picture, hints, notes), hints.relaxed)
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


def _landmarks(reading: Reading, picture: tuple[float, float] | None, hints: Hints, notes: list[str]) -> Landmarks:
    """From square pixels. MediaPipe's z is 0 at a hand's root, and people may or may not have scaled it with x."""
    joints, (width, height) = reading.joints(), picture or (1.0, np.inf)
    hands = np.concatenate([joints[:, side.hand] - joints[:, [side.root]] for side in (LEFT, RIGHT)])
    depth, size = typical(np.ptp(hands[..., 2], axis=1)), typical(np.ptp(hands[..., :2], axis=1).max(axis=1))
    as_tracked = typical(np.abs(joints[:, ROOTS, 2])) < 0.1 * depth
    depth_unit = width if as_tracked and depth < min(1, FLAT * size) else 1.0
    scale_known = as_tracked and FLAT * size < depth * depth_unit < 3 * size

    shoulders = joints[:, SHOULDERS, :2]
    stretch = hints.aspect if hints.aspect and typical(np.abs(shoulders)) < 2 else 1.0
    units = (stretch, 1.0, depth_unit)
    upright_in_picture = as_tracked and 0 < typical(joints[:, NOSE, 1]) < typical(shoulders[..., 1]) < height
    return Landmarks(
        joints * units,
        hints.frame_rate(notes),
        format="",
        has_depth=depth > 0,
        assumptions=tuple(notes),
        units=units,
        depth_scale_known=scale_known,
        face=None if reading.face is None else reading.face * units,
        bottom=height if upright_in_picture else np.inf,
    )
