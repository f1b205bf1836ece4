"""Opens files into a session and exports from it, in the background. There are no widgets here."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from signstudio.app.window.session import Session
from signstudio.app.window.worker import Worker
from signstudio.core.clip import Clip
from signstudio.core.errors import InputError, UnclearError
from signstudio.core.formats.files import save
from signstudio.core.formats.hints import Hints
from signstudio.core.scene.shot import Shot
from signstudio.core.sentences.lexicon import is_lexicon
from signstudio.core.sentences.lexicon_index import SeveralLanguagesError
from signstudio.core.sentences.sentence import Refinement


@dataclass
class _Opened:
    clips: list[tuple[str, Clip | None]] = field(default_factory=list)  # None until a hint makes the file readable
    lexicons: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    undecided: list[tuple[Path, list[str]]] = field(default_factory=list)  # lexicons with their languages


class Documents(QObject):
    told = Signal(str)  # something went well
    failed = Signal(str)
    language_needed = Signal(object, list)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self.exporting = False
        self.worker.busy_changed.connect(lambda busy: setattr(self, "exporting", self.exporting and busy))

    def open(self, paths: list[Path], append: bool = False, language: str | None = None) -> None:
        """Clips become the sentence, or go on its end. Lexicons and models are put to use."""
        language = language or self.session.sentence.language
        self.worker.submit(
            lambda: self._read(paths, language), lambda o: self._use(o, append, language), self.failed.emit
        )

    def export(self, path: Path, overwrite: bool, shot: Shot | None = None) -> None:
        if rendering := self.session.current:
            self.exporting = True
            self.worker.submit(
                lambda: save(path, rendering.on.clip, overwrite=overwrite, shot=shot),
                lambda _: self.told.emit(f"Exported to {path}"),
                self.failed.emit,
            )
        else:
            self.failed.emit("Nothing was exported, since the sentence has not been signed as it stands.")

    def _read(self, paths: list[Path], language: str | None) -> _Opened:
        library, opened = self.session.library, _Opened()
        for path in paths:
            library.forget(name := str(path))
            try:
                if path.suffix.lower() == ".safetensors" or (path / "best.safetensors").exists():
                    library.generator(name)
                    opened.models.append(name)
                elif is_lexicon(path):
                    for lexicon in (name, *self.session.lexicons):
                        library.lexicon(lexicon, language)
                    opened.lexicons.append(name)
                else:
                    opened.clips.append((name, library.clips(name, Hints())[0]))
            except InputError as error:
                if isinstance(error.__cause__, SeveralLanguagesError):
                    opened.undecided.append((path, error.__cause__.languages))
                elif isinstance(error.__cause__, UnclearError):
                    opened.clips.append((name, None))
                else:
                    opened.faults.append(str(error))
        return opened

    def _use(self, opened: _Opened, append: bool, language: str | None) -> None:
        session = self.session
        if opened.models or opened.lexicons:
            untouched = session.text == session.example
            session.use([session.sentence.model, *opened.models][-1], [*opened.lexicons, *session.lexicons], language)
            if untouched or not (session.text or opened.clips):
                session.set_text(session.example)
            self.told.emit(f"{len(session.known):,} glosses can be typed.")
        if opened.clips:
            keep = session.text.strip() if append and session.text != session.example else ""
            session.forget_rendering()
            if not keep:
                session.sentence = session.sentence.changed(items=())
                if len(opened.clips) == 1 and (clip := opened.clips[0][1]):
                    session.sentence = session.sentence.changed(mirror=False, refinement=Refinement.used_for(clip))
            session.set_text(" ".join([keep, *(f"[{self._short_name(file)}]" for file, _ in opened.clips)]).strip())
            session.select(len(session.sentence.items) - len(opened.clips))
        if opened.faults:
            self.failed.emit("\n".join(opened.faults))
        for path, languages in opened.undecided:
            self.language_needed.emit(path, languages)

    def _short_name(self, file: str) -> str:
        stem = name = re.sub(r"[\[\]#\s]+", " ", Path(file).stem).strip() or "clip"
        copy = 1
        while self.session.files.setdefault(name, file) != file:
            name = f"{stem} {(copy := copy + 1)}"
        return name
