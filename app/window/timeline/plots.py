"""Curves along the timeline: one joint's angle against its allowed band, and the drift in bone length."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from signstudio.app.window.state.studio import Studio
from signstudio.app.window.timeline.lane import Lane
from signstudio.app.window.widgets.theme import faded, theme
from signstudio.core.body.triplets import TRIPLETS
from signstudio.core.projects.rendering import Rendering, Version
from signstudio.core.scene.arcs import explain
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
        curves = [
            ("refined", rendering.right, QPen(QColor(look.good), 2)),
            ("raw", rendering.raw, QPen(QColor(look.text), 1, dashes.DashLine)),
        ]
        other = (rendering.left.title[:24], rendering.left, QPen(QColor(look.sides[1]), 2, dashes.DotLine))
        return curves[rendering.right.clip.raw is None :] + [other] * (rendering.left is not rendering.raw)

    def paint_curves(self, painter: QPainter, rendering: Rendering, series: Sequence[np.ndarray]) -> None:
        """`series` has the values for each of `versions`, along the timeline."""
        right = self.gutter + self.length
        for (name, _, pen), values in zip(self.versions(rendering), series, strict=True):
            (lows, frames), (highs, _) = self.columns(values, np.fmin), self.columns(values, np.fmax)
            crowded = len(frames) == self.length  # several frames share a pixel, so each column shows their spread
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
            painter.setPen(QPen(pen.color(), 1) if crowded else pen)
            for run in runs(np.isfinite(lows)):
                heights = self.y_of(np.column_stack([lows[run], highs[run]])[:, : 1 + crowded].ravel())
                painter.drawPolyline(_points(self.x_of(frames[run].repeat(1 + crowded) + 0.5), heights))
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


class AnglePlot(Plot):
    def __init__(self, studio: Studio) -> None:
        about = (
            "The selected joint's angle, or the worst one's if none is selected. 180° is straight. Red is not allowed."
        )
        super().__init__(studio, "Angle plot", about)
        self._plotted: int | None = None
        studio.viewpoint.triplet_chosen.connect(self.redraw)

    def describe(self, point: QPoint, rendering: Rendering) -> str:
        if (triplet := self._plotted) is None:
            return ""
        frame, versions = self.frame_at(point.x()), self.versions(rendering)
        angles = ", ".join(f"{name} {v.report.angles[v.frame_at(frame), triplet]:.1f}°" for name, v, _ in versions)
        return f"{explain(TRIPLETS[triplet])}\nFrame {frame}: {angles}"

    def paint(self, painter: QPainter, rendering: Rendering) -> None:
        chosen = self.studio.viewpoint.triplet
        worst = rendering.worst(chosen)
        self._plotted = triplet = chosen if chosen is not None else worst[1] if worst else None
        if triplet is None:
            self.heading = "No limit is broken. Click a joint or a row of the map to plot its angle."
            painter.setPen(QColor(theme().faint))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.heading)
            return
        low, high = rendering.right.report.limits.degrees[:, triplet]
        self.heading = f"{'Worst: ' * (chosen is None)}{TRIPLETS[triplet].label}, allowed {low:g}° to {high:g}°"
        if worst:
            version = (rendering.left, rendering.right)[int(rendering.violations[:, worst[0], triplet].argmax())]
            self.heading += (
                f", reaches {version.report.angles[version.frame_at(worst[0]), triplet]:.1f}° at frame {worst[0]}"
            )
        series = [version.report.angles[version.frames, triplet] for _, version, _ in self.versions(rendering)]
        seen = np.concatenate(series)
        least, most = (np.fmin.reduce(seen), np.fmax.reduce(seen)) if np.isfinite(seen).any() else (low, high)
        # The nearer limit is always in view; the farther one would flatten the curve.
        least, most = (
            (min(least, low), max(most, low)) if least - low < high - most else (min(least, high), max(most, high))
        )
        room = max(0.12 * (most - least), 2)
        self.range = least - room, most + room
        for end, (start, stop) in ((low, (self.range[0], low)), (high, (high, self.range[1]))):
            if stop > start:
                top, bottom = self.y_of(stop), self.y_of(start)
                painter.fillRect(QRectF(self.gutter, top, self.length, bottom - top), faded(theme().bad, 0.22))
                self.paint_level(painter, end, f"{end:g}°", theme().bad)
        for value in (round(least), round(most)):
            if min(abs(self.y_of(value) - self.y_of(end)) for end in (low, high)) > self.line:
                self.paint_level(painter, value, f"{value}°", theme().line)
        self.paint_curves(painter, rendering, series)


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
