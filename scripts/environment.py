"""Creates .venv with the tested versions of everything, and sees to the system libraries that Qt needs."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import venv
from ctypes.util import find_library
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# A library or program to look for, and the package that has it under apt-get, dnf and pacman.
MANAGERS = {"apt-get": ["install", "-y"], "dnf": ["install", "-y"], "pacman": ["-S", "--needed", "--noconfirm"]}
LIBRARIES = {
    "GL": ("libgl1", "mesa-libGL", "libglvnd"),
    "EGL": ("libegl1", "mesa-libEGL", "libglvnd"),
    "GLX_mesa": ("libglx-mesa0 libgl1-mesa-dri", "mesa-dri-drivers", "mesa"),
    "glib-2.0": ("libglib2.0-0", "glib2", "glib2"),
    "dbus-1": ("libdbus-1-3", "dbus-libs", "dbus"),
    "fontconfig": ("fontconfig fonts-dejavu-core", "fontconfig dejavu-sans-fonts", "fontconfig ttf-dejavu"),
    "xkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "xcb-cursor": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "xcb-icccm": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "xcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "xcb-shape": ("libxcb-shape0", "libxcb", "libxcb"),
    "xcb-randr": ("libxcb-randr0", "libxcb", "libxcb"),
    "SM": ("libsm6", "libSM", "libsm"),
}
CHINESE_FONT = ("fonts-wqy-microhei", "google-noto-sans-cjk-fonts", "wqy-microhei")
VIRTUAL_SCREEN = {
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    "xauth": ("xauth", "xorg-x11-xauth", "xorg-xauth"),
}
NO_INTEL_MAC = """\
PyTorch publishes no build of the version that signstudio needs for an Intel Mac, and this Python is an Intel one.
On Apple silicon, install an arm64 Python from python.org and run this again with it, outside Rosetta.
On an Intel Mac, run signstudio in a Linux virtual machine or container."""
NO_WINDOWS_CUDA = """\
This computer has an NVIDIA card, but the PyTorch that PyPI has for Windows uses the processor only. Everything works
so, and training is slower. To use the card, take the index address for your CUDA version from
https://pytorch.org/get-started/locally/ and run:

  "{python}" -m pip install --force-reinstall --no-deps {torch} --index-url ADDRESS
"""


def set_up(extras: str, virtual_screen: bool = False) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything is installed)
        sys.exit("signstudio needs Python 3.11 or newer.")
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit(NO_INTEL_MAC)
    _install_python_packages(extras)
    if sys.platform == "linux":
        _install_system_packages(virtual_screen)


def _install_python_packages(extras: str) -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")) + bytes(ROOT)
    stamp = VENV / f"installed-{hashlib.sha256(recipe + extras.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    print("Installing signstudio and what it needs into .venv; this happens once.", flush=True)
    run("-m", "pip", "install", "--constraint", "constraints.txt", "--editable", f".[{extras}]")
    stamp.touch()
    if sys.platform == "win32" and shutil.which("nvidia-smi"):
        print(NO_WINDOWS_CUDA.format(python=PYTHON, torch=_pinned_torch()), flush=True)


def _pinned_torch() -> str:
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    return next((line.partition(";")[0].strip() for line in lines if line.startswith("torch==")), "torch")


def run(*arguments: str, cwd: Path = ROOT, under: tuple[str, ...] = ()) -> None:
    """Run the environment's Python, and stop here if it fails."""
    if code := subprocess.call([*under, PYTHON, *arguments], cwd=cwd):
        sys.exit(code)


def _has_chinese_font() -> bool:
    return bool(shutil.which("fc-list") and subprocess.run(["fc-list", ":lang=zh"], capture_output=True).stdout)


def _install_system_packages(virtual_screen: bool) -> None:
    missing = {name: packages for name, packages in LIBRARIES.items() if not find_library(name)}
    missing |= {
        name: packages for name, packages in VIRTUAL_SCREEN.items() if virtual_screen and not shutil.which(name)
    }
    if not _has_chinese_font():
        missing["a Chinese font"] = CHINESE_FONT
    if not missing:
        return
    manager = next(filter(shutil.which, MANAGERS), None)
    if manager is None:
        print(f"The window may need these, which were not found: {', '.join(missing)}", file=sys.stderr)
        return
    packages = {name for row in missing.values() for name in row[list(MANAGERS).index(manager)].split()}
    install = [manager, *MANAGERS[manager], *sorted(packages)]
    elevate = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if not elevate or shutil.which("sudo"):
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        if manager == "apt-get":
            subprocess.call([*elevate, manager, "update"], env=quiet)
        if subprocess.call([*elevate, *install], env=quiet) == 0:
            return
    print(f"The window needs some system packages. Install them with:\n\n  sudo {' '.join(install)}\n", file=sys.stderr)
