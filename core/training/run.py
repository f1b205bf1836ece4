"""Writes a run folder: the configuration, a metrics log, the best and the latest model, a preview and a checkpoint."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError
from torch import nn

from signstudio.core.formats.files import save
from signstudio.core.models.weights import read_tensors, save_model, write_tensors
from signstudio.core.support.atomic import SCRATCH, write_text
from signstudio.core.support.errors import InputError, blame, check_version
from signstudio.core.training import status
from signstudio.core.training.state import Checkpoint
from signstudio.core.training.status import FORMAT_VERSION, Progress
from signstudio.core.training.task import Preset, Task

LOCK_SECONDS = 1  # whoever looks at a run holds its lock for a moment


class Run:
    def __init__(self, folder: Path, task: Task) -> None:
        self.folder, self.task = folder, task
        self.checkpoint = folder / "checkpoint.safetensors"
        self.recordings = sha256(json.dumps([(item.id, item.frames) for item in task.items]).encode()).hexdigest()

    @contextmanager
    def held(self, resume: bool) -> Iterator[None]:
        """Keep other runs out of the folder, and leave the cause of a failure for those who watch."""
        folder, lock = self.folder, FileLock(self.folder / status.LOCK, LOCK_SECONDS, thread_local=False)
        if not (resume and (folder / status.CONFIG).exists()) and any(folder.glob("[!.]*")):
            raise InputError(f"{folder}: the folder is not empty; resume its run if it holds one, or name another")
        with blame(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise InputError("another process is training in it") from None
            for leftover in (folder / status.STOP, folder / status.ERROR, *folder.glob(f"{SCRATCH}*")):
                leftover.unlink(missing_ok=True)
        try:
            yield
        except InputError as error:
            with suppress(InputError, OSError):
                write_text(folder / status.ERROR, str(error))
            raise
        finally:
            lock.release()

    def begin(self) -> Checkpoint | None:
        """The checkpoint to go on from. What was logged after it is dropped, since those steps are taken again."""
        checkpoint, task = self._read_checkpoint() if self.checkpoint.exists() else None, self.task
        step = int(checkpoint.facts["step"]) if checkpoint else 0
        config = {
            "format_version": FORMAT_VERSION,
            "kind": task.header.kind,
            "corpus": str(task.corpus.path.resolve()),
            "preset": task.preset.model_dump(),
        }
        write_text(self.folder / status.CONFIG, json.dumps(config, indent=2))
        write_text(
            self.folder / status.METRICS, _lines(row for row in status.read_log(self.folder) if row.step <= step)
        )
        return checkpoint

    def should_stop(self) -> bool:
        return (self.folder / status.STOP).exists()

    def log(self, progress: Progress) -> None:
        path = self.folder / status.METRICS
        with blame(path), path.open("a", encoding="utf-8") as file:
            file.write(_lines([progress]))

    def save_model(self, name: str, network: nn.Module, step: int) -> None:
        header = self.task.header.model_copy(update={"step": step, "gates": self.task.gates(network)})
        save_model(self.folder / f"{name}.safetensors", network, header)

    def save_finished(self) -> Progress:
        """All of a run that has nothing to train."""
        done = Progress(self.task.preset.training.steps, {}, None)
        self.begin()
        for name in ("latest", "best"):
            self.save_model(name, self.task.network, self.task.header.step)
        self.save_preview(self.task.network)
        self.log(done)
        return done

    def save_preview(self, network: nn.Module) -> None:
        if clips := self.task.preview(network):
            save(self.folder / "preview.h5", clips, overwrite=True)

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        facts = checkpoint.facts | {"format_version": str(FORMAT_VERSION), "recordings": self.recordings}
        write_tensors(self.checkpoint, checkpoint.tensors, facts)

    def _read_checkpoint(self) -> Checkpoint:
        """A run may go on for more steps, but not with other data or settings."""
        preset, config = self.task.preset, status.read_config(self.folder)
        with blame(self.checkpoint, SafetensorError, KeyError, TypeError):
            tensors, facts = read_tensors(self.checkpoint)
            check_version(int(facts["format_version"]), FORMAT_VERSION)
            if facts.get("recordings", self.recordings) != self.recordings:  # version 1 did not note them
                raise InputError("it was trained on other recordings, so it cannot be resumed")
            if not config or _fixed(type(preset)(**config["preset"])) != _fixed(preset):
                raise InputError("it was trained with other settings, so it cannot be resumed")
            return Checkpoint(tensors, facts)


def _fixed(preset: Preset) -> dict[str, object]:
    return preset.model_dump(exclude={"training": {"steps"}})


def _lines(log: Iterable[Progress]) -> str:
    return "".join(json.dumps(asdict(progress)) + "\n" for progress in log)
