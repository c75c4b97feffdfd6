"""The 18 operations on the simulated core, through the public interface."""

import io
from random import Random

import pytest

import sabrium
from verif import corners, kat, pqclean
from verif.operations import on_core, operations_of
from verif.random_cases import random_case

LONG = pytest.mark.long_on_bluesim
OPERATIONS = [(scheme, operation) for scheme in pqclean.SCHEMES for operation in operations_of(scheme)]
SMALLEST = ("lightsaber", "dilithium2")


def corner(case):
    is_short = case.scheme in SMALLEST and case.name != "mask-nonce-past-255"
    return pytest.param(case, id=str(case), marks=() if is_short else LONG)


@pytest.mark.parametrize("scheme", pqclean.SCHEMES)
def test_known_answers(core, scheme):
    assert kat.digest(scheme, on_core(core)) == kat.DIGESTS[scheme]


@pytest.mark.parametrize("case", [corner(case) for case in corners.load(pqclean.SCHEMES)])
def test_corner(core, case):
    assert case.mismatches(on_core(core)) == []


@pytest.mark.parametrize(("scheme", "operation"), OPERATIONS)
def test_both_simulators_equal_pqclean_in_the_same_cycles(verilator, bluesim, scheme, operation):
    case = random_case(scheme, operation, seed=0, number=0)
    assert case.mismatches(on_core(verilator)) == []
    assert case.mismatches(on_core(bluesim)) == []
    cycles = verilator.last_run.cycles, bluesim.last_run.cycles
    assert cycles[0] == cycles[1], "Bluesim runs the BSV and Verilator the generated Verilog: is `make rtl` due?"


@LONG
@pytest.mark.parametrize(("scheme", "operation"), OPERATIONS)
def test_single_issue_equals_pqclean(core, scheme, operation):
    core.dual_issue = False
    assert random_case(scheme, operation, seed=1, number=0).mismatches(on_core(core)) == []


@LONG
@pytest.mark.parametrize("scheme", ["lightsaber", "saber", "firesaber"])
def test_decapsulation_takes_the_same_cycles_for_any_key_and_ciphertext(core, scheme):
    kem, cycles = core.kem(scheme), set()
    for seed in (0, 1):
        inputs = random_case(scheme, "decaps", seed, number=0).inputs
        for ct in (inputs["ct"], bytes(len(inputs["ct"]))):
            kem.decaps(inputs["sk"], ct)
            cycles.add(core.last_run.cycles)
    assert len(cycles) == 1


@LONG
@pytest.mark.parametrize("scheme", ["dilithium2", "dilithium3", "dilithium5"])
def test_a_secret_out_of_range_is_refused(core, scheme):
    sk = bytearray(random_case(scheme, "sign", seed=0, number=0).inputs["sk"])
    sk[96] = 0xFF  # the first coefficients of s1
    with pytest.raises(sabrium.InvalidInput, match="out of range"):
        core.signer(scheme).sign(bytes(sk), b"")


def signed(message):
    keys = pqclean.perform("dilithium2", "keygen", {"seed": bytes(32)})
    return keys, pqclean.perform("dilithium2", "sign", {"sk": keys["sk"], "message": message})["signature"]


# Around a bus word and a Keccak lane; SHAKE256's rate, less tr; and the queue's 63 writes of four bytes.
@LONG
@pytest.mark.parametrize("length", [*range(10), 103, 104, 105, 239, 240, 241, *range(247, 258)])
def test_every_byte_of_a_message_is_hashed(core, length):
    message = Random(length).randbytes(length)
    keys, signature = signed(message)
    assert core.signer("dilithium2").verify(keys["pk"], message, signature)


@pytest.mark.parametrize("length", [1_001, pytest.param(100_003, marks=LONG)])
def test_a_long_message_streams_from_a_file(core, length):
    message, signer = Random(length).randbytes(length), core.signer("dilithium2")
    keys, signature = signed(message)
    assert signer.sign(keys["sk"], io.BytesIO(message)) == signature
    assert signer.verify(keys["pk"], io.BytesIO(message), signature)
