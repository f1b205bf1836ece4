"""The line under the gloss box: what is wrong or worth knowing, with buttons that put it right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from signstudio.app.window.session import Session
from signstudio.app.window.style import BAD, FAINT, plain_label

Offer = tuple[str, Callable[[], object]]
LONGEST = 600  # characters


class Notice(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.label, self.buttons = session, plain_label(wrap=True), list[QPushButton]()
        self._fault, self._shown = "", object()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(4, 0, 0, 0)
        self._row.addWidget(self.label, 1)
        self.setMinimumHeight(QPushButton().sizeHint().height())
        session.changed.connect(self._follow)

    def show_fault(self, message: str) -> None:
        """It stays until it is dismissed, since the sentence may be fine without the file that failed."""
        self._fault = message
        self._follow()

    def _follow(self) -> None:
        text, bad, offers = self._content()
        if self._fault:
            text, bad = f"{self._fault}\n{text}" if bad else self._fault, True
            offers.append(("Dismiss", partial(self.show_fault, "")))
        if self._shown == (shown := (text, self.session.text)):
            return
        self._shown = shown
        self.label.setText(text if len(text) < LONGEST else f"{text[:LONGEST]}…")
        self.label.setStyleSheet(f"color: {BAD if bad else FAINT}")
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [QPushButton(title.replace("&", "&&")) for title, _ in offers]
        for button, (_, action) in zip(self.buttons, offers, strict=True):
            button.clicked.connect(lambda _=False, action=action: action())
            self._row.addWidget(button)

    def _content(self) -> tuple[str, bool, list[Offer]]:
        session, rendering = self.session, self.session.rendering
        stale = f" Still showing: {rendering.text[:60]}" if rendering else ""
        if session.problem:
            return f"{session.problem}.{stale}", True, []
        if unknown := session.unknown:
            near = session.known.near(unknown[0].text[:60])
            names = ", ".join(dict.fromkeys(word.text[:40] for word in unknown[:8]))
            offers: list[Offer] = [(gloss, partial(session.replace_word, unknown[0], gloss)) for gloss in near]
            return f"Not a known gloss: {names}.{stale}", True, offers
        if all(item.kind == "pause" for item in session.sentence.items):
            return f"There is nothing to sign.{stale}", False, []
        if session.current and (places := session.current.performance.other_handed):
            item = session.sentence.items[places[0]]
            text = f"{item.label} leads with the other hand. Mirroring it also reverses its direction."
            return text, False, [("Mirror it", partial(self._mirror, places[0]))]
        if spelled := [item.label for item in session.sentence.items if item.kind == "spelled"]:
            return f"Fingerspelled, as there is no sign for it: {', '.join(spelled)}", False, []
        return "" if rendering else "Loading…", False, []

    def _mirror(self, place: int) -> None:
        self.session.select(place)
        self.session.change_item(mirror=not self.session.sentence.items[place].mirror)
