"""An arc at each joint that breaks its limit, spanning the angle."""

from typing import NamedTuple

import numpy as np

from signstudio.core.body.angles import limbs
from signstudio.core.body.audit import Audit
from signstudio.core.body.triplets import TRIPLETS, VERTICES
from signstudio.core.body.vectors import angle_between, cross, to_columns, turning_axis
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.mesh import Mesh, grid_faces

VIOLATION = (1.0, 0.16, 0.35)
STEPS = 16
_RADII = np.array(
    [0.036 if t.kind.startswith(("finger", "thumb_")) else 0.06 if "spread" in t.kind else 0.085 for t in TRIPLETS]
)
_RING = 0.3  # of the arc's radius
_BAND = 0.004  # metres: half the width of the line


class Arcs(NamedTuple):
    triplets: np.ndarray  # (N,) which are broken
    joints: np.ndarray  # (N, 3)
    curves: np.ndarray  # (N, STEPS, 3)

    def mesh(self, camera: Camera) -> Mesh:
        """A translucent fan with a solid edge, and a ring that marks the joint even when the arc is seen edge on."""
        right, up, towards = camera.axes()
        half = _BAND / np.sqrt(camera.zoom)
        width = np.cross(np.gradient(self.curves, axis=1), towards)
        width *= half / (np.linalg.norm(width, axis=-1, keepdims=True) + 1e-9)
        centres = np.broadcast_to(self.joints[:, None], self.curves.shape)
        around = np.linspace(0, 2 * np.pi, STEPS)[:, None]
        circle, radius = np.cos(around) * right + np.sin(around) * up, _RING * _RADII[self.triplets, None, None]
        ring = centres + radius * circle, centres + (radius + half) * circle
        strips = np.stack([centres, self.curves, self.curves - width, self.curves + width, *ring], axis=1)
        colours = np.array([(*VIOLATION, alpha) for alpha in (0.6, 0.25, 1, 1, 1, 1)], np.float32)
        return Mesh(
            strips.reshape(-1, 3).astype(np.float32),
            grid_faces(3 * len(strips), 2, STEPS),
            np.tile(colours.repeat(STEPS, axis=0), (len(strips), 1)),
        )


def violation_arcs(report: Audit, frame: int) -> Arcs:
    broken, pose = np.flatnonzero(report.violations[frame]), report.clip.joints[frame]
    base, end = (limb[:, broken] for limb in limbs(to_columns(pose)))
    swept = angle_between(base, end) * np.linspace(0, 1, STEPS)
    curves = base * np.cos(swept) + cross(turning_axis(base, end), base) * np.sin(swept)
    joints = pose[VERTICES][broken]
    return Arcs(broken, joints, joints[:, None] + _RADII[broken, None, None] * curves.transpose(1, 2, 0))
