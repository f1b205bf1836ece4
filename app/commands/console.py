"""Progress and remarks, on standard error so that results can be piped."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from signstudio.core.support.progress import watching

PATIENCE = 0.5  # seconds before a bar appears


def remark(text: object) -> None:
    print(text, file=sys.stderr)


@contextmanager
def progress_bar(only: str | tuple[str, ...] = "") -> Iterator[None]:
    """Show the core's progress in a terminal, for the tasks whose names start with `only`."""
    began, bars = time.monotonic(), list[Any]()
    with ExitStack() as stack:

        def show(task: str, share: float) -> None:
            if not task.startswith(only) or not sys.stderr.isatty() or time.monotonic() - began < PATIENCE:
                return
            if not bars:
                from rich.console import Console
                from rich.progress import Progress, TextColumn

                columns = TextColumn("{task.description}", markup=False), *Progress.get_default_columns()[1:]
                bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(task, total=1)))
            bar, row = bars[0]
            bar.update(row, description=task, completed=share)

        with watching(show):
            yield


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
