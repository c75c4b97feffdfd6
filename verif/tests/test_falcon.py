"""Falcon's verification against PQClean: its corners on the model, and its cycles on the RTL."""

import functools
import hashlib
from math import isqrt

import pytest

from sabrium_compiler import PROGRAMS_FOLDER, Target, assemble, model
from sabrium_compiler.model._items import cut, joined
from verif import pqclean
from verif.operations import on_core
from verif.random_cases import random_case

Q = 12289
BETA_SQUARED = {512: 34034726, 1024: 70265242}
LONGEST, PADDED = {512: 752, 1024: 1462}, {512: 666, 1024: 1280}
MESSAGE, SALT = b"a message", bytes(range(40))
BAD_LENGTH, TOO_LARGE = "no signature has this length", "the signature's norm is too large"
BAD_KEY, BAD_SIGNATURE = "the public key is malformed", "the signature is malformed"

each_degree = pytest.mark.parametrize("n", BETA_SQUARED)


@functools.cache
def image(n):
    return assemble(PROGRAMS_FOLDER / "falcon/verify.sasm", {"N": n}, target="agile", strict=True)


def run(n, pk, signature, length):
    inputs = {"pk": pk, "signature": signature.ljust(LONGEST[n], b"\0"), "length": length.to_bytes(2, "little")}
    outcome = model.run(image(n), inputs, MESSAGE)
    assert outcome.fault is None
    return outcome.refusal


def refusal(n, pk, signature):
    """The program's reason, or None. PQClean must give the same verdict."""
    reason = run(n, pk, signature, len(signature))
    inputs = {"pk": pk, "signature": signature, "message": MESSAGE}
    assert pqclean.perform(f"falcon-{n}", "verify", inputs) == {"valid": reason is None}
    return reason


def code(x):
    return f"{x < 0:b}{abs(x) % 128:07b}{'0' * (abs(x) // 128)}1"


def signature_of(n, codes):
    return bytes([0x30 + n.bit_length() - 1]) + SALT + joined(map(int, "".join(codes)), 1, big=True)


def forged(n, s1=(), s2=1, place=0):
    """A key that is made to fit a signature: h = (c - s1) / (s2 X^place). Zeros complete s1."""
    c = [f for f in cut(hashlib.shake_256(SALT + MESSAGE).digest(4 * n), 16, big=True) if f < 5 * Q]
    h = [(x - y) * pow(s2, -1, Q) for x, y in zip(c[:n], [*s1, *[0] * (n - len(s1))], strict=True)]
    h = [x % Q for x in h[place:]] + [-x % Q for x in h[:place]]
    pk = bytes([n.bit_length() - 1]) + joined(h, 14, big=True)
    return pk, signature_of(n, [code(s2 * (i == place)) for i in range(n)])


