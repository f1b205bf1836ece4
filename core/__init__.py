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
    from signstudio.core.formats.files import load as load
    from signstudio.core.formats.files import save as save
    from signstudio.core.models.generator import Generator as Generator

_HOMES = {
    "Clip": "clip",
    "Generator": "models.generator",
    "InputError": "errors",
    "Span": "clip",
    "audit": "body.audit",
    "load": "formats.files",
    "load_limits": "body.limits",
    "refine": "body.refine",
    "save": "formats.files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
