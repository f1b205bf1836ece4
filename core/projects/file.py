"""The project file: HDF5 that holds the settings, the result, and copies of the clips and models that made it."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.formats.hdf5 import read_clip, start_file, write_clip
from signstudio.core.formats.hdf5_file import array, member, opened, writing
from signstudio.core.models.header import locate
from signstudio.core.projects.project import SUFFIX, Comparison, Project
from signstudio.core.projects.rendering import model_name
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.recordings import source_of
from signstudio.core.sentences.render import render
from signstudio.core.sentences.sentence import Item
from signstudio.core.support.atomic import replacing, write_bytes
from signstudio.core.support.errors import DAMAGE, InputError, blame, check_version
from signstudio.core.support.paths import file_name
from signstudio.core.support.progress import report

FORMAT_VERSION = 1
MAX_BYTES = 1 << 32
MAX_SETTINGS = 1 << 24  # characters
SAME = 0.005  # metres by which processors may differ


class Reopened(NamedTuple):
    project: Project
    library: Library  # has the project's copies of its recordings
    remark: str  # what is not as it was saved


def save_project(path: Path, project: Project, library: Library, result: Clip | None, models: bool = True) -> list[str]:
    """Starter models are not copied. Nor is a source that cannot be read: those are returned, and the rest is saved."""
    lacking = []
    with blame(path), replacing(path) as scratch, writing(scratch, fresh=True) as (file, check):
        start_file(file)
        file.attrs.update(project_version=FORMAT_VERSION, project=project.model_dump_json(exclude_defaults=True))
        if result is not None:
            write_clip(file["clips"], result)
        sources, copies = file.create_group("sources"), file.create_group("models")
        wanted = dict.fromkeys(_sources(project, library))
        for done, item in enumerate(wanted):
            report("Saving", done / len(wanted))
            try:
                key = write_clip(sources, library.clip(item, project.sentence.language))
                sources[key].attrs["item"] = item.model_dump_json(exclude_defaults=True)
            except InputError:
                lacking.append(item.file)
            check()
        for role, model in _models(project).items():
            if models and model:
                try:
                    copies[role] = _model_bytes(model, role, path)
                except (OSError, ValueError, *DAMAGE):
                    lacking.append(model)
    return list(dict.fromkeys(lacking))


def load_project(path: Path, library: Library, models: Path) -> Reopened:
    """A model that has moved or changed since is unpacked into the folder `models`, and used from there."""
    project, sources, result = _read(path, models)
    saved = Item(kind="clip", label="as saved", file=str(path.absolute()))
    library = library.keeping(sources if result is None else sources | {source_of(saved): result})
    lexicons, remarks = [], []
    for lexicon in project.lexicons:
        try:
            library.lexicon(lexicon, project.sentence.language)
            lexicons.append(lexicon)
        except InputError as error:
            remarks.append(f"A lexicon that the sentence does not use was closed. {error}")
    project = project.changed(lexicons=tuple(lexicons))
    if result is not None and not _signs_as(result, project, library):
        remarks.append("The sentence no longer signs as it did when it was saved. The saved clip is on the left.")
        project = project.changed(comparison=Comparison(against="recording", recording=saved))
    return Reopened(project, library, "\n".join(remarks))


def _signs_as(result: Clip, project: Project, library: Library) -> bool:
    """It may not, in a release with other starter models."""
    try:
        joints = render(project.sentence, library).joints
    except InputError:
        return True  # the window says why it cannot be signed
    return joints.shape == result.joints.shape and np.allclose(joints, result.joints, atol=SAME)


def _read(path: Path, models: Path) -> tuple[Project, dict[Item, Clip], Clip | None]:
    with blame(path, *DAMAGE):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"a project may hold {MAX_BYTES >> 30} GB at most")
        with opened(path) as file:
            if "project_version" not in file.attrs:
                raise InputError(f"it holds clips, not a project; name it .h5 rather than {SUFFIX}")
            check_version(file.attrs["project_version"], FORMAT_VERSION)
            if len(settings := file.attrs["project"]) > MAX_SETTINGS:
                raise InputError(f"a project's settings may hold {MAX_SETTINGS >> 20} MB at most")
            project = Project.model_validate_json(settings)
            clips, sources, copies = (member(file, name) for name in ("clips", "sources", "models"))
            found = {
                role: _restored(model, array(copies, role).tobytes(), models) if model and role in copies else model
                for role, model in _models(project).items()
            }
            kept = {Item.model_validate_json(member(sources, k).attrs["item"]): read_clip(sources, k) for k in sources}
            return _with_models(project, **found), kept, next((read_clip(clips, key) for key in clips), None)


def _sources(project: Project, library: Library) -> Iterator[Item]:
    for item in filter(None, (*project.sentence.items, project.comparison.recording)):
        if item.kind in ("clip", "lexicon"):
            yield source_of(item)
        elif item.kind == "spelled":
            with suppress(InputError):
                letters = library.lexicon(item.file, project.sentence.language).letters(item.label)
                yield from (Item(kind="lexicon", label=letter, file=item.file) for letter in letters)


def _models(project: Project) -> dict[str, str | None]:
    sentence = project.sentence
    return {
        "generator": sentence.model,
        "transitions": sentence.transitions,
        "compared": project.comparison.model,
        "recogniser": project.recogniser,
    }


def _model_bytes(model: str, role: str, earlier: Path) -> np.ndarray:
    """A model that has moved since the project was last saved is carried over from that file."""
    if not (source := locate(model, "generator")).exists():
        with opened(earlier) as file:
            if _models(Project.model_validate_json(file.attrs["project"]))[role] == model:
                return array(member(file, "models"), role)
    return np.fromfile(source, np.uint8)


def _with_models(project: Project, **models: Any) -> Project:
    return project.changed(
        sentence=project.sentence.changed(model=models["generator"], transitions=models["transitions"]),
        comparison=project.comparison.changed(model=models["compared"]),
        recogniser=models["recogniser"],
    )


def _restored(model: str, content: bytes, folder: Path) -> str:
    source = locate(model, "generator")
    if source.is_file() and source.stat().st_size == len(content) and source.read_bytes() == content:
        return model
    copy = folder / sha256(content).hexdigest()[:16] / f"{file_name(model_name(model))}.safetensors"
    copy.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(copy, content)
    return str(copy)
