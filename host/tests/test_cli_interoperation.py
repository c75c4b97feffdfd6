"""ML-DSA and ML-KEM files pass both ways between the command and others: `cryptography`, and the IETF's examples."""

import hashlib
import os
import tracemalloc
from pathlib import Path

import pytest
from cli_support import Cli
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem

import sabrium
from sabrium import keyfiles

MESSAGE = b"signed on one side, verified on the other\r\n"
SIGNERS = {
    "ml-dsa-44": mldsa.MLDSA44PrivateKey,
    "ml-dsa-65": mldsa.MLDSA65PrivateKey,
    "ml-dsa-87": mldsa.MLDSA87PrivateKey,
}
KEMS = {"ml-kem-768": mlkem.MLKEM768PrivateKey, "ml-kem-1024": mlkem.MLKEM1024PrivateKey}
LAMPS = Path(os.environ.get("SABRIUM_VECTORS", ""), "lamps")

needs_lamps = pytest.mark.skipif(not LAMPS.is_dir(), reason="SABRIUM_VECTORS names no folder with the IETF's examples")


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "message").write_bytes(MESSAGE)
    return Cli(tmp_path)


def our_keys(cli, scheme):
    cli.succeeds(f"keygen --scheme {scheme} -k sk -p pk.der")
    key = serialization.load_pem_private_key((cli / "sk").read_bytes(), None)
    assert key.public_key() == serialization.load_der_public_key((cli / "pk.der").read_bytes())
    return key


def their_keys(cli, key):
    encoding = serialization.Encoding
    (cli / "sk").write_bytes(
        key.private_bytes(encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    (cli / "pk").write_bytes(
        key.public_key().public_bytes(encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    )
    return key


@pytest.fixture
def signing_key(cli):
    return their_keys(cli, mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(range(32))))


@pytest.mark.parametrize("scheme", SIGNERS)
def test_signatures_pass_both_ways(cli, scheme):
    key = our_keys(cli, scheme)
    ours = cli.succeeds("sign message -k sk -s - --context grüße").stdout
    key.public_key().verify(ours, MESSAGE, "grüße".encode())

    key = their_keys(cli, SIGNERS[scheme].generate())
    (cli / "signature").write_bytes(key.sign(MESSAGE, b"\0\xff"))
    assert cli("verify message -p pk -s signature --context-hex 00FF").status == 0
    assert cli("verify message -p pk -s signature").status == 1
    assert cli.succeeds("pubkey -k sk -p -").stdout == (cli / "pk").read_bytes()


@pytest.mark.parametrize("scheme", KEMS)
def test_ciphertexts_pass_both_ways(cli, scheme):
    secret, ciphertext = our_keys(cli, scheme).public_key().encapsulate()
    (cli / "ct").write_bytes(ciphertext)
    assert cli.succeeds("decaps -k sk -c ct -s -").stdout == secret

    key = their_keys(cli, KEMS[scheme].generate())
    ciphertext = cli.succeeds("encaps -p pk -c - -s ss").stdout
    assert key.decapsulate(ciphertext) == (cli / "ss").read_bytes()


@pytest.mark.usefixtures("signing_key")
def test_signing_is_hedged_unless_asked(cli):
    hedged, again, fixed, same = (
        cli.succeeds(f"sign message -k sk -s - {option}").stdout for option in ["", "", *["--deterministic"] * 2]
    )
    assert len({hedged, again, fixed}) == 3
    assert fixed == same


def mu_of(key, formatted_message):
    tr = hashlib.shake_256(key.public_key().public_bytes_raw()).digest(64)
    return hashlib.shake_256(tr + formatted_message).digest(64)


def test_external_mu(cli, signing_key):
    (cli / "mu").write_text(mu_of(signing_key, b"\0\0" + MESSAGE).hex())
    cli.succeeds("sign mu --external-mu -k sk -s signature")
    signing_key.public_key().verify((cli / "signature").read_bytes(), MESSAGE)
    assert cli("verify mu --external-mu -p pk -s signature").status == 0
    assert "mu already covers" in cli.refuses("sign mu --external-mu --context x -k sk -s new")


def test_a_large_file_shows_progress_and_is_never_held_whole(cli, signing_key):
    large = bytes(20_000_000)
    (cli / "large").write_bytes(large)
    cli.succeeds("sign message -k sk -s - --prehash sha2-256")  # loads all that signing needs
    tracemalloc.start()
    try:
        outcome = cli.succeeds("sign large -k sk -s signature --prehash SHA2-256")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(large) / 4
    assert outcome.err.split() == ["Reading", "large", "25%", "50%", "75%"]
    formatted = b"\x01\0" + bytes.fromhex("0609608648016503040201") + hashlib.sha256(large).digest()
    signing_key.public_key().verify_mu((cli / "signature").read_bytes(), mu_of(signing_key, formatted))
    assert cli("verify large -p pk -s signature --prehash sha2-256").status == 0


@pytest.mark.parametrize("scheme", ["ml-kem-512", "ml-dsa-44"])
@pytest.mark.parametrize("form", ["expanded", "both"])
def test_a_stored_key_is_checked(cli, scheme, form):
    cli.succeeds(f"keygen --scheme {scheme} --secret-form {form} -k sk.der -p pk")
    assert cli.succeeds("pubkey -k sk.der -p -").stdout == (cli / "pk").read_bytes()
    damaged = bytearray((cli / "sk.der").read_bytes())
    damaged[-40] ^= 1  # in t0, or in the hash of the public key
    (cli / "sk.der").write_bytes(damaged)
    assert "cannot read the secret key sk.der" in cli.refuses("pubkey -k sk.der -p new")


def test_a_public_key_that_is_not_the_secret_keys_is_refused():
    key = keyfiles.SecretKey(sabrium.SCHEMES["ml-kem-512"], seed=bytes(64), public_key=bytes(800))
    with sabrium.open() as core, pytest.raises(sabrium.InvalidInput, match="public key does not come from"):
        key.check(core)


@needs_lamps
@pytest.mark.parametrize("scheme", [*SIGNERS, "ml-kem-512", *KEMS])
def test_the_ietfs_examples_load_and_are_written_alike(scheme):
    def example(ending):
        return LAMPS / sabrium.SCHEMES[scheme].family / f"{scheme.upper()}{ending}"

    public = keyfiles.read_public_key(example(".pub"))
    assert public == keyfiles.read_public_key(example(".crt"))
    assert public.encode().split() == example(".pub").read_bytes().split()
    with sabrium.open() as core:
        for form in keyfiles.SecretForm:
            pair = keyfiles.read_secret_key(example(f"-{form}.priv")).check(core)
            assert (pair.scheme.name, pair.public_key) == (scheme, public.public_key)
            assert pair.encode_secret_key(form=form).split() == example(f"-{form}.priv").read_bytes().split()


@needs_lamps
def test_the_ietfs_inconsistent_keys_are_refused():
    keys = [keyfiles.read_secret_key(path) for path in LAMPS.glob("*/bad-*.priv")]
    assert len(keys) == 7
    with sabrium.open() as core:
        for key in keys:
            with pytest.raises(sabrium.InvalidInput, match=r"disagree|not a valid"):
                key.check(core)
