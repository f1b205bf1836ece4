"""The panel for correcting the selected sign. The figure has handles for as long as it is in sight."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox

from signstudio.app.window.panels.correction_form import SPOT_TITLES, CorrectionForm
from signstudio.app.window.panels.palette import Palette
from signstudio.app.window.stage.renderer import QtRenderer
from signstudio.app.window.state.corrector import SCOPES
from signstudio.app.window.state.fingers import leading_finger, touch_spot
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.state.wording import part_name
from signstudio.app.window.widgets.controls import button, column, explained, plain_label, row, tool
from signstudio.app.window.widgets.form import Form
from signstudio.app.window.widgets.panel import Panel
from signstudio.app.window.widgets.theme import BAD, FAINT
from signstudio.core.body.skeleton import SIDES
from signstudio.core.sentences.corrections.kinds import Handshape

TALL = 56  # lines of text in a window that has room for a third row of handshapes


class CorrectPanel(Panel):
    def __init__(self, studio: Studio, actions: Mapping[str, QAction], renderer: QtRenderer) -> None:
        super().__init__(studio.session.changed, studio.corrector.changed, studio.playhead.ranges_changed)
        self.session, self.corrector = studio.session, (corrector := studio.corrector)
        self.form = form = Form("Correct")
        sides = [(side.name.title(), side) for side in SIDES]
        form.choice("Hand", "The signer's hand to correct.", sides.copy, lambda: corrector.side, corrector.take)
        why = "The part of the sign that the next correction covers. It eases in and out."
        form.choice("Covers", why, self._scopes, lambda: corrector.scope, corrector.cover)
        self.hint = plain_label(colour=FAINT, wrap=True)
        self.hint.setFixedHeight(3 * self.fontMetrics().lineSpacing())  # so that nothing below it moves
        self.shapes = Palette(renderer)
        self.shapes.chosen.connect(lambda name: corrector.add(Handshape(name=name)))
        self.spots = explained(
            QComboBox(placeholderText="or touch the…"), "Touch", "Bring a fingertip to a named spot."
        )
        self.spots.addItems([title for title, _ in SPOT_TITLES])
        self.spots.setMaxVisibleItems(len(SPOT_TITLES))
        self.spots.activated.connect(self._touch)
        self.corrections = CorrectionForm(corrector)
        touch, *others = (tool(actions[name]) for name in ("touch", "finger", "hold", "repeat", "copy hand"))
        self.pose, keep = tool(actions["key pose"]), tool(actions["keep"])
        self.remover = button("Remove", "Take the selected correction off the sign (Del).", corrector.remove)
        self.remover.setAccessibleName("Remove the correction")
        touching = row(touch, self.spots)
        touching.setStretch(1, 1)
        top = form, self.hint, self.shapes, touching, row(*others, None)
        foot = row(None, self.pose), row(self.remover, None, keep)
        self.setLayout(layout := column(*top, self.corrections, None, *foot, spacing=6))
        layout.setContentsMargins(0, 0, 0, 6)

    def follow(self) -> None:
        super().follow()
        corrector, item = self.corrector, self.session.item
        usable = corrector.rendering is not None
        for part in (self.form, self.shapes, self.spots, self.corrections):
            part.setEnabled(usable)
        posed = item is not None and item.kind == "pose"
        name = item.label[:30].replace("&", "&&") if item and usable else "a sign"
        self.form.setTitle("Shape the key pose" if posed else f"Correct {name}")
        self.pose.setVisible(posed)
        self.remover.setEnabled(usable and corrector.chosen is not None)
        shapes = [each for each in corrector.corrections if isinstance(each, Handshape) and each.on]
        given = [shape.name for shape in shapes if shape.side == corrector.side]
        self.shapes.show_choice(corrector.side, given[-1] if given else "")
        missed = self._missed_touch()
        self.hint.setText(missed or self._hint())
        self.hint.setForegroundRole(BAD if missed else FAINT)

    def showEvent(self, event: QShowEvent) -> None:
        rows = 3.3 if self.window().height() >= TALL * self.fontMetrics().height() else 2.15  # a part row says: scroll
        self.shapes.setFixedHeight(round(rows * self.shapes.gridSize().height()))
        self.corrector.activate(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.corrector.activate(False)

    def _scopes(self) -> list[tuple[str, str]]:
        return [(SCOPES[scope], scope) for scope in self.corrector.scopes]

    def _touch(self, place: int) -> None:
        self.spots.setCurrentIndex(-1)
        touch_spot(self.corrector, SPOT_TITLES[place][1])

    def _missed_touch(self) -> str:
        if not (rendering := self.session.current) or self.corrector.aiming:
            return ""
        missed = rendering.performance.missed_touches(rendering.right.clip)
        return next(
            (f"{line} Touch it again, or turn the hand." for place, line in missed if place == self.session.selected),
            "",
        )

    def _hint(self) -> str:
        corrector = self.corrector
        if not corrector.rendering:
            return "Type a sign, and select it on the timeline."
        if not corrector.has_handles:
            return "Pause inside the sign, or press E, to get its handles."
        if corrector.aiming:
            finger = part_name(leading_finger(corrector))
            return f"Click the head, the body or the other hand where the tip of the {finger} should touch."
        if corrector.part:
            deed = "turn" if corrector.part == "palm" else "move"
            return f"The arrows and Page Up or Down {deed} the {part_name(corrector.part)}. Esc lets go."
        return "Drag a dot to move a joint, or the green knob to turn the palm."
