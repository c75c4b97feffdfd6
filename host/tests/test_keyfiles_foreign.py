"""Key files as other programs write them: older layouts, HashML-DSA's labels, JOSE's base64url, and containers."""

import base64
import datetime
import hashlib
import os
import re
import socket
import subprocess
import tracemalloc
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from asn1crypto import core as asn1
from asn1crypto import parser, pem
from cli_support import Cli
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs7, pkcs12
from keyfile_support import ALGORITHM, STANDARD, bits, certificate, made_up, octets, sequence

from sabrium import SCHEMES, InvalidInput, keyfiles
from sabrium.keyfiles import KeyPair, PublicKey, SecretKey, parse_public_key, parse_secret_key

SAMPLES = Path(os.environ.get("SABRIUM_VECTORS", ""), "key-files")
LAYOUTS = {
    "oqs-provider": (lambda pair: octets(pair.secret_key + pair.public_key), ["expanded", "public_key"]),
    "bare pair": (lambda pair: pair.secret_key + pair.public_key, ["expanded", "public_key"]),
    "bare seed": (lambda pair: pair.seed, ["seed"]),
    "bare expanded key": (lambda pair: pair.secret_key, ["expanded"]),
    "untagged seed": (lambda pair: octets(pair.seed), ["seed"]),
}
HASHED = {"ml-dsa-44": 32, "ml-dsa-65": 33, "ml-dsa-87": 34}


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "message").write_bytes(b"a message")
    return Cli(tmp_path)


def algorithm_of(pair):
    return asn1.load(pair.encode_public_key("der"))[0].dump()


def hashed(name):
    return sequence(asn1.ObjectIdentifier(f"2.16.840.1.101.3.4.3.{HASHED[name]}").dump())


def pkcs8(algorithm, key, *extras):
    return sequence(bytes([2, 1, bool(extras)]), algorithm, octets(key), *extras)


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")


@pytest.mark.parametrize("name", STANDARD)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_older_layouts_are_read(name, layout):
    pair, (inner, members) = made_up(name), LAYOUTS[layout]
    parts = {"seed": pair.seed, "expanded": pair.secret_key, "public_key": pair.public_key}
    der = pkcs8(algorithm_of(pair), inner(pair))
    for file in (der, pem.armor("PRIVATE KEY", der)):
        assert parse_secret_key(file) == SecretKey(pair.scheme, **{member: parts[member] for member in members})


@pytest.mark.parametrize("opening", [b"\x80\x1e", b"\x04\x1e", b"\x30\x1e\x04\x00\x04\x1a"])
def test_a_bare_seed_may_look_like_der(opening):
    seed = opening.ljust(32, b"\7")
    assert parse_secret_key(pkcs8(ALGORITHM, seed)).seed == seed


@pytest.mark.parametrize("name", ["ml-kem-512", "ml-dsa-44"])
def test_older_layouts_are_checked(core, name):
    pair = KeyPair.generate(core, name, made_up(name).seed)
    spoilt = {
        "expanded": replace(pair, secret_key=pair.secret_key[:-40] + bytes(40)),
        "public_key": replace(pair, public_key=pair.public_key[::-1]),
    }
    for inner, members in LAYOUTS.values():
        assert parse_secret_key(pkcs8(algorithm_of(pair), inner(pair))).check(core).public_key == pair.public_key
        for member in spoilt.keys() & members:
            with pytest.raises(InvalidInput, match=r"disagree|not a valid"):
                parse_secret_key(pkcs8(algorithm_of(pair), inner(spoilt[member]))).check(core)


def test_two_public_keys_in_one_file_must_agree():
    pair = made_up("ml-dsa-44")

    def with_beside(key):
        return pkcs8(ALGORITHM, octets(pair.secret_key + pair.public_key), parser.emit(2, 0, 1, b"\0" + key))

    assert parse_secret_key(with_beside(pair.public_key)).public_key == pair.public_key
    with pytest.raises(InvalidInput, match="two different public keys"):
        parse_secret_key(with_beside(pair.public_key[::-1]))


