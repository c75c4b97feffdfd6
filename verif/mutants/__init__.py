"""Plant the faults of this folder's tables, and check that the tests notice each (`make mutants`)."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class MutantError(Exception):
    """A fault could not be planted, or the tests did not run."""
