"""Sets a run up from a kind of model, a preset and what the user overrides."""

from pathlib import Path
from typing import Any

from signstudio.core.corpus.store import Corpus
from signstudio.core.errors import blame
from signstudio.core.training.generator_task import GeneratorPreset, GeneratorTask
from signstudio.core.training.run import stored_preset
from signstudio.core.training.task import Task, read_preset
from signstudio.core.training.transition_task import TransitionPreset, TransitionTask

KINDS: dict[str, tuple[Any, Any]] = {
    "generator": (GeneratorPreset, GeneratorTask),
    "transitions": (TransitionPreset, TransitionTask),
}


def make_task(
    kind: str, corpus: Path, preset: str | None = None, resuming: Path | None = None, **training: Any
) -> Task:
    """A resumed run keeps its settings, unless a preset is named. None in `training` overrides nothing."""
    schema, task = KINDS[kind]
    if resuming and preset is None and (stored := stored_preset(resuming, kind)):
        with blame(resuming):
            settings = schema(**stored)
    else:
        settings = read_preset(kind, preset or "starter", schema)
    overrides = {name: value for name, value in training.items() if value is not None}
    with Corpus(corpus) as recordings:
        return task(recordings, settings.changed(training=settings.training.changed(**overrides)))
