"""Teaches signs to the window's generator. Each teaching writes a new model, so that it can be undone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from signstudio.app.window.state.documents import Documents
from signstudio.app.window.state.remembered import FIRST_LANGUAGE, UNKNOWN, Kit
from signstudio.app.window.state.taught_models import TaughtModels
from signstudio.core.clip.clip import Clip, Span
from signstudio.core.clip.editing import is_left_handed, sign_frames
from signstudio.core.formats.hints import USUAL_FPS, rate_was_assumed
from signstudio.core.languages.lexicons.lexicon import Lexicon
from signstudio.core.models.header import starter_languages
from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report
from signstudio.core.support.wording import first_few

LISTED = 12  # glosses or files that a report names
ReadTakes = Callable[[list[str]], Iterable[Clip]]  # runs in a worker, and adds to the list the faults it passes over


class _Lesson(NamedTuple):
    report: str
    faults: list[str]
    only_adds: bool  # whether the new model has every sign of the old one, unchanged


class Teacher(QObject):
    changed = Signal()

    def __init__(self, documents: Documents, taught: TaughtModels) -> None:
        super().__init__(documents)
        self.documents, self.session, self.taught = documents, documents.session, taught
        self.report = ""  # on the last teaching

    @property
    def able(self) -> bool:
        """A generator with no sign encoder is taught by a training run."""
        session = self.session
        borrows = not session.sentence.model and session.language not in starter_languages()
        return borrows or bool(session.header.config.get("code"))

    def teach_folder(self, folder: Path) -> None:
        self.teach(lambda faults: _takes_in(folder, faults))

    def teach_lexicons(self, lexicons: Sequence[Lexicon] | None = None) -> None:
        """By default, those that were opened. These are then closed, or their recordings would hide the new signs."""
        session, closing = self.session, () if lexicons else self.session.project.lexicons
        chosen = lexicons or [each for each in session.parser.lexicons if each.path in map(Path, closing)]
        self.teach(lambda faults: _signs_of(chosen, faults), closing)

    def teach(self, read_takes: ReadTakes, closing: Sequence[str] = ()) -> None:
        session, documents = self.session, self.documents
        if documents.worker.busy:  # an earlier teaching may be under way, and this one would leave its signs out
            documents.failed.emit("Nothing was taught, since other work is under way. Try again when it is done.")
            return
        library, language = session.library, session.language or None
        earlier = documents.remembered.kits.get(session.language, Kit()).model
        earlier = earlier if earlier and Path(earlier).exists() else None
        model = session.sentence.model or earlier  # a project that uses the starter must not cost the taught signs
        path = self.taught.new_path(language)

        def work() -> _Lesson:
            from signstudio.core.training.generator.teaching import teach  # brings torch

            lender = language if model or language in starter_languages() else FIRST_LANGUAGE  # of its network alone
            generator, faults = library.models.generator(model, lender), list[str]()
            if not (clips := list(read_takes(faults))):
                raise InputError("\n".join(faults[:LISTED]) or "There are no signs to teach.")
            with suppress(OSError):  # saving will then fail, and say why
                path.parent.mkdir(parents=True, exist_ok=True)
            taught = teach(generator, clips, language)
            taught.save(path)
            glosses = list(dict.fromkeys(gloss for clip in clips for gloss in clip.glosses))
            known = generator.vocabulary if lender == language else ()
            replaced = [gloss for gloss in glosses if gloss in known]
            only_adds = not replaced and set(generator.vocabulary) <= set(taught.vocabulary)
            return _Lesson(_report_on(clips, glosses, replaced), faults, only_adds)

        def use(lesson: _Lesson) -> None:
            self.report, faults = lesson.report, lesson.faults
            self.taught.add(str(path.absolute()), extends=model if lesson.only_adds else None)
            if earlier not in (None, model):
                self.taught.keep(earlier)
                self.report += f"\nThis is another model than you last used, which is still at {earlier}."
            if faults:
                documents.failed.emit("\n".join([f"{len(faults)} could not be taught:", *faults[:LISTED]]))
            documents.open([path], language=language or UNKNOWN, closing=() if faults else closing)
            self.changed.emit()

        documents.worker.submit(work, use, documents.failed.emit)


def _takes_in(folder: Path, faults: list[str]) -> list[Clip]:
    from signstudio.core.corpus.prepare import prepare  # brings h5py
    from signstudio.core.corpus.store import SPLITS, Corpus

    with TemporaryDirectory() as scratch:
        _, refused = prepare([folder], path := Path(scratch) / "corpus.h5")
        faults.extend(map(str, refused))
        with Corpus(path) as corpus:
            return list(corpus.clips(*SPLITS))


def _signs_of(lexicons: Sequence[Lexicon], faults: list[str]) -> Iterator[Clip]:
    """Where two lexicons have a gloss, the first one's is taught, as it is the one that is signed."""
    for place, lexicon in enumerate(lexicons):
        for done, gloss in enumerate(lexicon.glosses):
            report("Reading the lexicon", done / len(lexicon.glosses))
            if not any(gloss in earlier.glosses for earlier in lexicons[:place]):
                try:
                    clip = lexicon.clip(gloss)
                except InputError as error:
                    faults.append(str(error))
                else:
                    yield replace(clip, spans=(Span(gloss, *sign_frames(clip)),), glosses=())


def _report_on(clips: list[Clip], glosses: list[str], replaced: list[str]) -> str:
    remarks = {
        "Taught": glosses,
        "Learned anew, in place of the old sign": replaced,
        "Mirrored, as the model signs right-handed": [clip.name for clip in clips if is_left_handed(clip)],
        f"Taken as {USUAL_FPS:g} fps, as no rate is stored": [clip.name for clip in clips if rate_was_assumed(clip)],
    }
    return "\n".join(f"{remark}: {first_few(names, LISTED)}." for remark, names in remarks.items() if names)
