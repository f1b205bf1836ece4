"""Writes the command line that makes a project's clip again."""

import os
import re
import shlex
import subprocess
from hashlib import sha256
from pathlib import Path

from signstudio.app.commands.edits import edits_between
from signstudio.core.body.limits import BUNDLED, Limits, load_limits, save_limits
from signstudio.core.models.header import locate
from signstudio.core.projects.project import Project
from signstudio.core.sentences.library import Library
from signstudio.core.sentences.sentence import Item, Sentence
from signstudio.core.support.errors import InputError, blame
from signstudio.core.support.paths import file_name

_OPTIONS = ("model", "transitions", "omega", "steps", "seed", "frames", "gap", "language")


def command_for(project: Project, library: Library, tables: Path) -> str:
    """A limit table of the user's own is written into the folder `tables`, so that the command can name it."""
    sentence, refinement, plain = project.sentence, project.sentence.refinement, Sentence()
    models = (str(locate(model, "generator")) for model in (sentence.model, sentence.transitions))
    for name in (*models, *project.lexicons, *(item.file for item in sentence.items)):
        if not Path(name).exists():
            raise InputError(f"{name} is no longer there, so no command can make this clip. Export it instead.")
    parser = library.parser(sentence.model, project.lexicons, sentence.language)
    items = (i.changed(file=str(Path(i.file).absolute())) if i.kind == "clip" else i for i in sentence.items)
    sentence = sentence.changed(items=tuple(items))
    text = " ".join(_by_path(item) if item.kind == "clip" else parser.text_for(item) for item in sentence.items)
    typed = Sentence(items=parser.items(text))

    options = [(name, getattr(sentence, name), getattr(plain, name)) for name in _OPTIONS]
    usual = library.header(sentence.model).refinement(refinement.refiner)
    options += [("refiner", refinement.refiner, plain.refinement.refiner)]
    options += [(gate, value, getattr(usual, gate)) for gate, value in refinement if gate.startswith("gate_")]
    options += [("limits", _table(refinement.limits, tables), usual.limits.name)]
    options += [("lexicon", lexicon, None) for lexicon in project.lexicons]
    options += [("edit", edit, None) for edit in edits_between(typed, sentence)]
    words = [w for name, value, usual in options if value != usual for w in (f"--{name.replace('_', '-')}", str(value))]
    words += ["--mirror"] * sentence.mirror + ["-o", "out.h5"]
    words = [*words, "--", text] if text.startswith("-") else [text, *words]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["signstudio", "generate", *words])


def _by_path(item: Item) -> str:
    """A path that cannot be typed gets a stand-in, and an edit then gives the true one."""
    name = re.sub(r"[\[\]#]", "_", item.file)
    return f"[{name}#{item.index + 1}]" if item.index else f"[{name}]"


def _table(limits: Limits, folder: Path) -> str:
    if limits.name in BUNDLED and limits == load_limits(limits.name):
        return limits.name
    path = folder / sha256(repr(limits).encode()).hexdigest()[:16] / f"{file_name(limits.name)}.toml"
    with blame(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    save_limits(path, limits)
    return str(path)
