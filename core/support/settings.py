"""Reads the TOML files that users edit: limit tables and presets."""

import tomllib
from pathlib import Path
from typing import Any

from signstudio.core.support.errors import InputError, check_version

FORMAT_VERSION = 1
MAX_BYTES = 1 << 20


def locate(name: str | Path, bundled: Path) -> Path:
    """The bundled file of that name, else the user's file at that path."""
    known = {path.stem: path for path in sorted(bundled.glob("*.toml"))}
    if isinstance(name, str) and name.lower() in known:
        return known[name.lower()]
    if not Path(name).is_file():
        raise InputError(f"{name}: not a file, and not one of {', '.join(known)}")
    return Path(name)


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError("a settings file may hold 1 MB at most")
    content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if not content:
        raise InputError("it holds no settings")
    check_version(content.pop("format_version", FORMAT_VERSION), FORMAT_VERSION)
    return content
