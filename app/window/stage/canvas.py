"""A widget that shows one frame of a figure."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from signstudio.app.window.stage.renderer import QtRenderer
from signstudio.app.window.widgets.theme import theme
from signstudio.core.refiner.audit import Audit
from signstudio.core.scene.avatar import Avatar
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.drawing import NO_OPENGL
from signstudio.core.scene.figure import Figure, figure
from signstudio.core.scene.mannequin.mannequin import mannequin

SETTLED = 450  # milliseconds without a new picture; longer than a frame lasts at the slowest speed


class Canvas(QWidget):
    """Without a GPU, smooth edges and shadows cost too many frames, so they wait until the picture stands still."""

    def __init__(self, renderer: QtRenderer, message: str = "") -> None:
        super().__init__()
        self.renderer, self.camera, self.frame = renderer, Camera(), 0
        self.report: Audit | None = None
        self.figure: Figure | None = None
        self.message = message  # shown in place of a figure
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._exposed = QRegion()  # what is being painted
        self._settling = QTimer(self, singleShot=True, interval=SETTLED)
        self._settling.timeout.connect(self.update)

    def show_frame(self, report: Audit | None, frame: int, camera: Camera, avatar: Avatar | None = None) -> None:
        self.report, self.frame, self.camera, self.figure = report, frame, camera, None
        if report:
            self.figure = figure(avatar or mannequin(), report.clip, frame)
            self.camera = camera.following(self.figure.joints)
            if not self.renderer.available:
                self.message = NO_OPENGL
        self.stir()

    def stir(self, unchanged: Sequence[QRect] = ()) -> None:
        """Draw again, quickly for now."""
        if self.figure and self.renderer.software:
            self._settling.start()
        self.update(reduce(QRegion.subtracted, map(QRegion, unchanged), QRegion(self.rect())))

    def settle(self) -> None:
        self._settling.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._exposed = event.region()
        with QPainter(self) as painter:
            if self.report and self.figure and self.renderer.available:
                self.paint_figure(painter, self.report, self.figure)
                return
            painter.fillRect(self.rect(), QColor(theme().stage))
            painter.setPen(QColor(theme().faint))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(12, 0, -12, 0), flags, self.message)

    def paint_figure(self, painter: QPainter, report: Audit, shown: Figure) -> None:
        self.paint_view(painter, self.rect(), self.camera, shown)

    def paint_view(self, painter: QPainter, box: QRect, camera: Camera, shown: Figure, **options: Any) -> None:
        """`options` are the renderer's."""
        if not self._exposed.intersects(box):
            return
        size, fine = box.size() * self.devicePixelRatioF(), not self._settling.isActive()
        painter.drawImage(box, self.renderer.draw(shown, camera, size, fine=fine, **options))
