"""The models, lexicons and clip files that sentences draw on. Each is opened once, when it is first needed."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from signstudio.core.clip import Clip
from signstudio.core.errors import InputError
from signstudio.core.formats.files import load
from signstudio.core.formats.hints import Hints
from signstudio.core.glosses import Vocabulary
from signstudio.core.models.header import Header, locate, read_header
from signstudio.core.sentences.lexicon import Lexicon
from signstudio.core.sentences.parser import Parser
from signstudio.core.sentences.sentence import Item

if TYPE_CHECKING:
    from signstudio.core.generator.generator import Generator
    from signstudio.core.sentences.joiner import Joiner

Resource = TypeVar("Resource")


class Library:
    def __init__(self) -> None:
        self._opened: dict[tuple[Any, ...], Any] = {}

    def header(self, model: str | None) -> Header:
        """What a generator's file says of it, which is quick to read."""
        return self._once(_read_header, model)

    def parser(self, model: str | None, lexicons: Sequence[str] = (), language: str | None = None) -> Parser:
        return Parser(Vocabulary(self.header(model).vocabulary), [self.lexicon(path, language) for path in lexicons])

    def generator(self, model: str | None) -> "Generator":
        from signstudio.core.generator.generator import Generator  # brings torch

        return self._once(Generator.load, model)

    def joiner(self, model: str | None) -> "Joiner":
        from signstudio.core.sentences.joiner import Joiner  # brings torch

        return self._once(Joiner.load, model)

    def lexicon(self, path: str, language: str | None) -> Lexicon:
        return self._once(Lexicon, path, language)

    def clips(self, path: str, hints: Hints) -> list[Clip]:
        return self._once(_read_clips, path, hints)

    def clips_if_read(self, path: str, hints: Hints) -> list[Clip]:
        return self._opened.get((_read_clips, path, hints), [])

    def clip(self, item: Item) -> Clip:
        clips = self.clips(item.file, item.hints)
        if item.index >= len(clips):
            raise InputError(f"{item.file}: it has {len(clips)} clips, so there is no clip {item.index + 1}")
        return clips[item.index]

    def forget(self, path: str) -> None:
        """Read this file afresh the next time."""
        self._opened = {key: value for key, value in self._opened.copy().items() if key[1] != path}

    def _once(self, opener: Callable[..., Resource], *arguments: Any) -> Resource:
        if (resource := self._opened.get((opener, *arguments))) is None:
            resource = self._opened[opener, *arguments] = opener(*arguments)
        return resource


def _read_header(model: str | None) -> Header:
    return read_header(locate(model, "generator"), "generator")


def _read_clips(path: str, hints: Hints) -> list[Clip]:
    return load(Path(path), **asdict(hints))
