"""The base of widgets that follow the state."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from signstudio.app.window.widgets.form import Form


class Panel(QWidget):
    """`follow` runs whenever one of the signals fires, but not while the panel is out of sight."""

    def __init__(self, *signals: SignalInstance) -> None:
        super().__init__()
        for signal in signals:
            signal.connect(self._follow_if_seen)

    def follow(self) -> None:
        for form in self.findChildren(Form):
            form.follow()

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def _follow_if_seen(self) -> None:
        if self.isVisible():
            self.follow()
