"""Times work, and prints rows of a Markdown table."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_MEASURED = """
import atexit, os, pathlib
from signstudio.app.cli import main
atexit.register(lambda: print(*(file.read_text() for file in pathlib.Path("/proc/self").glob("status"))))
if os.name == "posix":
    import resource
    atexit.register(lambda: print("VmHWM:", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
main()
"""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of `repeats` runs; if there are several, one more goes first to warm up."""
    times = []
    for _ in range(repeats + (repeats > 1)):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return float(np.median(times[-repeats:]))


def spelled(time: float) -> str:
    return f"{time:.3g} s" if time >= 0.9995 else f"{1000 * time:.3g} ms"


def row(name: str, result: str, target: str = "") -> None:
    print(f"| {name} | {result} | {target} |", flush=True)


def timed(name: str, work: Callable[[], object], repeats: int = 1, target: str = "", baseline: float = 0) -> float:
    time = seconds(work, repeats)
    row(name, spelled(time) + (f", {baseline / time:.3g}×" if baseline else ""), target)
    return time


def scaling(name: str, work: Callable[[int], object], small: int, repeats: int = 3) -> None:
    """`work` at a size and at ten times that."""
    times = [seconds(lambda size=size: work(size), repeats) for size in (small, 10 * small)]
    row(name.format(f"{small:,} / {10 * small:,}"), " / ".join(map(spelled, times)))


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak of its largest process, where Linux reports it

    def __str__(self) -> str:
        return f"{spelled(self.seconds)}, {self.megabytes:.0f} MB"


def command(*arguments: object) -> Cost:
    """Run signstudio in a process of its own."""
    began = time.perf_counter()
    ended = subprocess.run([sys.executable, "-c", _MEASURED, *map(str, arguments)], capture_output=True, check=True)
    peaks = [int(kilobytes) / 1024 for kilobytes in re.findall(rb"VmHWM:\s*(\d+)", ended.stdout)]
    return Cost(time.perf_counter() - began, max(peaks) if sys.platform == "linux" else np.nan)
