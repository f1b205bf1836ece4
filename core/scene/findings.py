"""Shows what the audit found, and what the refiner did, on any avatar."""

from collections.abc import Sequence

import numpy as np

from signstudio.core.body.directions import length
from signstudio.core.body.shape import PARTS
from signstudio.core.body.skeleton import JOINTS, Side
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.audit import Audit
from signstudio.core.refiner.checks import ANGLES
from signstudio.core.refiner.findings import Finding
from signstudio.core.scene.arcs import VIOLATION, arcs_at, triplets_near, violation_arcs
from signstudio.core.scene.avatar import HANDS, REGION_OF_JOINT, Region
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import Figure
from signstudio.core.scene.marks import discs, lines, rings
from signstudio.core.scene.mesh import Mesh

FILLED_IN = (0.62, 0.62, 0.62)
CORRECTION = (0.2, 0.95, 0.55)
LEAST_CORRECTION = 0.003  # metres
RING = 0.026
CHOSEN_LINE = 0.007  # wider than a violation's arc, so that it shows around one


def lit(figure: Figure, report: Audit, frame: int) -> Figure:
    """Limbs that were filled in rather than observed turn grey, and those that overlap something turn red."""
    clip = report.clip
    in_transition = bool(clip.spans) and not clip.observed[frame].any()
    if not in_transition:
        figure = figure.tinted(~clip.observed[frame] & (REGION_OF_JOINT > Region.HEAD), FILLED_IN)
    limbs = [PARTS[part] for part in report.overlapping_parts(frame) if PARTS[part].side]
    palms = [part.side.root for part in limbs if part.side and part.region == "palm"]  # a character's is one bone
    return figure.tinted([*palms, *(part.joint for part in limbs)], VIOLATION, 0.75)


def finding_marks(figure: Figure, report: Audit, frame: int, camera: Camera, hand: Side | None = None) -> list[Mesh]:
    """An arc for each angle, and a glowing ring for anything else: those of one `hand`, or all."""
    if not report.excess[frame].any():
        return []
    _, places = ringed(figure, report, frame, hand)
    glow = [discs(places, RING, camera, VIOLATION, (0.7, 0.1)), rings(places, RING, camera, VIOLATION)]
    return [*glow, *violation_arcs(report, frame, figure.joints, hand).meshes(camera)]


def chosen_marks(
    figure: Figure, report: Audit, frame: int, check: int, camera: Camera, colour: Sequence[float], hand: Side | None
) -> list[Mesh]:
    if check in ANGLES:
        return arcs_at(figure.joints, np.array([check]), hand).meshes(camera, colour, CHOSEN_LINE)
    if not abs(report.readings[frame, check]) > 0:
        return []
    return [rings(place_on(figure, report, report.finding(frame, check))[None], 1.3 * RING, camera, colour)]


def checks_near(
    figure: Figure,
    report: Audit,
    frame: int,
    camera: Camera,
    size: tuple[int, int],
    point: tuple[float, float],
    hand: Side | None,
) -> list[int]:
    """Those whose marks are at a point of a picture, or else the angles of the nearest joint."""
    checks, places = ringed(figure, report, frame, hand)
    distances = length(camera.project(places, *size)[:, :2] - point)[:, 0]
    in_ring = [
        check for check, away in zip(checks, distances, strict=True) if away < RING * camera.pixels_per_metre(*size)
    ]
    return in_ring + triplets_near(report, frame, figure.joints, camera, size, point, hand)


def ringed(figure: Figure, report: Audit, frame: int, hand: Side | None) -> tuple[list[int], np.ndarray]:
    """The failing checks that are no angles, and their places."""
    found = [each for each in report.findings_at(frame) if each.check not in ANGLES]
    found = [each for each in found if hand is None or HANDS[hand] in REGION_OF_JOINT[list(each.joints)]]
    return [each.check for each in found], np.reshape([place_on(figure, report, each) for each in found], (-1, 3))


def place_on(figure: Figure, report: Audit, finding: Finding) -> np.ndarray:
    """Where a finding is on an avatar, whose joints need not be where the clip's are."""
    joint = finding.joints[0]
    return figure.joints[joint] + finding.place - report.clip.joints[finding.frame, joint]


def place_to_watch(moments: Sequence[tuple[Figure, Audit, int]], chosen: int | None) -> np.ndarray | None:
    """The chosen check's place, or else the worst finding's, in the first audit that has one.

    Between findings it stays with the joint of the nearest in time.
    """
    for figure, report, frame in moments:
        if chosen is not None and abs(report.readings[frame, chosen]) > 0:
            return place_on(figure, report, report.finding(frame, chosen))
        if len(failing := np.flatnonzero(report.excess.any(axis=1))):
            nearest = int(failing[np.abs(failing - frame).argmin()])
            return place_on(figure, report, report.findings_at(nearest)[0])
    return None


def correction_marks(figure: Figure, clip: Clip, frame: int, camera: Camera, hand: Side | None = None) -> list[Mesh]:
    """A line to each joint that the refiner moved, from a dot where it was."""
    if clip.raw is None:
        return []
    back = clip.raw[frame] - clip.joints[frame]
    shown = np.ones(JOINTS, bool) if hand is None else HANDS[hand] == REGION_OF_JOINT
    moved = shown & (length(back)[:, 0] > LEAST_CORRECTION)
    before, after = (figure.joints + back)[moved], figure.joints[moved]
    return [
        lines(np.stack([before, after], axis=1), camera, CORRECTION, 0.0015),
        discs(before, 0.004 / np.sqrt(camera.zoom), camera, CORRECTION),
    ]
