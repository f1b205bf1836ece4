"""The project being worked on, its history, and its latest rendering."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from signstudio.app.window.state.history import STEPS_KEPT, UndoStep
from signstudio.app.window.state.worker import Worker
from signstudio.core.models.header import Header
from signstudio.core.projects.project import Project
from signstudio.core.projects.rendering import Performances, Rendering, render_project
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.parser import Word
from signstudio.core.sentences.sentence import Item, Sentence
from signstudio.core.support.errors import InputError

EXAMPLE = ("HELLO", "TEACHER", "GOOD-MORNING")
PATIENCE = 250  # milliseconds for which a rendering may go on once it is out of date, so that a drag shows as it goes
CANCELLED = "Signing was cancelled"


class Session(QObject):
    changed = Signal()  # the project, the selection or a message
    rendered = Signal()  # there is a new rendering, or none
    vocabulary_changed = Signal()

    def __init__(self, model: str | None = None, language: str | None = None) -> None:
        super().__init__()
        self.library, self.worker, self.history = Library(), Worker(self), QUndoStack(self, undoLimit=STEPS_KEPT)
        self.project = Project(sentence=Sentence(model=model, language=language))
        self.words = list[Word]()
        self.selected = 0  # the place of the sign whose settings are shown
        self._companions = frozenset[int]()  # the places of the signs selected with it
        self.rendering: Rendering | None = None
        self.problem = ""  # why the sentence cannot be signed
        self.near: list[str] = []  # glosses like the first unknown word
        self._parsed: str | None = None
        self._drawn_on: tuple[object, ...] = ()  # what the parser was made from
        self._reusable: Performances | None = None  # None once the files behind the rendering have changed
        self._overdue = QTimer(self, singleShot=True, interval=PATIENCE)
        self._overdue.timeout.connect(self._render)
        self._overdue.timeout.connect(self.changed)
        self._read_vocabulary(self.project)

    @property
    def text(self) -> str:
        return self.project.text

    @property
    def sentence(self) -> Sentence:
        return self.project.sentence

    @property
    def example(self) -> str:
        return example_for(self.header)

    @property
    def unknown(self) -> list[Word]:
        return [word for word in self.words if word.item is None]

    @property
    def item(self) -> Item | None:
        return self.sentence.items[self.selected] if self.selected < len(self.sentence.items) else None

    @property
    def selection(self) -> list[int]:
        """The places of all the selected signs, in order."""
        items, places = self.sentence.items, sorted({self.selected, *self._companions})
        return [place for place in places if place < len(items) and items[place].kind != "pause"]

    @property
    def current(self) -> Rendering | None:
        """The rendering, if it is of the project as it stands."""
        fresh = self.rendering and self._reusable is not None and self.rendering.project == self.project
        return self.rendering if fresh and not (self.unknown or self.problem) else None

    def setting(self, name: str) -> Any:
        """One of the sentence's settings, or the model's default for it."""
        value = getattr(self.sentence, name)
        return self.header.config[name] if value is None else value

    def edit(self, name: str, gradual: bool = False, **changes: object) -> None:
        """Every change that the user makes comes through here, and so can be undone."""
        if (project := self.project.changed(**changes)) != self.project:
            self.history.push(UndoStep(name, self.project, project, self._adopt, gradual))

    def set_text(self, text: str) -> None:
        self.edit("typing", True, text=text)

    def change(self, **settings: object) -> None:
        self.edit(_name(settings), True, sentence=self.sentence.changed(**settings))

    def change_item(self, **settings: object) -> None:
        """Of the one sign whose settings are shown."""
        if self.item:
            sentence = self.sentence.with_item(self.selected, **settings)
            self.edit(f"{_name(settings)} of sign {self.selected + 1}", True, sentence=sentence)

    def change_selection(self, **settings: object) -> None:
        chosen = self.selection
        items = [
            item.changed(**settings) if place in chosen else item for place, item in enumerate(self.sentence.items)
        ]
        signs = f"sign {chosen[0] + 1}" if len(chosen) == 1 else f"{len(chosen)} signs"
        self.edit(f"{_name(settings)} of {signs}", True, sentence=self.sentence.changed(items=tuple(items)))

    def change_refinement(self, **settings: object) -> None:
        refinement = self.sentence.refinement.changed(**settings)
        self.edit(_name(settings), True, sentence=self.sentence.changed(refinement=refinement))

    def compare(self, **settings: object) -> None:
        self.edit("comparison", True, comparison=self.project.comparison.changed(**settings))

    def select(self, place: int, companions: Iterable[int] = ()) -> None:
        self.selected, self._companions = place, frozenset(companions)
        self.changed.emit()

    def select_all(self) -> None:
        self.select(self.selected, range(len(self.sentence.items)))

    def start(self, project: Project, library: Library | None = None) -> None:
        """Begin afresh, with nothing to undo."""
        self.library, self.project, self.selected = library or self.library, project, 0
        self.rendering, self._companions = None, frozenset()
        self.history.clear()
        self.refresh()
        self.rendered.emit()

    def refresh(self) -> None:
        """Read and sign again, since a file that the project refers to has changed."""
        self._reusable, self._drawn_on = None, ()
        self.worker.cancel()
        self._adopt(self.project)

    def cancel(self) -> None:
        if self.worker.busy:
            self._fail(CANCELLED)

    def _adopt(self, project: Project) -> None:
        retyped = project.text != self.text or bool(self.unknown)
        if project.text != self.text:
            self._companions = frozenset()
        self.project, self.problem, self.near = project, "", []
        try:
            self._parse()
        except InputError as error:
            self._parsed, self.words = None, []
            self._fail(str(error))
            return
        self.selected = min(self.selected, max(len(self.sentence.items) - 1, 0))
        if retyped or not self.worker.busy:
            self._render()
        elif not self._overdue.isActive():
            self._overdue.start()
        self.changed.emit()

    def _parse(self) -> None:
        project = self.project
        if self._drawn_on != _drawn_on(project):
            self._read_vocabulary(project)
        if self._parsed != project.text:
            self.words, self._parsed = self.parser.words(project.text), project.text
        items = _keeping_edits([word.item for word in self.words if word.item], project.sentence.items)
        self.project = project.changed(sentence=project.sentence.changed(items=items))

    def _read_vocabulary(self, project: Project) -> None:
        sentence = project.sentence
        parser = self.library.parser(sentence.model, project.lexicons, sentence.language)
        self.header, self.parser = self.library.header(sentence.model), replace(parser, files=project.files)
        self.known, self._parsed = parser.known(), None
        self._drawn_on = _drawn_on(project)
        self.vocabulary_changed.emit()

    def _render(self) -> None:
        self._overdue.stop()
        self.worker.cancel()
        if unknown := self.unknown:
            self.worker.submit(partial(self.known.near, unknown[0].text[:60]), self._suggest, self._fail)
        elif any(item.kind != "pause" for item in self.sentence.items) and not self.current:
            project, library, known = self.project, self.library, self._reusable
            self.worker.submit(
                lambda: render_project(project, library, known),
                self._show,
                lambda message: self._fail(message) if project == self.project else self._render(),
            )

    def _show(self, rendering: Rendering) -> None:
        self.rendering, self._reusable = rendering, rendering.performances
        self._render()
        self.rendered.emit()
        self.changed.emit()

    def _suggest(self, near: list[str]) -> None:
        self.near = near
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._overdue.stop()
        self.worker.cancel()
        self.problem = message
        self.changed.emit()


def example_for(header: Header) -> str:
    return " ".join(EXAMPLE if set(EXAMPLE) <= set(header.vocabulary) else header.vocabulary[:3])


def _name(settings: dict[str, object]) -> str:
    return next(iter(settings)).replace("_", " ")


def _drawn_on(project: Project) -> tuple[object, ...]:
    return project.sentence.model, project.sentence.language, project.lexicons, project.files


def _keeping_edits(typed: list[Item], before: Sequence[Item]) -> tuple[Item, ...]:
    """Items that are still in the text keep their own settings."""
    old, new = ([(item.kind, item.label, item.file) for item in items] for items in (before, typed))
    if old == new:
        return tuple(before)
    for start, new_start, count in SequenceMatcher(None, old, new, autojunk=len(new) > 200).get_matching_blocks():
        typed[new_start : new_start + count] = before[start : start + count]
    return tuple(typed)
