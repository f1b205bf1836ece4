"""A strip of the sentence under several seeds or values of ω, to pick the best from."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame

from signstudio.app.window.stage.canvas import Canvas
from signstudio.app.window.stage.renderer import QtRenderer
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.state.takes import TAKES
from signstudio.app.window.widgets.controls import button, column, explained, plain_label, row, tip
from signstudio.app.window.widgets.panel import Panel
from signstudio.app.window.widgets.theme import BAD, FAINT


class TakeCard(QFrame):
    def __init__(self, strip: "TakeStrip", place: int, renderer: QtRenderer) -> None:
        super().__init__()
        self.setObjectName("pane")
        self.canvas, self.facts = Canvas(renderer), plain_label(colour=FAINT)
        self.facts.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.facts.setToolTip(tip("Violations before the refiner, which is a rough guide to how cleanly it came out."))
        self.use = button("Use", "Make this take the sentence.", partial(strip.use, place))
        self.compare = button("vs", "Show this take in the left pane.", partial(strip.compare, place))
        self.compare.setAccessibleName("Compare with this take")
        self.compare.setFixedWidth(self.fontMetrics().horizontalAdvance("vs") + 20)
        self.use.setMinimumWidth(self.compare.width())
        self.setLayout(layout := column(self.canvas, self.facts, buttons := row(self.use, self.compare), spacing=2))
        buttons.setStretch(0, 1)
        layout.setStretch(0, 1)
        layout.setContentsMargins(4, 4, 4, 4)


class TakeStrip(Panel):
    def __init__(self, studio: Studio, renderer: QtRenderer) -> None:
        super().__init__(studio.takes.changed, studio.session.changed)
        self.studio, self.takes = studio, studio.takes
        self.varied = explained(QComboBox(), "Vary", "What differs between the takes.")
        self.varied.addItems(["Seeds", "ω"])
        self.varied.currentIndexChanged.connect(lambda place: self.takes.choose(varied=("seed", "omega")[place]))
        self.more = button("More", "The next five seeds.", partial(self._turn, TAKES))
        self.back = button("Back", "The five seeds before.", partial(self._turn, -TAKES))
        self.fault = plain_label(colour=BAD, wrap=True)
        self.cards = [TakeCard(self, place, renderer) for place in range(TAKES)]
        self.setLayout(layout := row(column(self.varied, self.more, self.back, self.fault, None), *self.cards))
        for place in range(TAKES):
            layout.setStretch(place + 1, 1)
        studio.playhead.moved.connect(self._show_frame)
        studio.viewpoint.changed.connect(self._show_frame)

    def use(self, place: int) -> None:
        self.studio.session.edit(
            "picking a take", sentence=self.studio.session.sentence.changed(**self._setting(place))
        )

    def compare(self, place: int) -> None:
        self.studio.session.compare(against=self.takes.varied, **self._setting(place))

    def follow(self) -> None:
        takes, in_use = self.takes, self.studio.session.setting(self.takes.varied)
        self.fault.setText(takes.fault)
        self.more.setEnabled(takes.varied == "seed")
        self.back.setEnabled(takes.varied == "seed" and takes.first_seed > 0)
        for place, (card, value) in enumerate(zip(self.cards, takes.values, strict=True)):
            name = f"{'Seed' if takes.varied == 'seed' else 'ω ='} {value:g}"
            card.use.setText(f"✓ {name}" if value == in_use else name)
            card.use.setAccessibleName(f"Use {name}")
            card.facts.setText(f"{takes.made[place].raw_violations} raw violations" if place < len(takes.made) else "…")
        self._show_frame()

    def showEvent(self, event: QShowEvent) -> None:
        self.takes.choose(wanted=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.takes.choose(wanted=False)

    def _setting(self, place: int) -> dict[str, float]:
        return {self.takes.varied: self.takes.values[place]}

    def _turn(self, seeds: int) -> None:
        self.takes.choose(first_seed=max(self.takes.first_seed + seeds, 0))

    def _show_frame(self) -> None:
        """Takes differ in length, so each is shown at the same share of the way through."""
        if self.isVisible():
            playhead, camera, made = self.studio.playhead, self.studio.viewpoint.camera, self.takes.made
            for place, card in enumerate(self.cards):
                report = made[place].report if place < len(made) else None
                frame = playhead.frame * len(report.clip) // playhead.frames if report else 0
                card.canvas.show_frame(report, frame, camera.zoomed(1.25))