def of_squared_norm(norm):
    values = []
    while norm:
        values.append(min(isqrt(norm), Q // 2) * (-1) ** len(values))
        norm -= values[-1] ** 2
    return values


def spread(norms):
    """An s1 whose slots have these squared norms."""
    slots = [of_squared_norm(norm) for norm in norms]
    return [x for slot in slots for x in slot + [0] * (256 - len(slot))]


@each_degree
@pytest.mark.parametrize(("excess", "reason"), [(0, None), (1, TOO_LARGE)])
def test_a_norm_at_the_bound_is_the_last_to_pass(n, excess, reason):
    share, rest = divmod(BETA_SQUARED[n] + excess - 2047**2, n // 256)
    s1 = spread([share + rest] + [share] * (n // 256 - 1))
    assert refusal(n, *forged(n, s1, s2=-2047, place=n - 1)) == reason


@pytest.mark.parametrize("norms", [(2**31, 2**31), (2**32, 0), (2**32 + 5, 7)])
def test_a_norm_does_not_wrap_round(norms):
    assert refusal(512, *forged(512, spread(norms))) == TOO_LARGE


@pytest.mark.parametrize("place", [0, 511])
def test_a_coefficient_of_2048_is_malformed(place):
    assert refusal(512, *forged(512, s2=2048, place=place)) == BAD_SIGNATURE


@pytest.mark.parametrize("place", [1, 511])
def test_minus_zero_is_malformed(place):
    codes = [code(1)] + [code(0)] * 511
    codes[place] = "1" + codes[place][1:]
    assert refusal(512, forged(512)[0], signature_of(512, codes)) == BAD_SIGNATURE


@each_degree
def test_zeros_may_follow_a_signature_only_up_to_the_padded_size(n):
    pk, signature = forged(n, s2=128)  # its last byte has seven spare bits
    for length in (len(signature), len(signature) + 1, PADDED[n] - 1, PADDED[n], PADDED[n] + 1, LONGEST[n]):
        is_allowed = length in (len(signature), PADDED[n])
        assert refusal(n, pk, signature.ljust(length, b"\0")) == (None if is_allowed else BAD_SIGNATURE)
    for other in (signature[:-1] + b"\x81", signature + b"\x80", signature.ljust(PADDED[n] - 1, b"\0") + b"\x01"):
        assert refusal(n, pk, other) == BAD_SIGNATURE


def test_a_truncated_signature_is_malformed_even_if_the_rest_follows_in_its_buffer():
    pk, signature = forged(512)
    for length in (1, 41, 42, len(signature) - 1):
        assert refusal(512, pk, signature[:length]) == run(512, pk, signature, length) == BAD_SIGNATURE


def test_a_length_beyond_the_buffer_is_refused():
    assert {run(512, *forged(512), length) for length in (0, 753, 65535)} == {BAD_LENGTH}


@each_degree
def test_the_buffer_holds_every_signature_within_the_norm(n):
    """A coefficient's k-th zero in unary adds 128^2 (2k - 1) to the norm, so the longest takes the cheapest first."""
    left, zeros = BETA_SQUARED[n] // 128**2, 0
    for price in range(1, 31, 2):
        bought = min(n, left // price)
        left, zeros = left - bought * price, zeros + bought
    assert 41 + -(-(9 * n + zeros) // 8) <= next(b.length for b in image(n).buffers if b.name == "signature")


@pytest.mark.parametrize("bit", [0, 4, 7])
def test_a_wrong_header_is_malformed(bit):
    pk, signature = forged(512)
    assert refusal(512, bytes([pk[0] ^ 1 << bit]) + pk[1:], signature) == BAD_KEY
    assert refusal(512, pk, bytes([signature[0] ^ 1 << bit]) + signature[1:]) == BAD_SIGNATURE


@pytest.mark.parametrize(("last", "reason"), [(Q - 1, None), (0, None), (Q, BAD_KEY), (2**14 - 1, BAD_KEY)])
def test_a_keys_coefficients_are_below_q(last, reason):
    pk, signature = forged(512)
    h = cut(pk[1:], 14, big=True)
    assert min((h[-1] - last) % Q, (last - h[-1]) % Q) ** 2 < BETA_SQUARED[512], "only the encoding is in question"
    assert refusal(512, pk[:1] + joined([*h[:-1], last], 14, big=True), signature) == reason


@pytest.mark.needs("rings")
@each_degree
def test_verification_meets_its_cycle_goal(verilator, n):
    case = random_case(f"falcon-{n}", "verify", seed=0, number=0)
    assert case.expected == {"valid": True}
    assert case.mismatches(on_core(verilator)) == []
    assert verilator.last_run.cycles <= Target.named(verilator.build).cycle_goals[f"falcon-{n}"]["verify"]


@pytest.mark.needs("rings")
def test_the_core_refuses_before_and_after_it_has_read_the_message(verilator):
    signer, (pk, signature) = verilator.signer("falcon-512"), forged(512)
    assert not signer.verify(pk, bytes(5000), b"")
    assert not signer.verify(pk, MESSAGE + b".", signature)
    assert signer.verify(pk, MESSAGE, signature)
