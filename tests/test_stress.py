import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from signstudio.core import load, save
from tests.bodies import sign, write_takes


@pytest.fixture
def open_folder():
    """One that another user may enter, unlike pytest's own."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_killed_writers_leave_whole_files_and_a_read_only_folder_is_named(open_folder):
    (tmp_path := open_folder).joinpath("out").mkdir()
    save(tmp_path / "one.h5", sign(frames=200)), write_takes(tmp_path / "takes", numbers=[1])
    script = [sys.executable, Path(__file__).with_name("interrupt.py"), os.environ.get("KILLS", "3")]
    result = subprocess.run(
        script, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    assert result.returncode == 0, result.stderr
    assert list((tmp_path / "out").glob(".signstudio-*")), "no kill came in the middle of a write"
    messages = [line for line in result.stderr.splitlines() if "frame rate" not in line]
    assert len(messages) == 8
    assert all(line.startswith("Error: out/") and line.endswith("Permission denied") for line in messages), messages


def test_paths_may_have_spaces_and_any_script(cli, tmp_path):
    write_takes(tmp_path / "meine Zeichen 手语", ["你好", "HÖREND 1B"], [1])
    cli("prepare", "meine Zeichen 手语", "-o", "корпус 1.h5")
    cli("train", "generator", "корпус 1.h5", "-o", "lauf [1] 好", "--preset", "paper-small", "--steps", 1)
    cli("generate", "你好 hörend-1b", "--model", "lauf [1] 好", "-o", "نتيجة 2.h5")
    assert load("نتيجة 2.h5")[0].glosses == ("你好", "HÖREND-1B")