@pytest.mark.parametrize("name", HASHED)
def test_a_hash_ml_dsa_key_keeps_its_label(core, name):
    secret = pkcs8(hashed(name), b"\x80\x20" + bytes(32))
    pair = parse_secret_key(secret).check(core)
    assert pair == replace(KeyPair.generate(core, name, bytes(32)), prehash="sha2-512")
    public = sequence(hashed(name), bits(pair.public_key))
    assert (pair.encode_secret_key("der"), pair.encode_public_key("der")) == (secret, public)
    for file in (public, certificate(public)):
        assert parse_public_key(file) == PublicKey(pair.scheme, pair.public_key, prehash="sha2-512")
    with pytest.raises(InvalidInput, match="no identifier"):
        replace(pair, prehash="shake-256").encode_public_key()


def test_a_hash_ml_dsa_key_needs_its_pre_hash(cli, core):
    (cli / "sk").write_bytes(pkcs8(hashed("ml-dsa-44"), bytes(32)))
    cli.succeeds("pubkey -k sk -p pk")
    cli.succeeds("sign message -k sk -s signature --prehash sha2-512")
    cli.succeeds("verify message -p pk -s signature --prehash SHA-512")
    signer = core.signer("ml-dsa-44")
    assert signer.verify(
        signer.keygen(bytes(32))[0], b"a message", (cli / "signature").read_bytes(), prehash="sha2-512"
    )
    for command in ("sign message -k sk -s other", "verify message -p pk -s signature"):
        for option in ("", "--prehash sha3-512", "--prehash sha2-512/256"):
            assert "only for HashML-DSA with --prehash sha2-512" in cli.refuses(f"{command} {option}")
    with socket.socket() as unused:  # bound but not listening, so that a client that is let through fails at once
        unused.bind(("127.0.0.1", 0))
        assert "only for HashML-DSA" in cli.refuses(f"tls connect -p pk --port {unused.getsockname()[1]}")
    with mock.patch("sabrium._cli.tls.Server"):  # a server that is let through would wait for ever
        assert "only for HashML-DSA" in cli.refuses("tls serve -k sk --port 0")


@pytest.mark.parametrize("name", SCHEMES)
def test_keys_in_base64url(name):
    pair = made_up(name)
    assert parse_public_key(base64url(pair.public_key) + b"\r\n", name).public_key == pair.public_key
    assert parse_secret_key(base64url(pair.secret_key), name).expanded == pair.secret_key


@pytest.mark.parametrize(("name", "size"), [("ml-dsa-44", 32), ("ml-kem-768", 64)])
def test_any_seed_reads_raw_and_in_each_text(name, size):
    chance = [hashlib.shake_128(bytes([byte])).digest(size) for byte in range(256)]
    printable = [bytes(32 + byte % 95 for byte in seed) for seed in chance]
    for seed in [*chance, *printable, *(bytes([byte]) * size for byte in range(256))]:
        for file in (seed, base64url(seed), base64.b64encode(seed)):
            could_be_hex = re.fullmatch(b"[0-9A-Fa-f]{43,}", file) and any(seed)
            assert could_be_hex or parse_secret_key(file, name).seed == seed, file
        assert parse_secret_key(seed.hex(), name).seed == seed


NO_SEEDS = [
    ("ml-dsa-44", b"0" * 43, "odd number of digits"),  # hex that was cut to the length of base64url
    ("ml-dsa-44", b"0x" + b"0" * 41, "odd number of digits"),
    ("ml-dsa-44", base64url(b"Z" * 33)[:-1], "base64 is truncated"),
    ("ml-dsa-44", base64.b64encode(b"\xfb" * 32)[:-1], "base64 is truncated"),
    ("ml-dsa-44", b"-+" * 22, "not PEM, hex or base64"),
    ("ml-dsa-44", b"Z" * 32 + b"\n", "it has 24 bytes"),
    ("ml-kem-768", b"5a" * 32, "it spells 32 bytes, but the seed must have 64"),
    (None, b"Z" * 32, "could be a seed of ml-dsa-44 or .*; name the scheme"),
]


