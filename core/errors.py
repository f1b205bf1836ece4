"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """Something the user gave cannot be used. The message names it and says why."""


@contextmanager
def blame(path: Path | str, *causes: type[Exception]) -> Iterator[None]:
    """Report a failure to read or write `path` as an InputError that starts with its name."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (ValueError, *causes) as error:
        raise InputError(f"{path}: {describe(error)}") from error


def describe(error: Exception) -> str:
    """One line for an error, without the links and dumps that pydantic adds."""
    if hasattr(error, "errors") and callable(error.errors):
        return "; ".join(
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}".lstrip(": ")
            for fault in error.errors()[:3]
        )
    if isinstance(error, UnicodeDecodeError):
        return "the text is not UTF-8; save it with that encoding"
    return str(error)


def check_version(found: object, supported: int) -> None:
    """Refuse a stored format that this release does not know."""
    if found not in range(1, supported + 1):
        raise InputError(f"format version {found} is not one this release reads (1 to {supported}); upgrade signstudio")
