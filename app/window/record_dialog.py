"""Records a sign from a camera, and puts it on the end of the sentence."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QSpinBox, QWidget

from signstudio.app.window.stage.overlays import paint_plate
from signstudio.app.window.state.recorder import PREVIEW_WIDTH, Recorder
from signstudio.app.window.widgets.controls import button, column, explained, plain_label, row
from signstudio.app.window.widgets.theme import BAD, FAINT, theme
from signstudio.core.formats.webcam import webcams

TICK = 40  # milliseconds
ADVICE = (
    "Sit so that your head, both elbows and both hands are in the picture. Start and end with your hands down. "
    "The video stays on this computer, in {folder}."
)
NO_CAMERA = "No camera was found. You can also film the sign with a phone, and drop the video on the window."


class _Mirror(QWidget):
    """The picture is flipped here only. The recording is not."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self.recorder = recorder
        self.setMinimumSize(PREVIEW_WIDTH, PREVIEW_WIDTH * 3 // 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, take, now = self.recorder.preview, self.recorder.take, self.recorder.now
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().stage))
            if picture is not None:
                pixels, (height, width, _) = np.ascontiguousarray(picture[:, ::-1]), picture.shape
                image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
                box = QRect(self.rect().topLeft(), image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
                box.moveCenter(self.rect().center())
                painter.drawImage(box, image)
            if take:
                counting, font = now < take[0], painter.font()
                font.setPixelSize(self.height() // (4 if counting else 12))
                painter.setFont(font)
                text = str(math.ceil(take[0] - now)) if counting else f"● Sign now: {max(math.ceil(take[1] - now), 0)}"
                paint_plate(
                    painter, self.rect(), Qt.AlignmentFlag.AlignTop, text, theme().text if counting else theme().bad
                )


class RecordDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path, use: Callable[[Path], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Record a sign")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.recorder, self._cameras, self._use = Recorder(self, folder), webcams(), use
        self.mirror = explained(_Mirror(self.recorder), "Camera picture", "What the camera sees, as in a mirror.")
        self.note = plain_label(colour=FAINT, wrap=True)
        self.note.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.camera = explained(QComboBox(), "Camera", "Which camera to record from.")
        self.camera.addItems([camera.title for camera in self._cameras])
        why = "It stops by itself, since your hands are busy."
        self.seconds = explained(QSpinBox(minimum=1, maximum=30, value=4, suffix=" s"), "Length", why)
        self.record = button("Record", "Start the countdown, or stop early.", self._toggle)
        self.record.setDefault(True)
        cancel = button("Cancel", "Record nothing.", self.reject)
        controls = row(self.camera, QLabel("Length"), self.seconds, None, self.record, cancel, spacing=6)
        self.setLayout(layout := column(self.mirror, self.note, controls, spacing=6))
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setStretch(0, 1)

        self.recorder.recorded.connect(self._finish)
        self.recorder.failed.connect(self._show_fault)
        self.camera.activated.connect(self._watch)
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._follow)
        self._timer.start()
        self._watch()
        self._follow()

    def done(self, result: int) -> None:
        """However it is closed, the camera goes off."""
        self._timer.stop()
        self.recorder.close()
        super().done(result)

    def _watch(self) -> None:
        if not self._cameras:
            self._show_fault(NO_CAMERA)
            return
        self.note.setText(ADVICE.format(folder=self.recorder.folder))
        self.note.setForegroundRole(FAINT)
        self.recorder.watch(self._cameras[self.camera.currentIndex()])

    def _toggle(self) -> None:
        if self.recorder.take:
            self.recorder.stop()
        else:
            self.recorder.start(self.seconds.value())
        self._follow()

    def _follow(self) -> None:
        taking = self.recorder.take is not None
        self.record.setText("Stop" if taking else "Record")
        self.record.setEnabled(self.recorder.preview is not None)
        for control in (self.camera, self.seconds):
            control.setEnabled(bool(self._cameras) and not taking)
        self.mirror.update()

    def _show_fault(self, message: str) -> None:
        self.note.setText(message)
        self.note.setForegroundRole(BAD)

    def _finish(self, path: Path) -> None:
        self.accept()
        self._use(path)
