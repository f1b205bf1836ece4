"""Sign language production without a window. Names load on first use, so that torch is imported only when needed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signstudio.core.body.audit import audit as audit
    from signstudio.core.body.limits import load_limits as load_limits
    from signstudio.core.body.refine import refine as refine
    from signstudio.core.clip import Clip as Clip
    from signstudio.core.clip import Span as Span
    from signstudio.core.errors import InputError as InputError
    from signstudio.core.evaluation.evaluate import evaluate as evaluate
    from signstudio.core.formats.files import load as load
    from signstudio.core.formats.files import save as save
    from signstudio.core.formats.files import stream as stream
    from signstudio.core.generator.generator import Generator as Generator
    from signstudio.core.joining.joiner import Joiner as Joiner
    from signstudio.core.joining.pieces import Piece as Piece
    from signstudio.core.lexicons.lexicon import Lexicon as Lexicon
    from signstudio.core.recogniser.recogniser import Recogniser as Recogniser
    from signstudio.core.sentences.library import Library as Library
    from signstudio.core.sentences.parser import Parser as Parser
    from signstudio.core.sentences.render import render as render
    from signstudio.core.sentences.sentence import Sentence as Sentence

_HOMES = {
    "Clip": "clip",
    "Generator": "generator.generator",
    "InputError": "errors",
    "Joiner": "joining.joiner",
    "Lexicon": "lexicons.lexicon",
    "Library": "sentences.library",
    "Parser": "sentences.parser",
    "Piece": "joining.pieces",
    "Recogniser": "recogniser.recogniser",
    "Sentence": "sentences.sentence",
    "Span": "clip",
    "audit": "body.audit",
    "evaluate": "evaluation.evaluate",
    "load": "formats.files",
    "load_limits": "body.limits",
    "refine": "body.refine",
    "render": "sentences.render",
    "save": "formats.files",
    "stream": "formats.files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
