"""The models, lexicons and clip files that sentences draw on. Each is opened once, when it is first needed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.glosses import Vocabulary
from signstudio.core.formats.files import load
from signstudio.core.formats.hints import Hints
from signstudio.core.languages.lexicons.lexicon import Lexicon
from signstudio.core.models.header import Header, locate, read_header
from signstudio.core.sentences.parser import Parser
from signstudio.core.sentences.sentence import Item
from signstudio.core.support.errors import InputError

if TYPE_CHECKING:
    from signstudio.core.models.generator.generator import Generator
    from signstudio.core.models.recogniser.recogniser import Recogniser
    from signstudio.core.sentences.joining.joiner import Joiner

Resource = TypeVar("Resource")


class Library:
    def __init__(self) -> None:
        self._opened: dict[tuple[Any, ...], Any] = {}
        self._kept: dict[Item, Clip] = {}

    def keeping(self, sources: Mapping[Item, Clip]) -> "Library":
        """A new library that takes these recordings, by `source_of` their items, in place of reading their files."""
        library = Library()
        library._kept = dict(sources)
        library._opened = {key: starter for key, starter in self._opened.copy().items() if key[1] is None}
        return library

    def header(self, model: str | None) -> Header:
        """What a generator's file says of it, which is quick to read."""
        return self._once(_read_header, model)

    def parser(self, model: str | None, lexicons: Sequence[str] = (), language: str | None = None) -> Parser:
        return Parser(Vocabulary(self.header(model).vocabulary), [self.lexicon(path, language) for path in lexicons])

    def generator(self, model: str | None) -> "Generator":
        from signstudio.core.models.generator.generator import Generator  # brings torch

        return self._once(Generator.load, model)

    def joiner(self, model: str | None) -> "Joiner":
        from signstudio.core.sentences.joining.joiner import Joiner  # brings torch

        return self._once(Joiner.load, model)

    def recogniser(self, model: str | None) -> "Recogniser":
        from signstudio.core.models.recogniser.recogniser import Recogniser  # brings torch

        return self._once(Recogniser.load, model)

    def reload(self, kind: str, model: str) -> None:
        """Read a model afresh. If that fails, the one that was read before stays."""
        fresh = Library()
        {"generator": fresh.generator, "transitions": fresh.joiner, "recogniser": fresh.recogniser}[kind](model)
        if kind == "generator":
            fresh.header(model)
        self._opened = self._opened | fresh._opened

    def lexicon(self, path: str, language: str | None) -> Lexicon:
        return self._once(self._open_lexicon, path, language)

    def clips(self, path: str, hints: Hints) -> list[Clip]:
        return self._once(_read_clips, path, hints)

    def clips_if_read(self, path: str, hints: Hints) -> list[Clip]:
        return self._opened.get((_read_clips, path, hints), [])

    def clip(self, item: Item, language: str | None = None) -> Clip:
        """The recording that a clip or lexicon item stands for."""
        if item.kind == "lexicon":
            return self.lexicon(item.file, language).clip(item.label)
        if (kept := self._kept.get(source_of(item))) is not None:
            return kept
        clips = self.clips(item.file, item.hints)
        if item.index >= len(clips):
            raise InputError(f"{item.file}: it has {len(clips)} clips, so there is no clip {item.index + 1}")
        return clips[item.index]

    def forget(self, path: str) -> None:
        """Read this file afresh the next time."""
        self._opened = {key: value for key, value in self._opened.copy().items() if key[1] != path}
        self._kept = {item: clip for item, clip in self._kept.items() if item.file != path or not Path(path).exists()}

    def _open_lexicon(self, path: str, language: str | None) -> Lexicon:
        kept = {
            item.label: clip
            for item, clip in self._kept.items()
            if item.kind == "lexicon" and Path(item.file) == Path(path)
        }
        return Lexicon(path, language, kept)

    def _once(self, opener: Callable[..., Resource], *arguments: Any) -> Resource:
        if (resource := self._opened.get((opener, *arguments))) is None:
            resource = self._opened[opener, *arguments] = opener(*arguments)
        return resource


def source_of(item: Item) -> Item:
    """The item less its edits, which leaves what is to be read."""
    label = item.label if item.kind == "lexicon" else ""
    return Item(kind=item.kind, label=label, file=item.file, index=item.index, hints=item.hints)


def _read_header(model: str | None) -> Header:
    return read_header(locate(model, "generator"), "generator")


def _read_clips(path: str, hints: Hints) -> list[Clip]:
    return load(Path(path), **asdict(hints))
