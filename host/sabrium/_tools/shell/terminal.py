"""Printing that leaves users' text as text, and showing progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from sabrium._backends.protocol import Counters
from sabrium._schemes.catalogue import Scheme
from sabrium_compiler import _text

UNTIMED = "on the model, which counts no cycles"
BUS_BOUND = "both vary with the speed of the bus"


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def one_line(text: str) -> str:
    """With control characters and line breaks spelt out, so that a file's name cannot pose as a line of ours."""
    return _text.printable(text)


def printable(text: str) -> str:
    """The same for each line of a text that has several."""
    return "\n".join(map(one_line, text.split("\n")))


def print_bytes(data: bytes) -> None:
    """A file or a pipe gets them as they are. A terminal gets them as UTF-8 text, in the characters that it has."""
    if sys.stdout.isatty():
        sys.stdout.write(printable(str(data, "utf-8", "backslashreplace").expandtabs()))
    else:
        sys.stdout.buffer.write(data)
    sys.stdout.flush()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def message_wait(run: Counters) -> str:
    """To follow a count of cycles. The core works on while a long message arrives, so the count is not all its own."""
    if not run.message_wait:
        return ""
    return f", and {run.message_wait:,} more waiting for the message ({BUS_BOUND})"


def cost(scheme: Scheme, operation: str, run: Counters) -> str:
    attempts = f" in {counted(run.attempts, 'attempt')}" if run.attempts else ""
    if run.cycles is None:
        return f"{scheme.name} {operation}: done{attempts} {UNTIMED}"
    return f"{scheme.name} {operation}: {run.cycles:,} cycles{attempts}{message_wait(run)}"


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. It moves a bar, or off a terminal prints at every quarter."""
    out, description = console(stderr=True), one_line(description)
    if out.is_terminal:
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
        )
        with Progress(*columns, console=out, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=total)
            yield lambda amount: bar.advance(task, amount)
        return
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        before, done = done, done + amount
        if total and done < total and 4 * done // total > 4 * before // total:
            out.print(f"  {done / total:.0%}")

    out.print(description, soft_wrap=True)
    yield advance
