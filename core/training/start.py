"""Sets a run up from a kind of model, a preset and what the user overrides."""

from pathlib import Path
from typing import Any

from signstudio import resources
from signstudio.core.corpus.store import Corpus
from signstudio.core.models.header import STARTER, names_starter
from signstudio.core.support.errors import InputError, blame
from signstudio.core.support.settings import locate, read_toml
from signstudio.core.training.generator.objective import GeneratorPreset
from signstudio.core.training.generator.task import GeneratorTask
from signstudio.core.training.generator.teaching import preset_for
from signstudio.core.training.recogniser.task import RecogniserPreset, RecogniserTask
from signstudio.core.training.status import read_config
from signstudio.core.training.task import Preset, Task
from signstudio.core.training.transitions.arm_task import ArmPreset, ArmTask
from signstudio.core.training.transitions.sign_d2c_task import SignD2CPreset, SignD2CTask

TASKS: dict[type[Preset], Any] = {
    RecogniserPreset: RecogniserTask,
    GeneratorPreset: GeneratorTask,
    ArmPreset: ArmTask,
    SignD2CPreset: SignD2CTask,
}
DEEPEST_BASE = 8


def make_task(
    kind: str, corpus: Path, preset: str | Preset | None = None, resuming: Path | None = None, **training: Any
) -> Task:
    """A resumed run keeps its settings, unless a preset is named. None in `training` overrides nothing."""
    recordings = Corpus(corpus)
    overrides = {name: value for name, value in training.items() if value is not None}
    for model in overrides.keys() & {"init", "recogniser"}:
        if kind != "generator":
            raise InputError(f"--{model} is for generators only")
        overrides[model] = STARTER if names_starter(overrides[model]) else str(Path(overrides[model]).resolve())
    stored = read_config(resuming) if resuming else None
    if stored and stored["kind"] != kind:
        raise InputError(f"{resuming}: this run trains a {stored['kind']} model")
    if isinstance(preset, Preset):
        settings = preset
    elif resuming and stored and preset is None:
        with blame(resuming):
            settings = _parse(kind, stored["preset"])
    else:
        usual = preset_for(overrides["init"], recordings) if "init" in overrides else "starter"
        settings = read_preset(kind, preset or usual)
    return TASKS[type(settings)](recordings, settings.changed(training=settings.training.changed(**overrides)))


def read_preset(kind: str, name: str | Path) -> Any:
    """A bundled preset for this kind of model by name, or a TOML file."""
    path = locate(name, resources.PRESETS / kind)
    with blame(path):
        return _parse(kind, _with_base(path, resources.PRESETS / kind, DEEPEST_BASE))


def _with_base(path: Path, bundled: Path, depth: int) -> dict[str, Any]:
    """A preset's `base` names the one that it changes: a bundled one, or a file beside it."""
    content = read_toml(path)
    if (base := content.pop("base", None)) is None:
        return content
    if not depth:
        raise InputError("its bases lead in a circle")
    beside = path.parent / str(base)
    return _merged(_with_base(locate(beside if beside.is_file() else str(base), bundled), bundled, depth - 1), content)


def _merged(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {name: _merged(base.get(name), value) for name, value in changes.items()}
    return changes


def _parse(kind: str, content: dict[str, Any]) -> Preset:
    if kind != "transitions":
        return (GeneratorPreset if kind == "generator" else RecogniserPreset)(**content)
    model = content.get("model")
    is_sign_d2c = isinstance(model, dict) and model.get("architecture") == "sign-d2c"
    return (SignD2CPreset if is_sign_d2c else ArmPreset)(**content)
