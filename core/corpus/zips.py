"""Lets `prepare` read a zip of many recordings as a folder."""

import tempfile
import zipfile
import zlib
from contextlib import ExitStack
from pathlib import Path

from signstudio.core.corpus.containers import Archive
from signstudio.core.formats.finding import is_recording
from signstudio.core.formats.sniffing import is_hidden
from signstudio.core.support.errors import DAMAGE, blame


class UnpackedZips:
    """Their folders last as long as `stack`."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._folders = stack, dict[Path, Path]()

    def opened(self, path: Path) -> Path:
        """The folder to read in place of a zip. Any other source stays as it is."""
        if path.suffix.lower() != ".zip" or not path.is_file() or is_recording(path):
            return path
        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()), path.stem)
        self._folders[folder] = path
        with blame(path, zipfile.BadZipFile, zlib.error, *DAMAGE):
            folder.mkdir()
            Archive(path).unpack(folder)
        top = [each for each in folder.iterdir() if not is_hidden(each.relative_to(folder))]
        return top[0] if len(top) == 1 and top[0].is_dir() else folder

    def named(self, text: str) -> str:
        """With each zip in place of the folder that it was unpacked to."""
        for folder, path in self._folders.items():
            text = text.replace(str(folder), str(path))
        return text
