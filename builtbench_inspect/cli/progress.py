"""Progress on stderr: a bar in a terminal, and a line now and then anywhere else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call once for each step."""
    console = Console(stderr=True)
    done, last_line = 0, monotonic()
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=total)

        def advance() -> None:
            nonlocal done, last_line
            done += 1
            if console.is_terminal:
                bar.update(task, completed=done)
            elif monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                console.print(f"{label}: {done:,} of {total:,}")
                last_line = monotonic()

        yield advance
