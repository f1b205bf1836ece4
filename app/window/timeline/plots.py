"""Curves along the timeline: one angle or overlap against what is allowed, and the drift in bone length."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from signstudio.app.window.state.studio import Studio
from signstudio.app.window.timeline.lane import Lane
from signstudio.app.window.widgets.theme import faded, theme
from signstudio.core.projects.rendering import Rendering, Version
from signstudio.core.refiner.checks import CHECKS, OVERLAPS
from signstudio.core.support.timing import runs


class Plot(Lane):
    """Raw is dashed, refined is solid, and anything else that is being compared is dotted."""

    def __init__(self, studio: Studio, name: str, explanation: str) -> None:
        super().__init__(studio, name, explanation)
        self.setMinimumHeight(5 * self.line)
        self.heading, self.range = "", (0.0, 1.0)

    def y_of(self, value: Any) -> Any:
        (low, high), top = self.range, self.line + 8
        return top + (high - value) / (high - low) * (self.height() - top - self.line / 2)

    def versions(self, rendering: Rendering) -> list[tuple[str, Version, QPen]]:
        look, dashes = theme(), Qt.PenStyle
        curves = []
        if rendering.right.clip.raw is not None:
            curves.append(("refined", rendering.right, QPen(QColor(look.good), 2)))
        curves.append(("raw", rendering.raw, QPen(QColor(look.text), 1, dashes.DashLine)))
        if rendering.left is not rendering.raw:
            curves.append((rendering.left.title[:24], rendering.left, QPen(QColor(look.sides[1]), 2, dashes.DotLine)))
        return curves

    def paint_curves(self, painter: QPainter, rendering: Rendering, series: Sequence[np.ndarray]) -> None:
        """`series` has the values for each of `versions`, along the timeline."""
        right = self.gutter + self.length
        for (name, _, pen), values in zip(self.versions(rendering), series, strict=True):
            (lows, frames), (highs, _) = self.columns(values, np.fmin), self.columns(values, np.fmax)
            crowded = len(frames) == self.length  # several frames share a pixel, so each column shows their spread
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
            painter.setPen(QPen(pen.color(), 1) if crowded else pen)
            for run in runs(np.isfinite(lows)):
                across, up = frames[run], lows[run]
                if crowded:
                    across, up = across.repeat(2), np.column_stack([up, highs[run]]).ravel()
                painter.drawPolyline(_points(self.x_of(across + 0.5), self.y_of(up)))
            right -= self.fontMetrics().horizontalAdvance(name) + 34
            painter.setPen(pen)
            painter.drawLine(right + 10, self.line // 2 + 4, right + 28, self.line // 2 + 4)
            painter.setPen(QColor(theme().faint))
            painter.drawText(right + 33, self.line, name)
        painter.setPen(QColor(theme().text))
        heading = self.fontMetrics().elidedText(self.heading, Qt.TextElideMode.ElideRight, right - self.gutter)
        painter.drawText(self.gutter, self.line, heading)

    def paint_level(self, painter: QPainter, value: float, text: str, colour: str) -> None:
        y = self.y_of(value)
        painter.fillRect(QRectF(self.gutter, y, self.length, 1), QColor(colour))
        self.paint_title(painter, y - self.line / 2, self.line, text)


class CheckPlot(Plot):
    def __init__(self, studio: Studio) -> None:
        about = "The selected angle or overlap, or the worst if none is selected. 180° is straight. Red is not allowed."
        super().__init__(studio, "Angle and overlap plot", about)
        self._plotted: int | None = None
        studio.viewpoint.check_chosen.connect(self.redraw)

    def describe(self, point: QPoint, rendering: Rendering) -> str:
        if (check := self._plotted) is None:
            return ""
        frame = self.frame_at(point.x())
        lines = (
            f"{name}, {version.report.describe(version.frame_at(frame), check)}"
            for name, version, _ in self.versions(rendering)
        )
        return "\n".join([CHECKS[check].about, f"Frame {frame}:", *lines])

    def paint(self, painter: QPainter, rendering: Rendering) -> None:
        chosen = self.studio.viewpoint.check
        worst = rendering.worst_finding(chosen)
        self._plotted = check = worst.check if worst else chosen
        if check is None:
            self.heading = "Nothing is impossible. Click a joint or a row of the map to plot it."
            painter.setPen(QColor(theme().faint))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.heading)
            return
        (low, high), unit = rendering.right.report.allowed[:, check], CHECKS[check].unit
        allowed = f"up to {high:g}{unit}" if check in OVERLAPS else f"{low:g}{unit} to {high:g}{unit}"
        self.heading = f"{'Worst: ' * (chosen is None)}{CHECKS[check].label}, allowed {allowed}"
        if worst:
            self.heading += f", reaches {worst.reading:.1f}{unit} at frame {worst.frame}"
        series = [version.report.readings[version.frames, check] for _, version, _ in self.versions(rendering)]
        self._paint_scale(painter, np.concatenate(series), [high] if check in OVERLAPS else [low, high], unit)
        self.paint_curves(painter, rendering, series)

    def _paint_scale(self, painter: QPainter, values: np.ndarray, limits: list[float], unit: str) -> None:
        """`limits` end with the upper one. The nearer is always in view; the farther would flatten the curve."""
        seen = values[np.isfinite(values)] if np.isfinite(values).any() else np.array(limits)
        nearer = limits[0] if seen.min() - limits[0] < limits[-1] - seen.max() else limits[-1]
        least, most = min(seen.min(), nearer), max(seen.max(), nearer)
        room = max(0.12 * (most - least), 2)
        self.range = bottom, top = least - room, most + room
        for limit, edge in zip(reversed(limits), (top, bottom), strict=False):
            if bottom < limit < top:
                band = QRectF(self.gutter, self.y_of(limit), self.length, self.y_of(edge) - self.y_of(limit))
                painter.fillRect(band.normalized(), faded(theme().bad, 0.22))
                self.paint_level(painter, limit, f"{limit:g}{unit}", theme().bad)
        for value in (round(least), round(most)):
            if min(abs(self.y_of(value) - self.y_of(limit)) for limit in limits) > self.line:
                self.paint_level(painter, value, f"{value}{unit}", theme().line)


class DriftPlot(Plot):
    def __init__(self, studio: Studio) -> None:
        about = "How far the bones are from their true lengths in each frame, on average. Real bones do not stretch."
        super().__init__(studio, "Bone drift plot", about)
        self.heading = "Mean error in bone length"

    def paint(self, painter: QPainter, rendering: Rendering) -> None:
        series = [100 * version.report.drift[version.frames] for _, version, _ in self.versions(rendering)]
        self.range = 0.0, 2 * float(np.ceil(max(1, *(values.max() for values in series)) / 2))
        for share in (0, 0.5, 1):
            self.paint_level(painter, share * self.range[1], f"{share * self.range[1]:g}%", theme().line)
        self.paint_curves(painter, rendering, series)


def _points(xs: np.ndarray, ys: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)])
