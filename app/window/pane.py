"""One side of the comparison: a title, the violation count, the figure, and what is broken in this frame."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from signstudio.app.window.figure_view import FigureView
from signstudio.app.window.style import BAD, GOOD, plain_label
from signstudio.app.window.viewpoint import Viewpoint
from signstudio.core.body.audit import Audit

NO_OPENGL = "The figure needs OpenGL, which is not available here.\nExporting a picture or a movie still works."


class Pane(QFrame):
    def __init__(self, viewpoint: Viewpoint, samples: int | None) -> None:
        super().__init__()
        self.setObjectName("pane")
        self.report: Audit | None = None
        self.title, self.count, self.detail = plain_label(name="title"), plain_label(), plain_label(name="faint")
        self.broken, self.caption = plain_label(name="bad"), plain_label(name="title")
        self.view = None if samples is None else FigureView(viewpoint, samples)
        middle = self.view or plain_label(NO_OPENGL, wrap=True)
        middle.setMinimumSize(240, 240)
        for label in (self.count, self.caption):
            label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        grid = QGridLayout(self)
        grid.setVerticalSpacing(2)
        grid.addWidget(self.title, 0, 0)
        grid.addWidget(self.count, 0, 1, 1, 2)
        grid.addWidget(self.detail, 1, 0, 1, 3)
        grid.addWidget(middle, 2, 0, 1, 3)
        grid.addWidget(self.broken, 3, 0, 1, 2)
        grid.addWidget(self.caption, 3, 2)
        grid.setRowStretch(2, 1)
        for column, stretch in enumerate((4, 2, 3)):
            grid.setColumnStretch(column, stretch)

    def show_clip(self, title: str, report: Audit) -> None:
        self.report = report
        self.title.setText(title)
        self.count.setText(f"{report.count:,} violation{'s' * (report.count != 1)}")
        self.count.setStyleSheet(f"color: {BAD if report.count else GOOD}; font-weight: bold")
        frames = f"{report.broken_frames:,} of {len(report.clip):,} frames break a limit"
        self.detail.setText(f"{frames} · bone lengths {report.mean_bone_error:.1%} off")
        if self.view:
            self.view.setAccessibleName(f"Figure: {title}")

    def show_frame(self, frame: int) -> None:
        if (report := self.report) is None:
            return
        if self.view:
            self.view.show_frame(report, frame)
        span, violations = report.clip.span_at(frame), report.violations[frame]
        others = np.count_nonzero(violations) - 1
        worst = report.describe(frame, int(violations.argmax())) if others >= 0 else ""
        self.broken.setText(f"{worst} (+{others})" if others > 0 else worst)
        self.caption.setText(span.label if span else "")
