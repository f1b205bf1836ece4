"""Slow extras that follow the sentence once it has stood still for a moment."""

from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from signstudio.app.window.state.session import Session
from signstudio.app.window.state.worker import Worker
from signstudio.core.clip.clip import Clip
from signstudio.core.clip.editing import cut
from signstudio.core.projects.rendering import Rendering
from signstudio.core.refiner.audit import Audit, audit
from signstudio.core.sentences.render import render

CALM = 200  # milliseconds
TAKES = 5
OMEGAS = (0.5, 1.0, 2.0, 3.0, 4.0)
LONGEST_READ = 60  # seconds


class _Follower(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=CALM)
        self._timer.timeout.connect(lambda: self._begin(session.current) if session.current else None)
        session.worker.busy_changed.connect(lambda busy: self.worker.cancel() if busy else None)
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

    def _resume(self) -> None:
        if not (self.busy or self._complete()):
            self._timer.start()

    def _clear(self) -> None:
        raise NotImplementedError

    def _complete(self) -> bool:
        raise NotImplementedError

    def _begin(self, rendering: Rendering) -> None:
        raise NotImplementedError


class Readings(_Follower):
    """What the recogniser makes of the clip on each side."""

    texts: tuple[str, ...] = ()

    def _clear(self) -> None:
        self.texts = ()

    def _complete(self) -> bool:
        return bool(self.texts)

    def _begin(self, rendering: Rendering) -> None:
        library, model = self.session.library, rendering.project.recogniser

        def read(clip: Clip) -> str:
            recogniser, frames = library.recogniser(model), round(LONGEST_READ * clip.fps)
            glosses, known = recogniser.read(cut(clip, 0, frames)).glosses, recogniser.vocabulary
            text = f"reads as: {' '.join(glosses) or 'no sign'}{' …' * (len(clip) > frames)}"
            if clip.glosses and all(gloss in known for gloss in clip.glosses):
                return text
            return f"{text} (a guess among {len(known)} {'glosses' if model else 'ISL words'})"

        self.worker.submit(
            lambda: (read(rendering.left.clip), read(rendering.right.clip)),
            self._show,
            lambda message: self._show((f"not read: {message}",) * 2),
        )

    def _show(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        self.changed.emit()


class Take(NamedTuple):
    value: float
    report: Audit  # of the refined clip
    raw_violations: int


class Takes(_Follower):
    """The sentence under several seeds or values of ω. They are made only while `wanted`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.varied: Literal["seed", "omega"] = "seed"
        self.first_seed, self.wanted, self.made, self.fault = 0, False, list[Take](), ""
        self._basis: object = None
        session.vocabulary_changed.connect(lambda: setattr(self, "_basis", None))

    @property
    def values(self) -> tuple[float, ...]:
        return OMEGAS if self.varied == "omega" else tuple(range(self.first_seed, self.first_seed + TAKES))

    def choose(self, **settings: object) -> None:
        for name, value in settings.items():
            setattr(self, name, value)
        self.restart()

    def _clear(self) -> None:
        """Picking a take changes the sentence, but not the takes."""
        if (basis := (self.session.sentence.changed(**{self.varied: 0}), self.values)) != self._basis:
            self._basis, self.made, self.fault = basis, [], ""

    def _complete(self) -> bool:
        return not self.wanted or len(self.made) == TAKES or bool(self.fault)

    def _begin(self, rendering: Rendering) -> None:
        self._clear()
        sentence, library = rendering.project.sentence, self.session.library

        def make(value: float) -> Take:
            report = audit(render(sentence.changed(**{self.varied: value}), library))
            return Take(value, report, audit(report.clip.unrefined()).count)

        for value in () if self._complete() else self.values[len(self.made) :]:
            self.worker.submit(partial(make, value), self._add, self._fail)

    def _add(self, take: Take) -> None:
        self.made.append(take)
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.worker.cancel()
        self.fault = message
        self.changed.emit()
