"""Settings for a process that is ours alone. A program that imports signstudio gets none of them."""

import _thread
import atexit
import gc
import signal
import sys
from io import TextIOWrapper
from threading import Timer

RETRY = 0.01  # seconds


def set_up_process() -> None:
    # Seeking garbage among torch's modules, as they load and again at exit, would take a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # like Ctrl+C, it then removes scratch files
    sys.unraisablehook = _interrupt_again
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper) and not stream.isatty():  # Windows would use a code page for a file
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that lands in a finaliser, and h5py runs many of those."""
    if lost.exc_type is KeyboardInterrupt:
        Timer(RETRY, _thread.interrupt_main, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(lost)
