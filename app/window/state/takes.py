"""The sentence under several seeds or values of ω."""

from functools import partial
from typing import Literal, NamedTuple

from signstudio.app.window.state.follower import Follower
from signstudio.app.window.state.session import Session
from signstudio.core.projects.rendering import Rendering
from signstudio.core.refiner.audit import Audit, audit
from signstudio.core.sentences.render import render

TAKES = 5
OMEGAS = (0.5, 1.0, 2.0, 3.0, 4.0)


class TakePreview(NamedTuple):
    value: float
    report: Audit  # of the refined clip
    raw_violations: int


class Takes(Follower):
    """They are made only while `wanted`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.varied: Literal["seed", "omega"] = "seed"
        self.first_seed, self.wanted, self.made, self.fault = 0, False, list[TakePreview](), ""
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

        def make(value: float) -> TakePreview:
            report = audit(render(sentence.changed(**{self.varied: value}), library))
            return TakePreview(value, report, audit(report.clip.unrefined()).count)

        for value in () if self._complete() else self.values[len(self.made) :]:
            self.worker.submit(partial(make, value), self._add, self._fail)

    def _add(self, take: TakePreview) -> None:
        self.made.append(take)
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.worker.cancel()
        self.fault = message
        self.changed.emit()
