"""A map of the 43 triplets over time, marked wherever one breaks its limit."""

from itertools import groupby

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter

from signstudio.app.window.state.studio import Studio
from signstudio.app.window.timeline.lane import Lane
from signstudio.app.window.widgets.theme import faded, theme
from signstudio.core.body.triplets import TRIPLETS, Triplet
from signstudio.core.projects.rendering import Rendering

ROWS = len(TRIPLETS)
SEVERE = 10  # degrees outside a limit at which a cell has its full colour
REACH = 5  # pixels from a marked cell within which a click means it
ABOUT = (
    "A row for each joint angle. Red cells break a limit in the left pane, and cells in the colour of text break one "
    "in the right. Click a cell to plot its angle; Up and Down change the row."
)


def _group(triplet: Triplet) -> str:
    side = triplet.name.partition("_")[0]
    return f"{side} side" if side in ("right", "left") else "neck"


class ViolationMap(Lane):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Violation map", ABOUT)
        self.setMinimumHeight(2 * ROWS)
        studio.viewpoint.triplet_chosen.connect(self.redraw)

    def y_of(self, row: float) -> float:
        return row / ROWS * self.height()

    def paint(self, painter: QPainter, rendering: Rendering) -> None:
        look, top = theme(), 0
        for number, (name, members) in enumerate(groupby(TRIPLETS, _group)):
            rows = len(list(members))
            box = QRectF(self.gutter, self.y_of(top), self.length, self.y_of(rows))
            painter.fillRect(box, faded(look.line, 0.5 if number % 2 else 0.22))
            self.paint_title(painter, box.top(), max(box.height(), self.line), name)
            top += rows
        if (chosen := self.studio.viewpoint.triplet) is not None:
            painter.fillRect(
                QRectF(self.gutter - 5, self.y_of(chosen) - 1, self.length + 5, self.y_of(1) + 2),
                faded(look.chosen, 0.35),
            )
        for violations, colour in zip(rendering.violations, (look.bad, look.text), strict=True):
            excess = self.columns(violations)[0].T
            alpha = np.where(excess > 0, 170 + 85 * np.minimum(excess / SEVERE, 1), 0).astype(np.uint32)
            pixels = np.ascontiguousarray(alpha << 24 | QColor(colour).rgb() & 0xFFFFFF, np.uint32)
            cells = QImage(pixels.data, pixels.shape[1], ROWS, QImage.Format.Format_ARGB32)
            for shift in (-1, 0, 1) if self.y_of(1) < 4 else (0,):  # thin rows are thickened, to be seen
                painter.drawImage(QRectF(self.gutter, shift, self.length, self.height()), cells)

    def cell_at(self, point: QPointF, rendering: Rendering) -> tuple[int, int]:
        """The frame and triplet under a point, or those of the nearest violation if one is within reach."""
        row = min(max(int(point.y() / self.y_of(1)), 0), ROWS - 1)
        first, last = (self.frame_at(point.x() + shift) for shift in (-REACH, REACH))
        frames, rows = np.nonzero(rendering.violations[:, first : last + 1].any(axis=0))
        down = np.abs(self.y_of(1) * (rows + 0.5) - point.y())
        if not (near := down < REACH + self.y_of(0.5)).any():
            return self.frame_at(point.x()), row
        nearest = np.where(near, down + np.abs(self.x_of(first + frames + 0.5) - point.x()), np.inf).argmin()
        return first + int(frames[nearest]), int(rows[nearest])

    def describe(self, point: QPoint, rendering: Rendering) -> str:
        frame, triplet = self.cell_at(QPointF(point), rendering)
        lines = (
            f"{v.title}, {v.report.describe(v.frame_at(frame), triplet)}" for v in (rendering.left, rendering.right)
        )
        return "\n".join(lines) if point.x() >= self.gutter else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if rendering := self.session.rendering:
            frame, check = self.cell_at(event.position(), rendering)
            self.playhead.stop_at(frame)
            self.studio.viewpoint.choose(check)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            chosen = self.studio.viewpoint.triplet
            self.studio.viewpoint.choose(0 if chosen is None else (chosen + step) % ROWS)
        else:
            event.ignore()
