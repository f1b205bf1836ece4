"""Spreads numpy work over the processor's cores."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from signstudio.core.support.errors import InputError
from signstudio.core.support.progress import report

Job = TypeVar("Job")
Result = TypeVar("Result")
MOST_WORKERS = 8
AHEAD = 4  # jobs for each worker, whose results may wait in memory
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


@contextmanager
def small_products() -> Iterator[None]:
    """Keeps numpy's matrix products on one thread. Small ones gain nothing from more, which would fight torch's."""
    with _numpy_threads().limit(limits=1):
        yield


@cache
def _numpy_threads() -> ThreadpoolController:
    return ThreadpoolController().select(internal_api="openblas")


def in_threads(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """For work on large arrays, during which numpy lets other threads run."""
    if len(jobs) < 4:
        return list(map(work, jobs))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        return list(threads.map(work, jobs))


def in_processes(work: Callable[[Job], Result], jobs: Sequence[Job], task: str, worthwhile: bool) -> Iterator[Result]:
    """The results in order. Processes take half a second to start, so little work is not `worthwhile`."""
    for done, result in enumerate(_shared_out(work, jobs) if worthwhile else map(work, jobs), start=1):
        report(task, done / len(jobs))
        yield result


def _shared_out(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    from loky import BrokenProcessPool, cpu_count, get_reusable_executor  # it never runs the caller's script again

    count = min(cpu_count(), MOST_WORKERS)
    workers = get_reusable_executor(count, initializer=_serve, initargs=(os.getpid(), Path.cwd()), env=_ONE_THREAD)
    submitted = (workers.submit(work, job) for job in jobs)
    pending = deque(islice(submitted, AHEAD * count))
    try:
        while pending:
            pending.extend(islice(submitted, 1))
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise InputError("a worker process was ended, perhaps for lack of memory") from error
    finally:
        if pending:  # nobody is waiting for these any more
            workers.shutdown(kill_workers=True)


def _serve(parent: int, folder: Path) -> None:
    """A worker is in its parent's folder, leaves Ctrl+C to that parent, and ends if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    os.chdir(folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        Thread(target=watch, daemon=True).start()
