"""The base of slow extras, which follow the sentence once it has stood still for a moment."""

from PySide6.QtCore import QObject, QTimer, Signal

from signstudio.app.window.state.session import Session
from signstudio.app.window.state.worker import Worker
from signstudio.core.projects.rendering import Rendering

CALM = 200  # milliseconds


class Follower(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=CALM)
        self._timer.timeout.connect(self._begin_if_signed)
        session.worker.busy_changed.connect(self._make_way)
        session.changed.connect(self._resume)
        session.rendered.connect(self.restart)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.worker.busy

    def restart(self) -> None:
        self.worker.cancel()
        self._clear()
        self._timer.start()
        self.changed.emit()

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()

    def _begin_if_signed(self) -> None:
        if rendering := self.session.current:
            self._begin(rendering)

    def _make_way(self, signing: bool) -> None:
        if signing:
            self.worker.cancel()

    def _resume(self) -> None:
        if not (self.busy or self._complete()):
            self._timer.start()

    def _clear(self) -> None:
        raise NotImplementedError

    def _complete(self) -> bool:
        raise NotImplementedError

    def _begin(self, rendering: Rendering) -> None:
        raise NotImplementedError
