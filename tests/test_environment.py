"""Set-up on machines that PyPI's PyTorch serves badly."""

import importlib.util
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def environment(tmp_path):
    spec = importlib.util.spec_from_file_location("environment", Path(__file__).parents[1] / "scripts/environment.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.VENV, module.installed = tmp_path, []
    module.venv = SimpleNamespace(create=lambda *_, **__: None)
    module.PYTHON, module.run = tmp_path / "python", lambda *arguments: module.installed.append(arguments)
    return module


def pretend(environment, system, machine, card=False):
    environment.sys = SimpleNamespace(platform=system, version_info=(3, 12), exit=environment.sys.exit)
    environment.platform = SimpleNamespace(machine=lambda: machine)
    environment.shutil = SimpleNamespace(which=lambda _: card)


def test_an_intel_mac_is_told_what_to_do_before_anything_is_installed(environment):
    pretend(environment, "darwin", "x86_64")
    with pytest.raises(SystemExit, match="arm64 Python"):
        environment.set_up("video")
    assert not environment.installed
    pretend(environment, "darwin", "arm64")
    environment.set_up("video")
    assert len(environment.installed) == 1


@pytest.mark.parametrize("card", [True, False])
def test_windows_with_a_card_is_told_how_to_get_cuda(environment, capsys, card):
    pretend(environment, "win32", "AMD64", card)
    environment.set_up("video")
    assert ("--no-deps torch==" in capsys.readouterr().out) == card
