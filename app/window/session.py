"""The sentence being worked on, and its latest rendering. There are no widgets here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from PySide6.QtCore import QObject, Signal

from signstudio.app.window.worker import Worker
from signstudio.core.body.audit import Audit, audit
from signstudio.core.errors import InputError
from signstudio.core.glosses import Vocabulary
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.parser import Parser, Word
from signstudio.core.sentences.render import Performance, perform
from signstudio.core.sentences.sentence import Item, Refinement, Sentence

EXAMPLE = ("HELLO", "TEACHER", "GOOD-MORNING")


@dataclass(frozen=True)
class Rendering:
    text: str
    sentence: Sentence
    performance: Performance
    off: Audit
    on: Audit


class Session(QObject):
    changed = Signal()  # the text, the sentence, the selection or a message
    rendered = Signal()

    def __init__(self, model: str | None = None, language: str | None = None) -> None:
        super().__init__()
        self.library, self.worker = Library(), Worker(self)
        self.sentence = Sentence(model=model, language=language)
        self.lexicons: tuple[str, ...] = ()
        self.files: dict[str, str] = {}  # the short names that stand for clip files in the text
        self.text, self.words, self.selected = "", list[Word](), 0
        self.rendering: Rendering | None = None
        self.problem = ""  # why the sentence cannot be signed
        self._read_vocabulary()

    @property
    def example(self) -> str:
        vocabulary = self.parser.vocabulary
        return " ".join(EXAMPLE if all(gloss in vocabulary for gloss in EXAMPLE) else vocabulary[:3])

    @property
    def unknown(self) -> list[Word]:
        return [word for word in self.words if word.item is None]

    @property
    def item(self) -> Item | None:
        return self.sentence.items[self.selected] if self.selected < len(self.sentence.items) else None

    @property
    def current(self) -> Rendering | None:
        """The rendering, if it is of the sentence as it stands."""
        fresh = self.rendering and self.rendering.sentence == self.sentence and not (self.unknown or self.problem)
        return self.rendering if fresh else None

    def set_text(self, text: str) -> None:
        self.text = text
        try:
            self.words = self.parser.words(text)
        except InputError as error:
            self.worker.cancel()
            self._fail(str(error))
            return
        typed = [word.item for word in self.words if word.item]
        self.change(items=_keeping_edits(typed, self.sentence.items))

    def replace_word(self, word: Word, text: str) -> None:
        self.set_text(self.text[: word.start] + text + self.text[word.end :])

    def select(self, place: int) -> None:
        self.selected = place
        self.changed.emit()

    def change(self, **settings: object) -> None:
        self._render(self.sentence.changed(**settings))

    def change_item(self, **settings: object) -> None:
        if self.item:
            self._render(self.sentence.with_item(self.selected, **settings))

    def change_refinement(self, **settings: object) -> None:
        self.change(refinement=self.sentence.refinement.changed(**settings))

    def use(self, model: str | None, lexicons: Sequence[str], language: str | None) -> None:
        """Sign with another model or other lexicons, which the library should have opened already."""
        if model != self.sentence.model:
            self.sentence = self.sentence.changed(model=model, omega=None, steps=None)
        self.lexicons, self.sentence = tuple(dict.fromkeys(lexicons)), self.sentence.changed(language=language)
        self._read_vocabulary()
        self.forget_rendering()
        self.set_text(self.text)

    def forget_rendering(self) -> None:
        """Render afresh next time, since what the sentence refers to has changed."""
        if self.rendering:
            self.rendering = replace(self.rendering, sentence=Sentence())

    def _read_vocabulary(self) -> None:
        parser = self.library.parser(self.sentence.model, self.lexicons, self.sentence.language)
        self.parser: Parser = replace(parser, files=self.files)
        self.known: Vocabulary = parser.known()

    def _render(self, sentence: Sentence) -> None:
        self.worker.cancel()
        self.sentence, self.problem = sentence, ""
        self.selected = min(self.selected, max(len(sentence.items) - 1, 0))
        if any(item.kind != "pause" for item in sentence.items) and not self.unknown and not self.current:
            text, previous = self.text, self.rendering
            self.worker.submit(lambda: _render(text, sentence, self.library, previous), self._show, self._fail)
        self.changed.emit()

    def _show(self, rendering: Rendering) -> None:
        self.rendering = rendering
        self.rendered.emit()
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.problem = message
        self.changed.emit()


def _render(text: str, sentence: Sentence, library: Library, previous: Rendering | None) -> Rendering:
    """A change to the refiner alone reuses the raw clip."""
    unrefined = sentence.changed(refinement=Refinement())
    if previous and previous.sentence.changed(refinement=Refinement()) == unrefined:
        performance = previous.performance
    else:
        performance = next(perform([sentence], library))
    on = audit(performance.refined(sentence.refinement))
    off = audit(performance.clip, on.limits)
    _ = off.mean_bone_error, on.mean_bone_error  # slow for a long clip, so they are worked out here
    return Rendering(text, sentence, performance, off, on)


def _keeping_edits(typed: list[Item], before: Sequence[Item]) -> tuple[Item, ...]:
    """Items that are still in the text keep their own settings."""
    old, new = ([(item.kind, item.label, item.file) for item in items] for items in (before, typed))
    for start, new_start, count in SequenceMatcher(None, old, new, autojunk=len(new) > 200).get_matching_blocks():
        typed[new_start : new_start + count] = before[start : start + count]
    return tuple(typed)
