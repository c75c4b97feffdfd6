"""keygen, encaps, decaps, sign and verify, on files and on the RTL."""

import os
import stat
import subprocess
import sys
from importlib import metadata

import pytest
from cli_support import Cli

import sabrium

MESSAGE = bytes(range(256)) * 5 + b"\r\n"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The files of a key exchange and of a signed message."""
    cli = Cli(tmp_path_factory.mktemp("made"))
    (cli / "message").write_bytes(MESSAGE)
    cli.succeeds("keygen --scheme FireSaber -p kem.pk -k kem.sk")
    cli.succeeds("encaps -p kem.pk -c ct -s ss")
    cli.succeeds("keygen --scheme dilithium2 -p sig.pk -k sig.sk")
    cli.succeeds("sign message -k sig.sk -s signature")
    return cli


@pytest.fixture
def cli(made, tmp_path):
    for name, data in made.files().items():
        (tmp_path / name).write_bytes(data)
    return Cli(tmp_path)


def test_version_from_a_real_process():
    command = [sys.executable, "-m", "sabrium._cli", "--version"]
    assert subprocess.check_output(command, text=True) == f"sabrium {metadata.version('sabrium')}\n"


def test_decaps_recovers_the_secret(cli):
    assert "firesaber decaps" in cli.succeeds("decaps -k kem.sk -c ct -s recovered").out
    assert (cli / "recovered").read_bytes() == (cli / "ss").read_bytes()
    assert stat.S_IMODE((cli / "recovered").stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["kem.sk", "sig.sk", "ss"])
def test_secrets_are_private(made, name):
    assert stat.S_IMODE((made / name).stat().st_mode) == 0o600


def test_files_are_what_the_library_takes(made):
    files = made.files()
    with sabrium.open() as core:
        assert core.kem("firesaber").decaps(files["kem.sk"], files["ct"]) == files["ss"]
        assert core.signer("dilithium2").verify(files["sig.pk"], MESSAGE, files["signature"])


def test_standard_input_and_output(cli):
    outcome = cli.succeeds("sign - -k sig.sk -s -", stdin=MESSAGE)
    assert outcome.stdout == (cli / "signature").read_bytes()
    assert "attempt" in outcome.err


def test_a_file_named_like_the_standard_stream_is_a_file_after_a_dot_and_a_slash(cli):
    (cli / "-").write_bytes(MESSAGE)
    cli.succeeds("sign ./- -k sig.sk -s again", stdin=b"another message")
    assert (cli / "again").read_bytes() == (cli / "signature").read_bytes()
    assert "it already exists" in cli.refuses("decaps -k kem.sk -c ct -s ./-")
    cli.succeeds("decaps -k kem.sk -c ct -s ./- --force")
    assert (cli / "-").read_bytes() == (cli / "ss").read_bytes()


def test_verify_answers_by_its_status(cli):
    assert cli("verify message --scheme dilithium2 -p sig.pk -s signature").status == 0
    assert cli("verify - --scheme dilithium2 -p sig.pk -s signature", stdin=MESSAGE[:-1]).status == 1
    assert "cannot read the signature" in cli.refuses("verify message -p sig.pk -s absent")


@pytest.mark.parametrize("text", ["hello\n", "not a signature\n", "test", "Signed, Carol."])
def test_words_given_as_a_signature_are_not_taken_for_base64(cli, text):
    (cli / "note").write_text(text)
    error = cli.refuses("verify message --scheme dilithium2 -p sig.pk -s note")
    assert error == "error: cannot read the signature note: it is text, but not hex or base64\n"


def test_a_truncated_signature_is_invalid_and_the_cause_is_named(cli):
    (cli / "short").write_bytes((cli / "signature").read_bytes()[:-1])
    outcome = cli("verify message --scheme dilithium2 -p sig.pk -s short")
    assert outcome.status == 1
    assert "it has 2,419 bytes, but the signature must have 2,420" in outcome.out


def test_force_replaces_both_keys(cli):
    cli.succeeds("keygen --scheme lightsaber -p kem.pk -k kem.sk --force")
    public, secret = (cli / "kem.pk").read_bytes(), (cli / "kem.sk").read_bytes()
    assert len(public) == 672
    assert public in secret


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("keygen --scheme saber -p new -k kem.sk", "secret key to kem.sk: it already exists (--force"),
        ("keygen --scheme saber -p kem.pk -k new", "public key to kem.pk: it already exists"),
        ("keygen --scheme saber -p kem.pk -k absent/sk --force", "its folder does not exist"),
        ("keygen --scheme saber -p . -k kem.sk --force", "it is a folder"),
        ("keygen --scheme saber -p new -k ./new", "the secret key goes there"),
        ("keygen --scheme saber -p - -k -", "the secret key goes there"),
        ("keygen --scheme sabre -p new -k newer", "no scheme named 'sabre'; choose from lightsaber"),
        ("keygen --scheme saber -p new -k newer --backend abacus", "abacus"),
        ("keygen --scheme saber -p new -k newer --build huge", "huge"),
        ("encaps -p kem.pk -c new -s ss", "shared secret to ss: it already exists"),
        ("encaps -p kem.pk -c kem.pk -s new --force", "it is an input"),
        ("encaps -p kem.sk -c new -s newer", "like a secret key of firesaber, but the public key must have 672"),
        ("encaps -p kem.pk -c new -s newer --scheme saber", "but the public key must have 992 for saber"),
        ("encaps -p kem.pk -c new -s newer --scheme dilithium2", "dilithium2 is not a KEM"),
        ("decaps -k kem.sk -c ss -s new", "ss is no ciphertext: it has 32 bytes, but the ciphertext must have 1,472"),
        ("decaps -k kem.sk -c ct -s kem.sk --force", "it is an input"),
        ("sign message -k sig.sk -s kem.sk", "it already exists"),
        ("sign message -k sig.sk -s message --force", "it is an input"),
        ("sign message -k kem.sk -s new", "like a secret key of firesaber"),
        ("sign message -k sig.sk -s new --context hello", "dilithium2 has no context string"),
        ("verify message -p sig.pk -s signature", "dilithium2 or ml-dsa-44; name the scheme with --scheme"),
        ("keygen --scheme saber -p new.pem -k newer", "saber has no standard PEM key files"),
        ("keygen --scheme saber -p new -k newer --secret-form seed", "has only the expanded form"),
        ("pubkey -k kem.sk -p kem.sk --force", "it is an input"),
        ("sign message -k /dev/zero -s new", "over 1 MB"),
        ("sign message -k . -s new", "cannot read the secret key .: Is a directory"),
        ("sign '[bold]a\x1bb' -k sig.sk -s new", r"cannot read the message [bold]a\x1bb: No such file"),
    ],
)
def test_a_refused_command_says_why_and_writes_nothing(cli, line, cause):
    assert cause in cli.refuses(line)


def test_hex_files_stand_for_raw_ones(cli):
    (cli / "pk.txt").write_text((cli / "kem.pk").read_bytes().hex("\n", 32).upper(), "utf-8-sig", newline="\r\n")
    cli.succeeds("encaps -p pk.txt -c ct.hex -s sent")
    assert len(bytes.fromhex((cli / "ct.hex").read_text())) == 1472
    assert cli.succeeds("decaps -k kem.sk -c ct.hex -s - --hex").out == (cli / "sent").read_bytes().hex() + "\n"


@pytest.mark.parametrize("name", ["kem", "sig"])
def test_pubkey_gives_the_public_key_again(cli, name):
    assert cli.succeeds(f"pubkey -k {name}.sk -p -").stdout == (cli / f"{name}.pk").read_bytes()


def test_a_key_whose_parts_disagree_does_not_sign(cli):
    data = bytearray((cli / "sig.sk").read_bytes())
    data[-1] ^= 1  # in t0, where any value is in range
    (cli / "sig.sk").write_bytes(data)
    assert "secret key sig.sk: this is not a valid dilithium2" in cli.refuses("sign message -k sig.sk -s new")


@pytest.mark.parametrize(
    ("key", "offset", "line"),
    [("kem.sk", 0, "decaps -k kem.sk -c ct -s new"), ("sig.sk", 96, "sign message -k sig.sk -s new")],
)
def test_a_malformed_secret_key_is_refused(cli, key, offset, line):
    data = bytearray((cli / key).read_bytes())
    data[offset : offset + 2] = b"\x77\x77"  # a coefficient out of range
    (cli / key).write_bytes(data)
    assert "key" in cli.refuses(line)


def test_the_signatures_length_settles_a_raw_key_from_a_pipe(cli):
    cli.succeeds("keygen --scheme ml-dsa-65 -p pk.bin -k sk --backend model")
    cli.succeeds("sign message -k sk -s signed --backend model")
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write((cli / "pk.bin").read_bytes())
        assert "ml-dsa-65 verify" in cli.succeeds(f"verify message -p /dev/fd/{reading} -s signed --backend model").out
