"""What commands tell on stderr as they go: a bar, and warnings."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

LOG_SECONDS = 10


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done. On stderr, a terminal gets a bar and a log gets lines."""
    console = Console(stderr=True)
    logged = time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(title, total=1)

        def report(done: float) -> None:
            nonlocal logged
            progress.update(task, completed=done)
            if not console.is_terminal and time.monotonic() - logged > LOG_SECONDS:
                console.out(f"{title}: {done:.0%}")
                logged = time.monotonic()

        yield report


def warn(*warnings: str) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
