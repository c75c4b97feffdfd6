"""The paper's figures and our goals, from figures.toml."""

import tomllib
from collections.abc import Mapping
from importlib import resources

from .._builds import SHAPES

_FIGURES = tomllib.loads(resources.files(__package__).joinpath("figures.toml").read_text(encoding="utf-8"))

# By scheme, then by operation.
PAPER_CYCLES: Mapping[str, Mapping[str, int]] = _FIGURES["paper"]["cycles"]
PAPER_SAVINGS: Mapping[str, Mapping[str, int]] = _FIGURES["paper"]["dual_issue_saving"]


def cycle_goal(build: str, scheme: str, operation: str) -> int:
    return int(_FIGURES[build]["cycle_goals"][scheme][operation])


def resources_per_cycle(build: str) -> tuple[int, int]:
    """How many modular multiplications and Keccak rounds a build can do in a cycle."""
    return SHAPES[build].butterflies, SHAPES[build].keccak_rounds
