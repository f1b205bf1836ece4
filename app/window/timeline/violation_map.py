"""A map of every check over time, marked wherever one fails."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter

from signstudio.app.window.state.studio import Studio
from signstudio.app.window.timeline.lane import Lane
from signstudio.app.window.widgets.theme import faded, theme
from signstudio.core.body.triplets import of_kind
from signstudio.core.projects.rendering import Rendering
from signstudio.core.refiner.checks import ANGLES, CHECK_NAMES, OVERLAPS, TURNS

GROUPS = {
    "head": TURNS + of_kind("neck", "shoulder_line"),
    "right side": [check for check in ANGLES if CHECK_NAMES[check].startswith("right")],
    "left side": [check for check in ANGLES if CHECK_NAMES[check].startswith("left")],
    "overlaps": OVERLAPS,
}
ROWS = [check for checks in GROUPS.values() for check in checks]
SEVERE = 10  # degrees or millimetres too far at which a cell has its full colour
REACH = 5  # pixels from a marked cell within which a click means it
ABOUT = (
    "A row for each joint angle and each kind of overlap. Red cells are impossible in the left pane, and cells in the "
    "colour of text in the right. Click a cell to plot it; Up and Down change the row."
)


class ViolationMap(Lane):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, "Violation map", ABOUT)
        self.setMinimumHeight(2 * len(ROWS))
        studio.viewpoint.check_chosen.connect(self.redraw)

    def y_of(self, row: float) -> float:
        return row / len(ROWS) * self.height()

    def paint(self, painter: QPainter, rendering: Rendering) -> None:
        look, top = theme(), 0
        for number, (name, checks) in enumerate(GROUPS.items()):
            box = QRectF(self.gutter, self.y_of(top), self.length, self.y_of(len(checks)))
            painter.fillRect(box, faded(look.line, 0.5 if number % 2 else 0.22))
            self.paint_title(painter, box.top(), box.height(), name)
            top += len(checks)
        if (chosen := self.studio.viewpoint.check) is not None:
            band = QRectF(self.gutter - 5, self.y_of(ROWS.index(chosen)) - 1, self.length + 5, self.y_of(1) + 2)
            painter.fillRect(band, faded(look.chosen, 0.35))
        for excess, colour in zip(rendering.excess, (look.bad, look.text), strict=True):
            if excess.any():  # a refined side seldom has any, and a long one is slow to fit to the columns
                self._paint_cells(painter, self.columns(excess)[0].T[ROWS], colour)

    def _paint_cells(self, painter: QPainter, excess: np.ndarray, colour: str) -> None:
        alpha = np.where(excess > 0, 170 + 85 * np.minimum(excess / SEVERE, 1), 0).astype(np.uint32)
        pixels = np.ascontiguousarray(alpha << 24 | QColor(colour).rgb() & 0xFFFFFF, np.uint32)
        cells = QImage(pixels.data, pixels.shape[1], len(ROWS), QImage.Format.Format_ARGB32)
        for shift in (-1, 0, 1) if self.y_of(1) < 4 else (0,):  # thin rows are thickened, to be seen
            painter.drawImage(QRectF(self.gutter, shift, self.length, self.height()), cells)

    def cell_at(self, point: QPointF, rendering: Rendering) -> tuple[int, int]:
        """The frame and check under a point, or those of the nearest marked cell if one is within reach."""
        row = min(max(int(point.y() / self.y_of(1)), 0), len(ROWS) - 1)
        first, last = (self.frame_at(point.x() + shift) for shift in (-REACH, REACH))
        frames, rows = np.nonzero(rendering.excess[:, first : last + 1, ROWS].any(axis=0))
        down = np.abs(self.y_of(1) * (rows + 0.5) - point.y())
        if not (near := down < REACH + self.y_of(0.5)).any():
            return self.frame_at(point.x()), ROWS[row]
        nearest = np.where(near, down + np.abs(self.x_of(first + frames + 0.5) - point.x()), np.inf).argmin()
        return first + int(frames[nearest]), ROWS[rows[nearest]]

    def describe(self, point: QPoint, rendering: Rendering) -> str:
        frame, check = self.cell_at(QPointF(point), rendering)
        versions = rendering.left, rendering.right
        lines = (f"{version.title}, {version.report.describe(version.frame_at(frame), check)}" for version in versions)
        return "\n".join(lines) if point.x() >= self.gutter else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if rendering := self.session.rendering:
            self.studio.go_to(rendering.finding(*self.cell_at(event.position(), rendering)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            chosen = self.studio.viewpoint.check
            self.studio.viewpoint.choose(ROWS[0 if chosen is None else (ROWS.index(chosen) + step) % len(ROWS)])
        else:
            event.ignore()
