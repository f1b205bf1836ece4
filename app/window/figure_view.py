"""The 3-D view of one clip."""

from html import escape
from typing import Any

import numpy as np
from OpenGL import GL
from pyqtgraph.opengl import GLMeshItem, GLViewWidget, shaders
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMatrix4x4, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from signstudio.app.window.viewpoint import Viewpoint
from signstudio.core.body.audit import Audit
from signstudio.core.scene.arcs import violation_arcs
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import BACKGROUND, figure

HOVER_REACH = 14  # pixels
DEGREES_PER_PIXEL = 0.4
_SOLID = {GL.GL_DEPTH_TEST: True, GL.GL_BLEND: False, GL.GL_CULL_FACE: True}
_ON_TOP = {
    GL.GL_DEPTH_TEST: False,
    GL.GL_BLEND: True,
    GL.GL_CULL_FACE: False,
    "glBlendFuncSeparate": (GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE),
}


class FigureView(GLViewWidget):
    """Drag to orbit, drag with another button to pan, scroll to zoom, double-click to reset."""

    def __init__(self, viewpoint: Viewpoint, samples: int) -> None:
        super().__init__()
        surface = self.format()
        surface.setSamples(samples)  # here only: on the whole window it slows software OpenGL badly
        self.setFormat(surface)
        self.viewpoint, self.frame = viewpoint, 0
        self.report: Audit | None = None
        self._grabbed = QPointF()
        # Each view needs its own program: with a shared one, Mesa shows the second view through a stale camera.
        unlit = shaders.ShaderProgram("figure", shaders.getShaderProgram(None).shaders)
        self._figure, self._arcs = (
            GLMeshItem(glOptions=o, computeNormals=False, shader=unlit) for o in (_SOLID, _ON_TOP)
        )
        self._arcs.setDepthValue(1)
        for item in (self._figure, self._arcs):
            item.hide()
            self.addItem(item)
        self.setBackgroundColor(tuple(round(255 * channel) for channel in BACKGROUND))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        viewpoint.moved.connect(self._rebuild)

    def show_frame(self, report: Audit, frame: int) -> None:
        self.report, self.frame = report, frame
        self._rebuild()

    def describe_at(self, position: QPointF) -> str:
        """The violations whose arcs are under a point of the view, one a line."""
        if self.report is None:
            return ""
        arcs = violation_arcs(self.report, self.frame)
        centres = arcs.joints[:, None]
        points = np.concatenate([centres, arcs.curves, (centres + arcs.curves) / 2], axis=1)
        pixels = self.viewpoint.camera.project(points, self.width(), self.height())[..., :2]
        distances = np.linalg.norm(pixels - (position.x(), position.y()), axis=-1).min(axis=1)
        near = [arcs.triplets[arc] for arc in distances.argsort() if distances[arc] < HOVER_REACH]
        return "\n".join(self.report.describe(self.frame, triplet) for triplet in near)

    def _rebuild(self) -> None:
        if self.report is not None:
            camera = self.viewpoint.camera
            meshes = figure(self.report.clip, self.frame, camera), violation_arcs(self.report, self.frame).mesh(camera)
            for item, mesh in zip((self._figure, self._arcs), meshes, strict=True):
                item.setVisible(len(mesh.faces) > 0)
                item.setMeshData(vertexes=mesh.vertices, faces=mesh.faces, vertexColors=mesh.colours)

    def viewMatrix(self) -> QMatrix4x4:
        return QMatrix4x4(*self.viewpoint.camera.view().flat)

    def projectionMatrix(self, *_: Any) -> QMatrix4x4:
        return QMatrix4x4(*self.viewpoint.camera.projection(max(self.width(), 1), max(self.height(), 1)).flat)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        camera, moved = self.viewpoint.camera, event.position() - self._grabbed
        self._grabbed = event.position()
        if not event.buttons():
            text = self.describe_at(event.position())
            QToolTip.showText(
                event.globalPosition().toPoint(), text and f"<p style='white-space:pre'>{escape(text)}</p>", self
            )
        elif event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers():
            self.viewpoint.look(camera.orbited(-moved.x() * DEGREES_PER_PIXEL, moved.y() * DEGREES_PER_PIXEL))
        else:
            scale = camera.pixels_per_metre(self.width(), self.height())
            self.viewpoint.look(camera.panned(-moved.x() / scale, moved.y() / scale))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.viewpoint.look(Camera())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms about the pointer, so that what is under it stays there."""
        before, size = self.viewpoint.camera, (self.width(), self.height())
        after = before.zoomed(1.0015 ** event.angleDelta().y())
        shift = 1 / before.pixels_per_metre(*size) - 1 / after.pixels_per_metre(*size)
        self.viewpoint.look(
            after.panned((event.position().x() - size[0] / 2) * shift, (size[1] / 2 - event.position().y()) * shift)
        )
