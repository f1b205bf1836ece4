"""Shows files being read or written, with a way to cancel."""

from PySide6.QtWidgets import QGridLayout, QProgressBar, QPushButton, QWidget

from signstudio.app.window.documents import Documents
from signstudio.app.window.style import explained, plain_label


class Activity(QWidget):
    def __init__(self, documents: Documents) -> None:
        super().__init__()
        self.label, self.bar = plain_label(name="faint", wrap=True), QProgressBar(textVisible=False)
        self.cancel = explained(
            QPushButton("Cancel"), "Cancel", "Stop reading or writing. Nothing is left half written."
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(6, 0, 4, 0)
        grid.addWidget(self.label, 0, 0, 1, 2)
        grid.addWidget(self.bar, 1, 0)
        grid.addWidget(self.cancel, 1, 1)
        self._show_busy(False)

        self.cancel.clicked.connect(documents.worker.cancel)
        self.cancel.clicked.connect(lambda: self.label.setText("Cancelled."))
        documents.worker.busy_changed.connect(self._show_busy)
        documents.worker.progressed.connect(self._show_progress)
        documents.told.connect(self._tell)

    def _show_busy(self, busy: bool) -> None:
        if busy or self.bar.maximum():
            self.label.clear()
        self.bar.setRange(0, 0)
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy)

    def _show_progress(self, task: str, share: float) -> None:
        if not self.bar.isHidden():
            self.label.setText(task)
            self.bar.setRange(0, 100)
            self.bar.setValue(round(100 * share))

    def _tell(self, message: str) -> None:
        self.bar.setRange(0, 0)
        self.label.setText(message)
