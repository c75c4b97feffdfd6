"""The KEM and signature interface. verif/ compares its results with PQClean's."""

import io
from dataclasses import replace

import pytest

import sabrium
from sabrium import keyfiles
from sabrium._schemes.programs import shipped_program
from sabrium_compiler import Target


@pytest.fixture(scope="module")
def kem(core):
    return core.kem("LightSaber")


@pytest.fixture(scope="module")
def signer(core):
    return core.signer("DILITHIUM2")


@pytest.fixture(scope="module")
def kem_keys(kem):
    return kem.keygen(bytes(96))


@pytest.fixture(scope="module")
def signed(signer):
    pk, sk = signer.keygen(bytes(32))
    return pk, sk, signer.sign(sk, b"message")


def test_a_scheme_serves_wherever_its_name_does(core):
    saber, ml_dsa = sabrium.SCHEMES["saber"], sabrium.SCHEMES["ml-dsa-44"]
    assert (core.kem(saber).scheme, core.signer(scheme=ml_dsa).scheme) == (saber, ml_dsa)
    assert keyfiles.parse_public_key(bytes(ml_dsa.public_key_size), ml_dsa).scheme == ml_dsa
    with pytest.raises(sabrium.InvalidInput, match="ml-dsa-44 is not a KEM"):
        core.kem(ml_dsa)
    with pytest.raises(sabrium.InvalidInput, match="there is no KEM"):
        core.kem(replace(saber, level=1))


@pytest.mark.parametrize("scheme", sabrium.SCHEMES.values(), ids=sabrium.SCHEMES)
def test_the_stated_sizes_are_the_programs(scheme):
    sizes = {
        "pk": scheme.public_key_size,
        "sk": scheme.secret_key_size,
        "ct": scheme.ciphertext_size,
        "ss": scheme.shared_secret_size,
        "signature": scheme.signature_size,
    }
    seeds = {"keygen": scheme.keygen_seed_size, "encaps": scheme.encaps_seed_size, "sign": scheme.sign_seed_size}
    for operation in ["keygen", "encaps" if scheme.kind == "kem" else "sign"]:
        program = shipped_program(scheme, operation, Target.default())
        declared = program.input_sizes | program.output_sizes
        assert declared.items() <= (sizes | {"seed": seeds.get(operation)}).items()


def test_without_a_seed_every_exchange_is_new(kem, kem_keys):
    pk, sk = kem_keys
    exchanges = [kem.encaps(pk) for _ in range(2)]
    assert exchanges[0] != exchanges[1]
    assert [kem.decaps(sk, ct) for ct, _ in exchanges] == [ss for _, ss in exchanges]
    assert kem.keygen() != kem.keygen()


def test_a_file_is_signed_as_its_bytes_are(core, signer, signed):
    pk, sk, signature = signed
    assert signer.sign(sk, io.BytesIO(b"message"), seed=b"") == signature
    assert core.last_run.attempts >= 1
    assert signer.verify(pk, io.BytesIO(b"message"), signature) is True


def test_a_bad_signature_is_false(core, signer, signed):
    pk, _, signature = signed
    assert signer.verify(pk, b"massage", signature) is False
    assert signer.verify(pk, b"message", b"\xff" * len(signature)) is False
    assert core.last_run.cycles > 0
    for wrong_length in (b"", signature[:-1], signature + b"\0"):
        assert signer.verify(pk, b"message", wrong_length) is False
        assert core.last_run.cycles == 0


def test_bad_arguments_are_named_and_the_core_goes_on(core, kem, kem_keys, signer, signed):
    (kem_pk, kem_sk), (pk, sk, signature) = kem_keys, signed
    mistakes = {
        "no KEM named 'kyber'; choose from lightsaber, saber, firesaber, ml-kem-512": lambda: core.kem("kyber"),
        "no KEM named None": lambda: core.kem(None),
        "saber is not a signature scheme": lambda: core.signer("saber"),
        "lightsaber key seed must be 96 bytes, not 0": lambda: kem.keygen(b""),
        "key seed must be bytes, not int": lambda: kem.keygen(96),
        "public key must be 672 bytes, not 1568": lambda: kem.encaps(kem_sk),
        "encapsulation seed must be 32 bytes, not 31": lambda: kem.encaps(kem_pk, bytes(31)),
        "ciphertext must be 736 bytes, not 735": lambda: kem.decaps(kem_sk, bytes(735)),
        "secret key must be bytes, not str": lambda: kem.decaps(kem_sk.hex(), bytes(736)),
        "not a valid lightsaber secret key: .*out of range": lambda: kem.decaps(b"\x55" * 1568, bytes(736)),
        "not a valid dilithium2 secret key: .*out of range": lambda: signer.sign(b"\xff" * len(sk), bytes(5000)),
        "bytes or a binary file, not NoneType": lambda: signer.sign(sk, None),
        "dilithium2 has no context string": lambda: signer.sign(sk, b"", context=b"x"),
        "no context string": lambda: signer.verify(pk, b"message", signature, context=b"x"),
        "no pre-hash": lambda: signer.sign(sk, b"", prehash="sha2-256"),
        "no internal interface": lambda: signer.sign_internal(sk, b""),
        "no external mu": lambda: signer.verify_mu(pk, bytes(64), signature),
        "takes no seed": lambda: signer.sign(sk, b"", seed=bytes(32)),
        "public key must be 1312 bytes, not 1311": lambda: signer.verify(pk[1:], b"message", b""),
        "signature must be bytes, not str": lambda: signer.verify(pk, b"message", signature.hex()),
    }
    for cause, mistake in mistakes.items():
        with pytest.raises(sabrium.InvalidInput, match=cause) as caught:
            mistake()
        assert isinstance(caught.value, ValueError) and isinstance(caught.value, sabrium.Error)
    assert signer.verify(pk, b"message", signature)


def test_dual_issue_changes_only_the_cycles(kem_keys):
    with sabrium.open(dual_issue=False) as core:
        assert core.kem("lightsaber").keygen(bytes(96)) == kem_keys
        single = core.last_run.cycles
        core.dual_issue = True
        assert core.kem("lightsaber").keygen(bytes(96)) == kem_keys
        assert core.last_run.cycles < single


def test_a_closed_core_gives_no_verdict(signed):
    pk, _, signature = signed
    with sabrium.open() as core:
        signer = core.signer("dilithium2")
    for candidate in (signature, b""):
        with pytest.raises(sabrium.BackendError, match="closed"):
            signer.verify(pk, b"message", candidate)
