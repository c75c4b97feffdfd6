"""Sealed keys against PQClean, as `make regress` takes them."""

from dataclasses import replace

import pytest

from sabrium._schemes.sealing import CODES
from verif.random_cases import random_case
from verif.sealed_cases import sealed_mismatches

pytestmark = pytest.mark.needs("vault")


@pytest.mark.parametrize("scheme", [scheme.name for scheme in CODES])
def test_a_sealed_key_is_pqcleans_key(core, scheme):
    assert list(sealed_mismatches(core, random_case(scheme, "keygen", 0, 0))) == []
    assert core.last_run.cycles


def test_another_key_is_a_mismatch(verilator):
    first, second = (random_case("ml-kem-512", "keygen", 0, number) for number in range(2))
    mixed = replace(first, expected=second.expected)
    assert list(sealed_mismatches(verilator, mixed)) == ["the sealed key has another public key"]
