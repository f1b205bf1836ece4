"""Arcs that span the angles at joints, such as those that break their limits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signstudio.core.body.angles import limbs
from signstudio.core.body.skeleton import Side
from signstudio.core.body.triplets import TRIPLETS, VERTICES
from signstudio.core.body.vectors import angle_between, cross, to_columns, turning_axis
from signstudio.core.refiner.audit import Audit
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.marks import LINE, lines, rings, strips
from signstudio.core.scene.mesh import Mesh

VIOLATION = (1.0, 0.16, 0.35)
STEPS = 16
REACH = 14  # pixels
_RADII = np.array(
    [0.036 if t.kind.startswith(("finger", "thumb_")) else 0.06 if "spread" in t.kind else 0.085 for t in TRIPLETS]
)
_RING = 0.3  # of the arc's radius


class Arcs(NamedTuple):
    triplets: np.ndarray  # (N,)
    joints: np.ndarray  # (N, 3)
    curves: np.ndarray  # (N, STEPS, 3)

    def meshes(self, camera: Camera, colour: Sequence[float] = VIOLATION, half_width: float = LINE) -> list[Mesh]:
        """A translucent fan with a solid edge, and a ring that marks the joint even when the arc is seen edge on."""
        centres = np.broadcast_to(self.joints[:, None], self.curves.shape)
        return [
            strips(np.stack([centres, self.curves], axis=1), colour, (0.6, 0.25)),
            lines(self.curves, camera, colour, half_width),
            rings(self.joints, _RING * _RADII[self.triplets], camera, colour),
        ]


def violation_arcs(report: Audit, frame: int, pose: np.ndarray, hand: Side | None = None) -> Arcs:
    """`pose` is that of the avatar on which they are drawn."""
    return arcs_at(pose, np.flatnonzero(report.violations[frame]), hand)


def triplets_near(
    report: Audit,
    frame: int,
    pose: np.ndarray,
    camera: Camera,
    size: tuple[int, int],
    point: tuple[float, float],
    hand: Side | None,
) -> list[int]:
    """The broken triplets whose arcs are at a point of a picture, or else the triplets of the nearest joint."""

    def distances(points: np.ndarray) -> np.ndarray:
        return np.linalg.norm(camera.project(points, *size)[..., :2] - point, axis=-1)

    arcs = violation_arcs(report, frame, pose, hand)
    centres = arcs.joints[:, None]
    to_arcs = distances(np.concatenate([centres, arcs.curves, (centres + arcs.curves) / 2], axis=1)).min(axis=1)
    broken = [int(arcs.triplets[arc]) for arc in to_arcs.argsort() if to_arcs[arc] < REACH]
    triplets = _of_hand(np.arange(len(TRIPLETS)), hand)
    to_joints = distances(pose[VERTICES][triplets])
    return broken or triplets[(to_joints < REACH) & (to_joints < to_joints.min() + 1)].tolist()


def arcs_at(pose: np.ndarray, triplets: np.ndarray, hand: Side | None = None) -> Arcs:
    triplets = _of_hand(triplets, hand)
    base, end = (limb[:, triplets] for limb in limbs(to_columns(pose)))
    swept = angle_between(base, end) * np.linspace(0, 1, STEPS)
    curves = base * np.cos(swept) + cross(turning_axis(base, end), base) * np.sin(swept)
    joints = pose[VERTICES][triplets]
    return Arcs(triplets, joints, joints[:, None] + _RADII[triplets, None, None] * curves.transpose(1, 2, 0))


def _of_hand(triplets: np.ndarray, hand: Side | None) -> np.ndarray:
    return triplets[np.isin(np.take(VERTICES, triplets), np.r_[hand.wrist, hand.hand])] if hand else triplets
