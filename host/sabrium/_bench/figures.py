"""The paper's figures, from figures.toml."""

import tomllib
from collections.abc import Mapping
from importlib import resources

_FIGURES = tomllib.loads(resources.files(__package__).joinpath("figures.toml").read_text(encoding="utf-8"))

# By scheme, then by operation.
PAPER_CYCLES: Mapping[str, Mapping[str, int]] = _FIGURES["paper"]["cycles"]
PAPER_SAVINGS: Mapping[str, Mapping[str, int]] = _FIGURES["paper"]["dual_issue_saving"]