@pytest.mark.parametrize(("name", "file", "cause"), NO_SEEDS)
def test_text_is_not_guessed_to_be_a_seed(name, file, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_secret_key(file, name)


def test_only_a_secret_key_is_taken_for_a_seed_of_zeros():
    with pytest.raises(InvalidInput, match="it has 43 bytes"):
        parse_public_key(b"A" * 86)


def test_the_command_takes_what_was_cut_from_jose_and_a_printable_seed(cli):
    (cli / "seed").write_bytes(b"correct horse battery staple ok!")
    options = "--scheme ml-dsa-65"
    (cli / "pk").write_bytes(base64url(cli.succeeds(f"pubkey -k seed -p - --format raw {options}").stdout))
    (cli / "signature").write_bytes(base64url(cli.succeeds(f"sign message -k seed -s - {options}").stdout))
    cli.succeeds("verify message -p pk -s signature")


def containers():
    """Each file with its name. Their key is a classical one, which any OpenSSL can take out."""
    key, day = ec.derive_private_key(7, ec.SECP256R1()), datetime.datetime(2030, 1, 1)
    name = x509.Name.from_rfc4514_string("CN=test")
    issued = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day).sign(key, hashes.SHA256())
    yield "PKCS#12", pkcs12.serialize_key_and_certificates(b"test", key, issued, None, serialization.NoEncryption())
    for encoding in (serialization.Encoding.DER, serialization.Encoding.PEM):
        yield "PKCS#7", pkcs7.serialize_certificates([issued], encoding)
        for subject in (name, x509.Name([])):
            request = x509.CertificateSigningRequestBuilder(subject).sign(key, hashes.SHA256())
            yield "certificate request", request.public_bytes(encoding)


@pytest.mark.parametrize(
    ("name", "file"), list(containers()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_a_container_is_named_with_a_command_that_opens_it(cli, name, file):
    der = pem.unarmor(file)[2] if pem.detect(file) else file
    as_long_as_a_key, as_windows_labels_it = der.ljust(1312, b"\0")[:1312], pem.armor("CERTIFICATE", der)
    indefinite = b"\x30\x80" + parser.parse(der)[4] + b"\0\0"
    for other in [as_long_as_a_key, as_windows_labels_it, base64.b64encode(der)] + [indefinite] * ("PKCS" in name):
        for parse in (parse_public_key, parse_secret_key):
            with pytest.raises(InvalidInput, match=f"it is a {name}"):
                parse(other, "ml-dsa-44")

    (cli / "FILE").write_bytes(file)
    refusal = cli.refuses("pubkey -k FILE -p pk")
    assert f"it is a {name}" in refusal
    command = refusal.split("`")[1].split() + ["-passin", "pass:"] * (name == "PKCS#12")
    taken_out = subprocess.run(command, cwd=cli.folder, capture_output=True, check=True).stdout
    with pytest.raises(InvalidInput, match="algorithm EC"):
        parse_public_key(taken_out)


def test_a_signature_in_pkcs7_is_named(cli):
    (cli / "pk").write_bytes(made_up("ml-dsa-44").encode_public_key())
    (cli / "signature").write_bytes(next(file for name, file in containers() if name == "PKCS#7"))
    outcome = cli("verify message -p pk -s signature")
    assert (outcome.status, "it is a PKCS#7" in outcome.out) == (1, True)


SWELLING = {
    "one long arc": pkcs8(sequence(parser.emit(0, 0, 6, b"\x2a" + b"\xff" * 60_000 + b"\1")), bytes(32)),
    "many arcs": pkcs8(sequence(parser.emit(0, 0, 6, b"\x2a" * 60_000)), bytes(32)),
    "many members": pkcs8(ALGORITHM, sequence(b"\x04\x00" * 450_000)),
    "many chunks": sequence(b"\2\1\0", ALGORITHM, b"\x24\x80" + b"\4\1\7" * 300_000 + b"\0\0"),
}


@pytest.mark.parametrize("file", SWELLING)
def test_a_small_file_takes_little_room_and_gets_a_short_refusal(file):
    tracemalloc.start()
    try:
        with pytest.raises(InvalidInput) as refusal:
            parse_secret_key(SWELLING[file])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5 * len(SWELLING[file]) + 100_000
    assert re.match("its DER is (damaged|over 100 KB)", str(refusal.value))


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="SABRIUM_VECTORS names no folder with OpenSSL's key files")
def test_openssls_files(core):
    public = keyfiles.read_public_key(SAMPLES / "ml-dsa-44.pub.pem").public_key
    for layout in ("bare-seed", "bare-priv", "oqskeypair"):
        assert keyfiles.read_secret_key(SAMPLES / f"ml-dsa-44.{layout}.pem").check(core).public_key == public
    for file, name in {"key.p12": "PKCS#12", "chain.p7b": "PKCS#7", "request.der": "certificate request"}.items():
        with pytest.raises(InvalidInput, match=f"it is a {name}"):
            keyfiles.read_public_key(SAMPLES / file)
