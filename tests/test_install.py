import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

from signstudio.core import load, save
from signstudio.core.training.start import read_preset
from tests.bodies import sign, write_takes

ROOT = Path(__file__).resolve().parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_wheel_holds_all_it_needs_under_one_name(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "build", "runs", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted)
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, tmp_path / "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"signstudio"}
        shipped = {path for path in ROOT.glob("resources/**/*.*") if "__pycache__" not in path.parts}
        assert {f"signstudio/{path.relative_to(ROOT).as_posix()}" for path in shipped} <= set(wheel.namelist())
        assert max(entry.file_size for entry in wheel.infolist()) < 15e6
        wheel.extractall(tmp_path / "site")
    # Without site's start-up files, the checkout's editable install is out of reach.
    path = os.pathsep.join([str(tmp_path / "site"), str(Path(np.__file__).parents[1])])
    command = [sys.executable, "-S", "-m", "signstudio.app", "generate", "HELLO, BOOK", "-o", "a.h5"]
    subprocess.run(command, check=True, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path})
    assert load(tmp_path / "a.h5")[0].glosses == ("HELLO", "BOOK")


def test_the_python_examples_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert np.array_equal(names["same"].joints, names["clip"].joints)
    assert names["joints"].grad.isfinite().all()


def commands(*pages):
    """The arguments of each signstudio command on these pages."""
    lines = [line for page in pages for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("signstudio")]


def test_the_commands_in_the_docs_run(cli, tmp_path):
    (tmp_path / "sentences.txt").write_text("Good morning.\nThank you, teacher.\n")
    for words in commands("commands.md"):
        cli(*words)
    assert {"mixed.glb", "hello.mp4", "edited.h5"} <= {path.name for path in tmp_path.iterdir()}
    assert (len(load("all.h5")), len(load("one.h5")), len(list(tmp_path.glob("*.bvh")))) == (2, 1, 2)


def test_the_training_and_evaluation_examples_in_the_docs_run(cli, tmp_path):
    write_takes(tmp_path / "takes")
    for name in ("test.skels", "mine.skels"):
        save(name, sign())
    for words in commands("training.md", "evaluation.md"):
        cli(*words, *["--steps", 2] * (words[0] == "train"))
    assert {"taught", "out.h5", "report.html", "made.h5"} <= {path.name for path in tmp_path.iterdir()}
    (tmp_path / "mine.toml").write_text(blocks("training.md", "toml")[0])
    preset = read_preset("generator", "mine.toml")
    assert (preset.model.width, preset.model.bone_input, preset.objective.kinematic) == (512, False, 0.05)
