"""Published figures, from figures.toml."""

import tomllib
from collections.abc import Mapping
from importlib import resources

_FIGURES = tomllib.loads(resources.files(__package__).joinpath("figures.toml").read_text(encoding="utf-8"))

# By scheme, then by operation.
PAPER_CYCLES: Mapping[str, Mapping[str, int]] = _FIGURES["paper"]["cycles"]
PAPER_SAVINGS: Mapping[str, Mapping[str, int]] = _FIGURES["paper"]["dual_issue_saving"]
OTHER_DESIGNS: Mapping[str, Mapping[str, Mapping[str, int]]] = _FIGURES["others"]  # by design first


def other_cycles(scheme: str, operation: str) -> dict[str, int]:
    """By design."""
    return {name: rows[scheme][operation] for name, rows in OTHER_DESIGNS.items() if operation in rows.get(scheme, {})}
