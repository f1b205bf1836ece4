"""The commands that make a training run, and the process that runs each. They are the same as in a terminal."""

import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from signstudio.core.models.header import STARTER
from signstudio.core.support.errors import InputError, blame
from signstudio.core.training.status import Status

TEACH, FINE_TUNE = "teach", "fine-tune"  # these go on from the sentence's model
CORPUS, OUTPUT = ".corpus.h5", ".output.txt"  # hidden, so that the run folder still counts as empty

Command = list[str]


@dataclass
class Recipe:
    data: str = ""  # a folder of clips, or a corpus
    run: str = ""
    kind: str = "generator"
    preset: str = TEACH
    steps: int | None = None

    @property
    def folder(self) -> Path:
        return _path(self.run)

    def to_start(self, model: str | None, language: str) -> list[Command]:
        data, folder = _path(self.data), self.folder
        with blame(data):
            found = self.data.strip() and data.exists()
        with blame(folder):
            free = self.run.strip() and not any(folder.glob("[!.]*"))
        if not found:
            raise InputError("Choose a folder of clips or a corpus file to train on.")
        if not free:
            raise InputError("Name a new or empty run folder. To go on with an old run, open it.")
        corpus = data if data.is_file() and data.suffix.lower() in (".h5", ".hdf5") else folder / CORPUS
        origin = [] if self.preset == TEACH else ["--preset", self.preset]
        if self.preset in (TEACH, FINE_TUNE):
            origin += ["--init", model or STARTER, *(["--language", language] if language else [])]
            if corpus != data:
                origin.append("--with-all")  # a few takes are too few to leave any out
        prepare = ["prepare", str(data), "-o", str(corpus), "--overwrite"]
        train = self._train(self.kind, str(corpus), folder, *origin)
        return [train] if corpus == data else [prepare, train]

    def to_resume(self, folder: Path, status: Status) -> list[Command]:
        return [self._train(status.kind, status.corpus, folder, "--resume")]

    def _train(self, kind: str, corpus: str, folder: Path, *options: str) -> Command:
        steps = () if self.steps is None else ("--steps", str(self.steps))
        return ["train", kind, corpus, "-o", str(folder), *options, *steps]


class RunProcess(subprocess.Popen[bytes]):
    """It has its own session and writes to a file in the run folder, so it can outlive the window."""

    def __init__(self, command: Command, folder: Path) -> None:
        self.folder = folder
        with blame(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / OUTPUT).open("wb") as output:
                program = [sys.executable, "-m", "signstudio.app", *command]
                super().__init__(program, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **_detached())

    def failure(self) -> str:
        lines, code = self._lines(), self.returncode
        explained = lines and 0 < code < 128  # the other codes are signals
        return lines[-1].removeprefix("Error: ") if explained else f"The process was ended (code {code})."

    def preparation(self) -> str:
        """What `prepare` said: its first remarks, such as files that it left out, and what it wrote."""
        *remarks, summary = self._lines() or [""]
        if len(remarks) > 3:
            remarks[3:] = [f"{len(remarks) - 3} more remarks were made; run prepare to see them."]
        return "\n".join([*remarks, summary.replace(f" to {self.folder / CORPUS}", "")])

    def _lines(self) -> list[str]:
        with suppress(OSError):
            return (self.folder / OUTPUT).read_text(encoding="utf-8", errors="replace").strip().splitlines()
        return []


def _detached() -> dict[str, Any]:
    """What keeps a process alive when the window's terminal is closed or interrupted."""
    if sys.platform == "win32":  # it ignores start_new_session
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text.strip())).absolute()  # noqa: PTH111 (Path's raises for a user that is unknown)
