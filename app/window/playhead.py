"""The one frame that every view shows."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

TICK = 8  # milliseconds


class Playhead(QObject):
    """It follows the clock, so slow drawing drops frames rather than slowing the signing."""

    moved = Signal()
    toggled = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frames, self.fps, self.speed = 1, 25.0, 1.0
        self._position, self._ticked = 0.0, 0.0
        self._timer = QTimer(self, interval=TICK, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def frame(self) -> int:
        return int(self._position)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_length(self, frames: int, fps: float) -> None:
        self.frames, self.fps = frames, fps
        self.seek(self.frame)

    def play(self, playing: bool = True) -> None:
        self._ticked = time.monotonic()
        self._timer.start() if playing else self._timer.stop()
        self.toggled.emit(playing)

    def seek(self, frame: int) -> None:
        self._position = float(min(max(frame, 0), self.frames - 1))
        self.moved.emit()

    def stop_at(self, frame: int) -> None:
        self.play(False)
        self.seek(frame)

    def _tick(self) -> None:
        before, now = self.frame, time.monotonic()
        self._position = (self._position + (now - self._ticked) * self.fps * self.speed) % self.frames
        self._ticked = now
        if self.frame != before:
            self.moved.emit()
