"""Shows slow work in the status bar, with a way to cancel it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from signstudio.app.window.state.worker import Worker
from signstudio.app.window.widgets.controls import button, explained, plain_label, row

PATIENCE = 500  # milliseconds before it appears


class Activity(QWidget):
    def __init__(self, worker: Worker, task: str, cancel: Callable[[], object]) -> None:
        super().__init__()
        self.task, self.label = task, plain_label()
        self.bar = explained(QProgressBar(textVisible=False), f"Progress of {task.lower()}", "How much is done.")
        self.cancel = button("Cancel", "Stop this. No file is left half written.", cancel)
        self.cancel.setStyleSheet("padding: 0 8px")
        self.label.setFixedWidth(220)
        self.label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar.setFixedSize(120, 10)
        self.setLayout(row(None, self.label, self.bar, self.cancel, spacing=8))
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=PATIENCE)
        self._timer.timeout.connect(self.show)
        worker.busy_changed.connect(self._show_busy)
        worker.progressed.connect(self._show_progress)

    def _show_busy(self, busy: bool) -> None:
        if not busy:
            self._timer.stop()
            self.hide()
        elif self.isHidden() and not self._timer.isActive():
            self.label.setText(self.task)
            self.bar.setRange(0, 0)
            self._timer.start()

    def _show_progress(self, task: str, share: float) -> None:
        self.label.setText(task)
        self.bar.setRange(0, 100)
        self.bar.setValue(round(100 * share))
