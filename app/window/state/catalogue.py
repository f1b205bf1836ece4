"""What the library panel lists: the model's glosses, the lexicons' signs, and the clips of files that hold several."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from signstudio.app.window.state.session import Session
from signstudio.app.window.state.worker import Worker
from signstudio.core.clip.clip import Clip
from signstudio.core.formats.hints import Hints
from signstudio.core.projects.rendering import model_name
from signstudio.core.refiner.audit import Audit, audit
from signstudio.core.sentences.render import render
from signstudio.core.sentences.sentence import Item


class Shelf(NamedTuple):
    title: str
    file: str
    names: tuple[str, ...]
    item: Callable[[int], Item]


class Catalogue(QObject):
    previewed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self.preview: Audit | None = None
        self.remark = ""

    def shelves(self) -> list[Shelf]:
        """The first has every gloss that can be typed, from wherever typing it would take it."""
        session, parser = self.session, self.session.parser
        known = session.known
        shelves = [Shelf("All signs", "", known, lambda row: parser.items(known[row])[0])]
        if parser.lexicons:
            shelves.append(_glosses(f"Model: {model_name(session.sentence.model)}", "", parser.vocabulary))
            shelves += [
                _glosses(f"Lexicon: {each.path.name}", str(each.path), each.glosses) for each in parser.lexicons
            ]
        for name, file in session.project.files.items():
            if len(clips := session.library.clips_if_read(file, Hints())) > 1:
                shelves.append(
                    _clips(name, file, [" · ".join(filter(None, (_signed(clip), clip.name))) for clip in clips])
                )
        return shelves

    def show(self, item: Item | None) -> None:
        """Sign or read one entry, with the sentence's model and refiner."""
        self.worker.cancel()
        self._show(None, "")
        if item:
            sentence, library = self.session.sentence.changed(items=(item,), frames=None), self.session.library
            origin = "generated" if item.kind == "gloss" else f"recorded, from {Path(item.file).name}"
            self.worker.submit(
                lambda: audit(render(sentence, library)),
                lambda report: self._show(report, f"{report.clip.seconds:.1f} s · {origin}"),
                lambda message: self._show(None, message),
            )

    def _show(self, preview: Audit | None, remark: str) -> None:
        self.preview, self.remark = preview, remark
        self.previewed.emit()


def _glosses(title: str, file: str, glosses: tuple[str, ...]) -> Shelf:
    kind = "lexicon" if file else "gloss"
    return Shelf(title, file, glosses, lambda row: Item(kind=kind, label=glosses[row], file=file))


def _signed(clip: Clip) -> str:
    """The glosses, unless they are the clip's name as well."""
    return "" if (glosses := " ".join(clip.glosses)) == clip.name else glosses


def _clips(name: str, file: str, names: list[str]) -> Shelf:
    numbered = tuple(f"{number}. {clip}" for number, clip in enumerate(names, start=1))
    return Shelf(
        f"Clips: {name}", file, numbered, lambda row: Item(kind="clip", label=f"{name}#{row + 1}", file=file, index=row)
    )
