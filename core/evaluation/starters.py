"""Loads the models of an evaluation. Where none is named, the references' language picks a starter."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.glosses import Vocabulary
from signstudio.core.corpus.language_codes import SEVERAL_LANGUAGES
from signstudio.core.models.header import (
    DEFAULT_LANGUAGE,
    Kind,
    locate_model,
    names_starter,
    read_header,
    starter_languages,
)
from signstudio.core.support.errors import InputError

if TYPE_CHECKING:
    from signstudio.core.models.generator.generator import Generator
    from signstudio.core.models.recogniser.recogniser import Recogniser

ENOUGH_TO_READ = 0.9  # of the references' glosses, for a starter recogniser to be used unasked
ENOUGH_TO_SIGN = 0.5  # for the default starter to be taken for that of references which state no language


def language_of(clips: Sequence[Clip]) -> str | None:
    stated = {clip.language for clip in clips if clip.language}
    return SEVERAL_LANGUAGES if len(stated) > 1 else next(iter(stated), None)


def generator_for(model: str | Path | None, real: Sequence[Clip], language: str | None) -> "Generator":
    if bare := next((clip for clip in real if not clip.glosses), None):
        raise InputError(f"the reference {bare.name} has no glosses to sign")
    if model is None or names_starter(model):
        if language == SEVERAL_LANGUAGES:
            raise InputError("the references are in several sign languages; choose one with --language")
        if not language and _share_known("generator", DEFAULT_LANGUAGE, real) < ENOUGH_TO_SIGN:
            raise InputError(
                "the references do not say their sign language, and the default starter lacks most of their glosses; "
                f"give --model, or --language with one of {', '.join(starter_languages())}"
            )
    from signstudio.core.models.generator.generator import Generator  # brings torch

    return Generator.load(model, _to_check(model, "generator", language))


def recogniser_for(name: str | Path | None, real: Sequence[Clip], language: str | None) -> "Recogniser | None":
    """A starter reads only its own language and words, so it is no judge of other corpora."""
    has_glosses = all(clip.glosses for clip in real)
    if name and name != "none" and not has_glosses:
        raise InputError("back-translation needs references that have glosses")
    if name == "none" or not (name or (has_glosses and _starter_can_read(real, language or DEFAULT_LANGUAGE))):
        return None
    from signstudio.core.models.recogniser.recogniser import Recogniser  # brings torch

    return Recogniser.load(name, _to_check(name, "recogniser", language))


def _to_check(model: str | Path | None, kind: Kind, language: str | None) -> str | None:
    """A model of several languages may be scored on any."""
    return None if read_header(locate_model(model, kind, language), kind).language == SEVERAL_LANGUAGES else language


def _starter_can_read(real: Sequence[Clip], language: str) -> bool:
    return language in starter_languages("recogniser") and _share_known("recogniser", language, real) >= ENOUGH_TO_READ


def _share_known(kind: Kind, language: str, real: Sequence[Clip]) -> float:
    known = Vocabulary(read_header(locate_model(None, kind, language), kind).vocabulary)
    glosses = [gloss for clip in real for gloss in clip.glosses]
    return sum(gloss in known for gloss in glosses) / len(glosses)
