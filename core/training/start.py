"""Sets a run up from a kind of model, a preset and what the user overrides."""

from pathlib import Path
from typing import Any

from signstudio import resources
from signstudio.core.corpus.store import Corpus
from signstudio.core.errors import blame
from signstudio.core.generator.task import GeneratorPreset, GeneratorTask
from signstudio.core.settings import locate, read_toml
from signstudio.core.training.run import stored_preset
from signstudio.core.training.task import Preset, Task
from signstudio.core.transitions.arm_task import ArmPreset, ArmTask
from signstudio.core.transitions.sign_d2c_task import SignD2CPreset, SignD2CTask

TASKS: dict[type[Preset], Any] = {GeneratorPreset: GeneratorTask, ArmPreset: ArmTask, SignD2CPreset: SignD2CTask}


def make_task(
    kind: str, corpus: Path, preset: str | None = None, resuming: Path | None = None, **training: Any
) -> Task:
    """A resumed run keeps its settings, unless a preset is named. None in `training` overrides nothing."""
    if resuming and preset is None and (stored := stored_preset(resuming, kind)):
        with blame(resuming):
            settings = _parse(kind, stored)
    else:
        settings = read_preset(kind, preset or "starter")
    overrides = {name: value for name, value in training.items() if value is not None}
    with Corpus(corpus) as recordings:
        return TASKS[type(settings)](recordings, settings.changed(training=settings.training.changed(**overrides)))


def read_preset(kind: str, name: str | Path) -> Any:
    """A bundled preset for this kind of model by name, or a TOML file."""
    path = locate(name, resources.PRESETS / kind)
    with blame(path):
        return _parse(kind, read_toml(path))


def _parse(kind: str, content: dict[str, Any]) -> Preset:
    if kind == "generator":
        return GeneratorPreset(**content)
    model = content.get("model")
    return (SignD2CPreset if isinstance(model, dict) and model.get("architecture") == "sign-d2c" else ArmPreset)(
        **content
    )
