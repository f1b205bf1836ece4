"""A widget that shows one frame of a figure."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from signstudio.app.window.stage.renderer import Renderer
from signstudio.app.window.widgets.theme import theme
from signstudio.core.refiner.audit import Audit
from signstudio.core.scene.camera import Camera
from signstudio.core.scene.figure import figure
from signstudio.core.scene.mesh import Mesh

NO_OPENGL = "The figure needs OpenGL, which is not available here. Exporting a picture or a movie still works."
SETTLED = 450  # milliseconds without a new picture; longer than a frame lasts at the slowest speed


class Canvas(QWidget):
    """Without a GPU, smooth edges cost too many frames, so they wait until the picture stands still."""

    def __init__(self, renderer: Renderer, coarse: bool = False, message: str = "") -> None:
        super().__init__()
        self.renderer, self.coarse, self.camera, self.frame = renderer, coarse, Camera(), 0
        self.report: Audit | None = None
        self.message = message if renderer.available else NO_OPENGL  # shown in place of a figure
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._settling = QTimer(self, singleShot=True, interval=SETTLED)
        self._settling.timeout.connect(self.update)

    def show_frame(self, report: Audit | None, frame: int, camera: Camera) -> None:
        self.report, self.frame = report, frame
        self.camera = camera if report is None else camera.following(report.clip.joints[frame])
        if self.renderer.available and self.renderer.software:
            self._settling.start()
        self.update()

    def settle(self) -> None:
        self._settling.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.report and self.renderer.available:
                self.paint_figure(painter, self.report)
                return
            painter.fillRect(self.rect(), QColor(theme().stage))
            painter.setPen(QColor(theme().faint))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(12, 0, -12, 0), flags, self.message)

    def paint_figure(self, painter: QPainter, report: Audit) -> None:
        self.paint_meshes(painter, self.rect(), self.camera, figure(report.clip, self.frame, self.camera, self.coarse))

    def paint_meshes(
        self,
        painter: QPainter,
        box: QRect,
        camera: Camera,
        solid: Mesh,
        glassy: Sequence[Mesh] = (),
        marks: Sequence[Mesh] = (),
    ) -> None:
        size = (box.size() * self.devicePixelRatioF()).expandedTo(QSize(1, 1))
        smooth = not self._settling.isActive()
        image = self.renderer.draw(solid, glassy, marks, camera, size, theme().stage, smooth)
        margin = (size.width() - image.width()) / 2 / self.devicePixelRatioF()
        if margin:
            painter.fillRect(box, QColor(theme().stage))
        painter.drawImage(QRectF(box).adjusted(margin, 0, -margin, 0), image)
