"""Keeps Python's global interpreter lock from stalling the window, since some work never lets go of it."""

import ctypes
import gc
import os
import sys
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

TURN = 0.0005  # seconds for which a worker may keep Python to itself while the window waits
COLLECTION = 1000  # milliseconds between collections of garbage
_preloading = threading.Lock()


def preload_torch() -> None:
    """Importing torch holds every thread while its libraries load. Loading them by a C call first holds none."""
    with _preloading:  # a second worker would otherwise wait for the system's loader with the interpreter in hand
        _load_torch_libraries()


@cache
def _load_torch_libraries() -> None:
    if sys.platform == "linux" and (torch := find_spec("torch")) and torch.origin:
        libraries = Path(torch.origin).with_name("lib")
        load = getattr(ctypes.CDLL(None), "dlopen", None)
        if load and load(bytes(libraries / "libtorch_global_deps.so"), os.RTLD_NOW | os.RTLD_GLOBAL):
            load(bytes(libraries / "libtorch.so"), os.RTLD_NOW)


def share_gil(parent: QObject) -> None:
    """Garbage is collected on the window's thread, where Qt's objects must die, and never sought among modules."""
    modules = 0

    def collect() -> None:
        nonlocal modules
        if modules == len(sys.modules):
            gc.collect()
        else:
            gc.freeze()
        modules = len(sys.modules)

    sys.setswitchinterval(TURN)
    gc.disable()
    timer = QTimer(parent, interval=COLLECTION)
    timer.timeout.connect(collect)
    timer.start()
