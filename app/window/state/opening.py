"""Works out what some files are, reads them, and says how they change a project."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, get_args

from signstudio.core.body.limits import Limits, load_limits
from signstudio.core.clip.clip import Clip
from signstudio.core.formats.hints import Hints
from signstudio.core.languages.lexicons.index import SeveralLanguagesError
from signstudio.core.languages.lexicons.lexicon import is_lexicon
from signstudio.core.models.header import Kind, locate, read_header
from signstudio.core.projects.project import Project
from signstudio.core.refiner.refinement import Refinement
from signstudio.core.sentences.library import Library
from signstudio.core.support.errors import InputError, UnclearError, blame


@dataclass
class Opened:
    language: str | None
    clips: list[tuple[str, Clip | None]] = field(default_factory=list)  # None until a hint makes the file readable
    lexicons: list[str] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)  # by kind
    limits: Limits | None = None
    faults: list[str] = field(default_factory=list)
    undecided: list[tuple[Path, list[str]]] = field(default_factory=list)  # lexicons with their languages

    @classmethod
    def read(cls, paths: list[Path], project: Project, library: Library, language: str | None) -> Self:
        opened = cls(language or project.sentence.language)
        for path in paths:
            name = str(path.absolute())
            try:
                with blame(path):
                    opened._read(name, project, library)
            except InputError as error:
                if isinstance(error.__cause__, SeveralLanguagesError):
                    opened.undecided.append((path, error.__cause__.languages))
                elif isinstance(error.__cause__, UnclearError):
                    opened.clips.append((name, None))
                else:
                    opened.faults.append(str(error))
        return opened

    def _read(self, name: str, project: Project, library: Library) -> None:
        path = Path(name)
        if path.suffix.lower() == ".safetensors" or (path / "best.safetensors").exists():
            library.reload(kind := _kind_of(path), name)
            self.models[kind] = name
            return
        library.forget(name)
        if path.suffix.lower() == ".toml":
            self.limits = load_limits(path)
        elif is_lexicon(path):
            for lexicon in (name, *project.lexicons):
                library.lexicon(lexicon, self.language)
            self.lexicons.append(name)
        else:
            self.clips.append((name, library.clips(name, Hints())[0]))

    def applied(self, project: Project, keep_text: bool) -> Project:
        """Clips become the sentence, or go on its end. All else is put to use."""
        for kind, model in self.models.items():
            project = project.with_model(kind, model)
        sentence, text, files = project.sentence, project.text, dict(project.files)
        if self.lexicons:
            sentence = sentence.changed(language=self.language)
        if self.clips:
            if not (keep_text and text.strip()):
                text, sentence = "", sentence.changed(items=())
                if len(self.clips) == 1 and (clip := self.clips[0][1]):
                    sentence = sentence.changed(mirror=False, refinement=Refinement.used_for(clip))
            text = " ".join([text.strip(), *(f"[{_short_name(file, files)}]" for file, _ in self.clips)]).strip()
        if self.limits:
            sentence = sentence.changed(refinement=sentence.refinement.changed(limits=self.limits))
        lexicons = tuple(dict.fromkeys([*self.lexicons, *project.lexicons]))
        return project.changed(text=text, sentence=sentence, files=files, lexicons=lexicons)


def _kind_of(model: Path) -> Kind:
    """A file that is no kind of model counts as a generator, whose loader then says what is wrong with it."""
    for kind in get_args(Kind):
        with suppress(InputError):
            return read_header(locate(model, kind), kind).kind
    return "generator"


def _short_name(file: str, files: dict[str, str]) -> str:
    """The name that stands for a file in the text. It is entered in `files`."""
    stem = name = re.sub(r"[\[\]#\s]+", " ", Path(file).stem).strip() or "clip"
    copy = 1
    while files.setdefault(name, file) != file:
        name = f"{stem} {(copy := copy + 1)}"
    return name
