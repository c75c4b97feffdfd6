"""What the commands that compare many cases share."""

import argparse
import sys

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def progress_bar() -> Progress:
    """On standard error. Results that go to a file or a pipe stay on standard output."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, soft_wrap=True)
    return Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
