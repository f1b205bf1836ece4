"""The 3-D view of one version, with close-ups of its hands."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from signstudio.app.window.stage import overlays
from signstudio.app.window.stage.canvas import Canvas
from signstudio.app.window.stage.renderer import Renderer
from signstudio.app.window.state.viewpoint import Viewpoint
from signstudio.app.window.widgets.controls import tip
from signstudio.app.window.widgets.theme import rgb, theme
from signstudio.core.body.skeleton import SIDES, Side
from signstudio.core.clip.clip import Clip
from signstudio.core.refiner.audit import Audit
from signstudio.core.scene.arcs import arcs_at, triplets_near, violation_arcs
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import figure, ghost, hand_faces
from signstudio.core.scene.mesh import Mesh

DEGREES_PER_PIXEL = 0.4
CLOSE_UP = 0.29  # of the view's width


class FigureView(Canvas):
    """Drag to orbit, drag with another button to pan, scroll to zoom, click a joint to select it."""

    def __init__(self, renderer: Renderer, viewpoint: Viewpoint) -> None:
        super().__init__(renderer)
        self.viewpoint = viewpoint
        self.ghost: tuple[Clip, int] | None = None
        self._pressed, self._grabbed = QPointF(), QPointF()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(220, 180)

    def close_ups(self) -> list[tuple[Side, QRect, Camera]]:
        """Each is in the lower corner on its own hand's side of the picture."""
        if not (self.report and self.viewpoint.options["close_ups"]) or self.camera.anchor in ("right", "left"):
            return []
        size, pose = round(min(CLOSE_UP * self.width(), 0.42 * self.height())), self.report.clip.joints[self.frame]
        sides = SIDES if self.camera.axes()[0, 0] > -0.1 else SIDES[::-1]
        return [
            (side, QRect(x, self.height() - size, size, size), self.viewpoint.camera.on_hand(side).following(pose))
            for side, x in zip(sides, (0, self.width() - size), strict=True)
        ]

    def triplets_at(self, position: QPointF) -> list[int]:
        """Those under a point of the view or of a close-up, with broken ones first."""
        if self.report is None:
            return []
        views = [*self.close_ups(), (None, self.rect(), self.camera)]
        side, box, camera = next((view for view in views if view[1].contains(position.toPoint())), views[-1])
        point = position.x() - box.x(), position.y() - box.y()
        return triplets_near(self.report, self.frame, camera, (box.width(), box.height()), point, side)

    def paint_figure(self, painter: QPainter, report: Audit) -> None:
        clip, box, camera = report.clip, self.rect(), self.camera
        solid = figure(clip, self.frame, camera)
        glassy = [ghost(*self.ghost, camera, rgb(theme().ghost))] if self.ghost else []
        self.paint_meshes(painter, box, camera, solid, glassy, self._marks(report, camera, None))
        if self.viewpoint.options["trails"]:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            overlays.paint_trails(painter, box, clip, self.frame, camera)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if camera.anchor == "body":
            overlays.paint_sides(painter, box, clip.joints[self.frame], camera)
        for side, inset, near in self.close_ups():
            hand, *ghosts = (mesh._replace(faces=hand_faces(side)) for mesh in (solid, *glassy))
            self.paint_meshes(painter, inset, near, hand, ghosts, self._marks(report, near, side))
            painter.setPen(QColor(theme().line))
            painter.drawRect(inset.adjusted(0, 0, -1, -1))
            overlays.paint_plate(painter, inset, Qt.AlignmentFlag.AlignTop, side.name, theme().sides[SIDES.index(side)])
        overlays.paint_captions(painter, box, report, self.frame, self.viewpoint.triplet)

    def _marks(self, report: Audit, camera: Camera, side: Side | None) -> list[Mesh]:
        marks, chosen = [], self.viewpoint.triplet
        pose = report.clip.joints[self.frame]
        if chosen is not None and len((arcs := arcs_at(pose, np.array([chosen]), side)).triplets):
            marks.append(arcs.mesh(replace(camera, zoom=camera.zoom / 3), rgb(theme().chosen)))
        if report.violations[self.frame].any() and len((arcs := violation_arcs(report, self.frame, side)).triplets):
            marks.append(arcs.mesh(camera))
        return marks

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._grabbed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = (event.position() - self._pressed).manhattanLength() < QApplication.startDragDistance() / 2
        if clicked and event.button() == Qt.MouseButton.LeftButton:
            near, chosen = self.triplets_at(event.position()), self.viewpoint.triplet
            # Some joints have several angles, so another click goes on to the next.
            self.viewpoint.choose(near[(near.index(chosen) + 1) % len(near) if chosen in near else 0] if near else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        camera, moved = self.viewpoint.camera, event.position() - self._grabbed
        self._grabbed = event.position()
        if not event.buttons():
            lines = [self.report.describe(self.frame, t) for t in self.triplets_at(event.position()) if self.report]
            QToolTip.showText(event.globalPosition().toPoint(), tip("\n".join(lines)), self)
        elif event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers():
            self.viewpoint.look(camera.orbited(-moved.x() * DEGREES_PER_PIXEL, moved.y() * DEGREES_PER_PIXEL))
        else:
            scale = camera.pixels_per_metre(self.width(), self.height())
            self.viewpoint.look(camera.panned(-moved.x() / scale, moved.y() / scale))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.triplets_at(event.position()):
            self.viewpoint.look(Camera())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms about the pointer, so that what is under it stays there."""
        before, size = self.viewpoint.camera, (self.width(), self.height())
        after = before.zoomed(1.0015 ** event.angleDelta().y())
        shift = 1 / before.pixels_per_metre(*size) - 1 / after.pixels_per_metre(*size)
        self.viewpoint.look(
            after.panned((event.position().x() - size[0] / 2) * shift, (size[1] / 2 - event.position().y()) * shift)
        )
