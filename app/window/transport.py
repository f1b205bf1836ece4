"""Play and pause, the timeline, the frame counter and the playback speed."""

from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QPushButton, QWidget

from signstudio.app.window.playhead import Playhead
from signstudio.app.window.session import Session
from signstudio.app.window.style import explained
from signstudio.app.window.timeline import Timeline

SPEEDS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0)


class Transport(QWidget):
    def __init__(self, session: Session, playhead: Playhead) -> None:
        super().__init__()
        self.playhead, self.timeline, self.counter = playhead, Timeline(session, playhead), QLabel()
        self.button = explained(QPushButton("Play"), "Play or pause", "Play or pause (Space)")
        self.speed = explained(QComboBox(), "Playback speed", "How fast the window plays. It does not change the clip.")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.counter.setObjectName("faint")

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.button, 0, 0)
        grid.addWidget(self.speed, 0, 1)
        grid.addWidget(self.counter, 1, 0, 1, 2)
        grid.addWidget(self.timeline, 0, 2, 2, 1)
        grid.setColumnStretch(2, 1)

        self.button.clicked.connect(lambda: playhead.play(not playhead.playing))
        self.speed.currentIndexChanged.connect(lambda index: setattr(playhead, "speed", SPEEDS[index]))
        playhead.toggled.connect(lambda playing: self.button.setText("Pause" if playing else "Play"))
        playhead.moved.connect(self._count)

    def _count(self) -> None:
        playhead = self.playhead
        self.counter.setText(f"frame {playhead.frame} · {playhead.frame / playhead.fps:.2f} s")
