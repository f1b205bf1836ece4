"""The command that opens the window."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from signstudio.app.commands import options
from signstudio.core.support.errors import InputError


def window(
    files: Annotated[list[Path] | None, Argument(help="Clips to show or join, and lexicons to sign with.")] = None,
    model: options.Model = None,
    language: options.Language = None,
    screenshot: Annotated[Path | None, Option(help="Save a picture of the window once it is drawn, and exit.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Let the screenshot replace a file.")] = False,
) -> None:
    """Open the window. This is what runs when no command is given."""
    for file in files or ():
        if not file.exists():
            raise InputError(f"{file}: no such file, folder or command; see signstudio --help")
    if screenshot and screenshot.is_file() and screenshot.stat().st_size and not overwrite:
        raise InputError(f"{screenshot}: it exists already; add --overwrite, or choose another name")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(
            "there is no display to open the window on. Run it under xvfb-run, or export a picture with convert"
        )
    try:
        from signstudio.app.window.launch import launch
    except ImportError as error:
        raise InputError(
            f"the window needs a library that is missing ({error}); scripts/run.py installs them"
        ) from error
    if model and Path(model).exists():
        model = str(Path(model).absolute())  # a project may be opened from another folder
    launch(files or [], model, language, screenshot)
