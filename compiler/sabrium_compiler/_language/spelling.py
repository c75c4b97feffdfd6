"""Suggestions for misspelt names."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


def suggestion(written: str, known: Iterable[str]) -> str:
    """The end of an error message: "; did you mean 'x'?", or nothing if no known name is close."""
    by_lower_case = {name.lower(): name for name in known if abs(len(name) - len(written)) <= 8}
    close = get_close_matches(written.lower(), by_lower_case, n=1) if len(written) <= 64 else []
    return f"; did you mean '{by_lower_case[close[0]]}'?" if close else ""
