"""Spreads numpy work over the processor's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from signstudio.core.progress import report

Job = TypeVar("Job")
Result = TypeVar("Result")
MOST_WORKERS = 8
WAVE = 64  # jobs whose results may wait in memory


def in_threads(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """For work on large arrays, during which numpy lets other threads run."""
    if len(jobs) < 4:
        return list(map(work, jobs))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        return list(threads.map(work, jobs))


def in_processes(work: Callable[[Job], Result], jobs: Sequence[Job], task: str, worthwhile: bool) -> Iterator[Result]:
    """The results in order. Processes take half a second to start, so little work is not `worthwhile`."""
    for done, result in enumerate(_waves(work, jobs) if worthwhile else map(work, jobs), start=1):
        report(task, done / len(jobs))
        yield result


def _waves(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    from joblib import Parallel, cpu_count, delayed

    for first in range(0, len(jobs), WAVE):
        workers = Parallel(
            min(cpu_count(), MOST_WORKERS), return_as="generator", max_nbytes=None, idle_worker_timeout=10
        )
        yield from workers(map(delayed(work), jobs[first : first + WAVE]))
