"""The line under the gloss box: what is wrong or worth knowing, with buttons that put it right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from signstudio.app.window.state.session import CANCELLED
from signstudio.app.window.state.studio import Studio
from signstudio.app.window.widgets.controls import button, plain_label, row
from signstudio.app.window.widgets.theme import BAD, FAINT
from signstudio.core.projects.rendering import model_name

Offer = tuple[str, Callable[[], object]]
LONGEST = 600  # characters


class Notice(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.session, self.editor = studio.session, studio.editor
        self.label, self.buttons = plain_label(wrap=True), list[QPushButton]()
        self._pinned, self._offers = list[tuple[str, list[Offer]]](), list[Offer]()
        self._row = row(self.label)
        self._row.setStretch(0, 1)
        self._row.setContentsMargins(6, 0, 0, 0)
        self.setLayout(self._row)
        self.setMinimumHeight(self.fontMetrics().height() + 10)
        self.session.changed.connect(self._follow)

    def show_fault(self, message: str) -> None:
        """It stays until it is dismissed, since the sentence may be fine without the file that failed."""
        self._pinned = [pinned for pinned in self._pinned if pinned[1][0][0] != "Dismiss"]
        self.ask(message, [("Dismiss", lambda: None)])

    def ask(self, message: str, offers: list[Offer]) -> None:
        """It stays until one of the offers is taken."""
        self._pinned.append((message, [(title, partial(self._answer, action)) for title, action in offers]))
        self._follow()

    def _answer(self, action: Callable[[], object]) -> None:
        self._pinned.pop()
        action()
        self._follow()

    def _follow(self) -> None:
        text, bad, offers = self._content()
        if self._pinned:
            message, answers = self._pinned[-1]
            text, bad, offers = f"{message}\n{text}" if bad else message, True, offers * bad + answers
        self.label.setText(text if len(text) < LONGEST else f"{text[:LONGEST]}…")
        self.label.setForegroundRole(BAD if bad else FAINT)
        before, self._offers = self._offers, offers
        if [title for title, _ in before] != [title for title, _ in offers]:
            for old in self.buttons:
                old.hide()
                old.deleteLater()
            self.buttons = [button(title, title, partial(self._take, n)) for n, (title, _) in enumerate(offers)]
            for new in self.buttons:
                self._row.addWidget(new)

    def _take(self, offer: int) -> None:
        self._offers[offer][1]()

    def _content(self) -> tuple[str, bool, list[Offer]]:
        session, rendering = self.session, self.session.rendering
        stale = f" Still showing: {rendering.project.text[:60]}" if rendering else ""
        if session.problem:
            return f"{session.problem}.{stale}", True, [("Try again", session.refresh)] * (session.problem == CANCELLED)
        if unknown := session.unknown:
            names = ", ".join(dict.fromkeys(word.text[:40] for word in unknown[:8]))
            offers: list[Offer] = [
                (gloss, partial(self.editor.replace_word, unknown[0], gloss)) for gloss in session.near
            ]
            return f"Not a known gloss: {names}.{stale}", True, offers
        if all(item.kind == "pause" for item in session.sentence.items):
            return f"There is nothing to sign.{stale}", False, []
        if rendering is None:
            return "Loading…", False, []
        if rendering.fault:
            return rendering.fault, True, []
        if session.current and (places := rendering.performance.other_handed):
            item = session.sentence.items[places[0]]
            text = f"{item.label} leads with the other hand. Mirroring it also reverses its direction."
            return text, False, [("Mirror it", partial(self._mirror, places[0]))]
        if spelled := [item.label for item in session.sentence.items if item.kind == "spelled"]:
            return f"Fingerspelled, as there is no sign for it: {', '.join(spelled)}", False, []
        clip, sentence = rendering.right.clip, rendering.project.sentence
        facts = f"{clip.seconds:.1f} s · {len(clip):,} frames at {clip.fps:g} fps"
        generated = any(item.kind == "gloss" for item in sentence.items)
        return facts + f" · model: {model_name(sentence.model)}" * generated, False, []

    def _mirror(self, place: int) -> None:
        self.session.select(place)
        self.session.change_item(mirror=not self.session.sentence.items[place].mirror)
