"""Spreads numpy work over the processor's cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from signstudio.core.progress import report

Job = TypeVar("Job")
Result = TypeVar("Result")
MOST_WORKERS = 8


def each(work: Callable[[Job], Result], jobs: Sequence[Job], task: str, worthwhile: bool) -> Iterator[Result]:
    """The results in order. Processes take half a second to start, so little work is not `worthwhile`."""
    results: Iterator[Result] = map(work, jobs)
    if worthwhile:
        from joblib import Parallel, cpu_count, delayed

        workers = Parallel(min(cpu_count(), MOST_WORKERS), return_as="generator", max_nbytes=None)
        results = workers(delayed(work)(job) for job in jobs)
    for done, result in enumerate(results, start=1):
        report(task, done / len(jobs))
        yield result
