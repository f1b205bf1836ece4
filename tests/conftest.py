import pytest
import torch
from hypothesis import settings

from signstudio.app.cli import main
from signstudio.core import Generator, Joiner

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def generator():
    return Generator.load()


@pytest.fixture(scope="session")
def joiner():
    return Joiner.load()


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SIGNSTUDIO_CACHE", str(tmp_path_factory.getbasetemp() / "avatars"))


@pytest.fixture(autouse=True)
def own_signs(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SIGNSTUDIO_SIGNS", str(tmp_path_factory.mktemp("signs")))


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in the test's folder. Returns what it printed, or its message if it is meant to fail."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert bool(ended.value.code) == fails, ended.value.code
        return f"{ended.value.code}{printed.err}" if fails else printed.out + printed.err

    return run
