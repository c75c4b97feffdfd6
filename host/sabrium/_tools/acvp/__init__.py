"""Run the vector sets of NIST's Automated Cryptographic Validation Protocol (ACVP) on a core."""

from .files import find_expected_results, find_prompts, response_name
from .limits import Allowance
from .results import Outcome, Result, response, run_case
from .vector_sets import Case, Group, VectorSet, load_vector_set

__all__ = [
    "Allowance",
    "Case",
    "Group",
    "Outcome",
    "Result",
    "VectorSet",
    "find_expected_results",
    "find_prompts",
    "load_vector_set",
    "response",
    "response_name",
    "run_case",
]
