"""The scrubber. It shows the signs by origin, and the frames that break a limit on either side."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractSlider

from signstudio.app.window.playhead import Playhead
from signstudio.app.window.session import Rendering, Session
from signstudio.app.window.style import BAD, FAINT, ORIGINS, STAGE, explained
from signstudio.core.timing import runs

SIGNS, STRIP, GUTTER = 40, 13, 28  # pixels: the heights of the rows, and the width of their titles


class Timeline(QAbstractSlider):
    def __init__(self, session: Session, playhead: Playhead) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.session, self.playhead = session, playhead
        self._backdrop: QPixmap | None = None  # all but the playhead, so that a long clip scrubs like a short one
        self.setFixedHeight(SIGNS + 2 * STRIP + 8)
        explained(self, "Timeline", "Drag to scrub; click a sign to edit it. Red marks frames that break a limit.")
        self.valueChanged.connect(playhead.stop_at)
        playhead.moved.connect(self._follow)
        session.changed.connect(self._redraw)

    def x_of(self, frame: float) -> float:
        return GUTTER + frame / self.playhead.frames * (self.width() - GUTTER - 2)

    def _follow(self) -> None:
        self.blockSignals(True)
        self.setRange(0, self.playhead.frames - 1)
        self.setValue(self.playhead.frame)
        self.blockSignals(False)

    def _redraw(self) -> None:
        self._backdrop = None
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if rendering := self.session.current:
            clip = rendering.on.clip
            if span := clip.span_at(self.playhead.frame):
                self.session.select(rendering.performance.owners[clip.spans.index(span)])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.playhead.stop_at(int((event.position().x() - GUTTER) / (self.x_of(1) - GUTTER)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop is None:
            self._backdrop = QPixmap(self.size() * self.devicePixelRatioF())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
            self._backdrop.fill(QColor(STAGE))
            if self.session.rendering:
                with QPainter(self._backdrop) as painter:
                    painter.setFont(self.font())
                    self._paint_signs(painter, self.session.rendering)
                    self._paint_violations(painter, self.session.rendering)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.fillRect(
                QRectF(self.x_of(self.playhead.frame + 0.5) - 1, 0, 2, self.height()), Qt.GlobalColor.white
            )

    def _paint_signs(self, painter: QPainter, rendering: Rendering) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for span, owner in zip(rendering.on.clip.spans, rendering.performance.owners, strict=True):
            box = QRectF(self.x_of(span.start), 3, self.x_of(span.end) - self.x_of(span.start), SIGNS - 2)
            painter.setPen(QPen(Qt.GlobalColor.white, 1) if owner == self.session.selected else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(ORIGINS.get(span.origin, FAINT)))
            painter.drawRoundedRect(box, 4, 4)
            for row, (text, colour) in enumerate(((span.label, "#ffffff"), (span.origin, "#d5dbe6"))):
                painter.setPen(QColor(colour))
                fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) - 2)
                line = QRectF(box.left(), box.top() + 2 + row * 17, box.width(), 17)
                painter.drawText(line, Qt.AlignmentFlag.AlignCenter, fitted)

    def _paint_violations(self, painter: QPainter, rendering: Rendering) -> None:
        columns = np.linspace(0, self.playhead.frames, self.width() - GUTTER - 2, endpoint=False).astype(int)
        painter.setPen(QColor(FAINT))
        for row, (title, report) in enumerate((("off", rendering.off), ("on", rendering.on))):
            top = SIGNS + 5 + row * STRIP
            painter.drawText(QRectF(0, top - 2, GUTTER - 4, STRIP + 2), Qt.AlignmentFlag.AlignRight, title)
            painter.fillRect(QRectF(GUTTER, top + 3, len(columns), STRIP - 5), QColor("#323743"))
            for run in runs(np.logical_or.reduceat(report.violations.any(axis=1), columns)):
                painter.fillRect(QRectF(GUTTER + run.start, top + 3, run.stop - run.start, STRIP - 5), QColor(BAD))
