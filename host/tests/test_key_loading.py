"""load_key takes every form of key file, public or secret, and has the core check it."""

import base64
from dataclasses import replace

import pytest
from asn1crypto import pem
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, PrivateFormat
from key_object_support import (
    PEERS,
    SECRET_DER,
    SECRET_PEM,
    SLH_DSA,
    core_for,
    falcon_case,
    model,
    ours,
    seed_of,
    theirs,
)
from keyfile_support import ALGORITHM, certificate, octets, sequence

import sabrium
from sabrium.keyfiles import AmbiguousScheme, KeyPair, PublicKey

NAME = "ml-dsa-44"
LOCKED = PrivateFormat.PKCS8, BestAvailableEncryption(b"sesame")


def as_saved(file, format):
    yield file
    if format in ("pem", "hex"):
        yield from (file.decode(), file.decode().replace("\n", "\r\n").encode("utf-16"))
    else:
        yield from (bytearray(file), base64.encodebytes(file), base64.urlsafe_b64encode(file).decode().rstrip("="))


@pytest.mark.parametrize("name", [NAME, "ml-kem-512"])
@pytest.mark.parametrize("format", ["pem", "der", "raw", "hex"])
def test_every_format_and_form_is_loaded(name, format, tmp_path):
    key, is_standard = ours(name), format in ("pem", "der")
    scheme = None if is_standard else name
    for form in ["seed", "expanded", "both"][: 2 + is_standard]:
        for file in as_saved(key.encode(format, form), format):
            loaded = model().load_key(file, scheme)
            assert loaded.encode(format, form) == key.encode(format, form) and loaded.public_key() == key.public_key()
    (tmp_path / "key").write_bytes(key.public_key().encode(format))
    for file in tmp_path / "key", *as_saved(key.public_key().encode(format), format):
        assert model().load_key(file, scheme) == key.public_key()


def test_of_a_bundle_the_secret_key_is_loaded_or_else_the_first_certificate():
    key, other = ours(NAME), ours("ml-dsa-65")
    chain = b"".join(pem.armor("CERTIFICATE", certificate(each.public_key().encode("der"))) for each in (key, other))
    assert model().load_key(chain) == key.public_key()
    assert model().load_key(chain + key.encode()).private_bytes_raw() == seed_of(NAME)


def test_a_key_without_its_seed_has_no_raw_bytes_but_is_saved_whole():
    expanded = ours(NAME).encode("raw")
    key = model().load_key(sequence(b"\x02\x01\x00", ALGORITHM, octets(expanded)))  # as Botan writes it
    with pytest.raises(sabrium.InvalidInput, match="loaded without it"):
        key.private_bytes_raw()
    assert key.private_bytes(*SECRET_DER) == ours(NAME).encode("der", "expanded")


def test_slh_dsa_keys_are_told_apart_by_length():
    key, core = ours(SLH_DSA), core_for(SLH_DSA)
    assert core.load_key(key.private_bytes(*SECRET_PEM)).private_bytes_raw() == key.private_bytes_raw()
    assert core.load_key(key.private_bytes_raw()[32:].hex(), SLH_DSA) == key.public_key()


@pytest.mark.parametrize(
    ("size", "choices"),
    [(1568, "secret key of lightsaber or a public key of ml-kem-1024"), (32, "seed of ml-dsa-44.*public key of slh")],
)
def test_a_raw_key_is_never_guessed_to_be_public_or_secret(size, choices):
    with pytest.raises(AmbiguousScheme, match=choices):
        model().load_key(bytes(size))


def spoilt(data):
    return data[:-40] + bytes([data[-40] ^ 1]) + data[-39:]


@pytest.mark.parametrize("name", ["lightsaber", "dilithium2", "ml-kem-512", NAME])
def test_a_secret_key_is_checked(name):
    with pytest.raises(sabrium.InvalidInput, match=f"not a valid {name} secret key"):
        model().load_key(spoilt(ours(name).encode("raw")), name)


def test_public_keys_are_checked_where_some_are_malformed(core):
    with pytest.raises(sabrium.InvalidInput, match="not a valid ml-kem-512 public key: a coefficient"):
        core.load_key(b"\xff" * 800)
    key, _ = falcon_case(b"")
    assert model("agile").load_key(key).scheme.name == "falcon-512"
    for malformed in b"\0" + key[1:], key[:-2] + b"\xff\xff":
        with pytest.raises(sabrium.InvalidInput, match="not a valid falcon-512 public key"):
            model("agile").load_key(malformed)


def test_a_key_that_is_marked_for_a_pre_hash_uses_it_and_no_other():
    plain = ours(NAME)
    key = model().load_key(
        replace(KeyPair.generate(model(), NAME, seed_of(NAME)), prehash="sha2-512").encode_secret_key()
    )
    public, signature = model().load_key(key.public_key().encode()), key.sign(b"message")
    assert public == key.public_key() != plain.public_key() and not isinstance(key, PEERS[NAME])
    plain.public_key().verify(signature, b"message", prehash="sha512")
    public.verify(signature, b"message", prehash="SHA-512")
    public.verify_mu(signature, sabrium.compute_mu(public, b"message"))
    with pytest.raises(sabrium.InvalidInput, match="only for HashML-DSA with the pre-hash sha2-512"):
        key.sign(b"message", prehash="sha3-512")


@pytest.mark.parametrize("name", [NAME, "ml-kem-768"])
def test_encrypted_keys_pass_both_ways(name):
    loaders = {Encoding.PEM: serialization.load_pem_private_key, Encoding.DER: serialization.load_der_private_key}
    for encoding, load in loaders.items():
        assert load(ours(name).private_bytes(encoding, *LOCKED), b"sesame").private_bytes_raw() == seed_of(name)
        file = theirs(name).private_bytes(encoding, *LOCKED) + b"\r\n"
        assert model().load_key(file, password=b"sesame").private_bytes_raw() == seed_of(name)


def locked():
    return theirs(NAME).private_bytes(Encoding.PEM, *LOCKED)


def load(*arguments, **options):
    return model().load_key(*arguments, **options)


def disagreeing():
    return replace(KeyPair.generate(model(), NAME), seed=bytes(32)).encode_secret_key(form="both")


REFUSALS = [
    (TypeError, "encrypted, and no password was given", lambda: load(locked())),
    (TypeError, "encrypted, and no password was given", lambda: load(locked(), password=b"")),
    (TypeError, "password must be bytes, not str", lambda: load(locked(), password="sesame")),
    (TypeError, "the key is not encrypted", lambda: load(ours(NAME).encode(), password=b"sesame")),
    (TypeError, "must be bytes, not int", lambda: load(32, NAME)),
    (ValueError, "the password is wrong", lambda: load(locked(), password=b"barley")),
    (ValueError, "key cannot be encrypted", lambda: ours("ml-kem-512").private_bytes(Encoding.PEM, *LOCKED)),
    (ValueError, "raw bytes cannot be", lambda: ours(NAME).private_bytes(Encoding.Raw, PrivateFormat.Raw, LOCKED[1])),
    (ValueError, "does not come from its seed", lambda: load(disagreeing())),
    (ValueError, "for ml-dsa-44, not for ml-dsa-65", lambda: load(ours(NAME).encode(), "ml-dsa-65")),
    (ValueError, "several keys", lambda: load(ours(NAME).encode() * 2)),
    (ValueError, "it is empty", lambda: load(b"")),
    (ValueError, "it is empty", lambda: load("")),
    (ValueError, "over 1 MB", lambda: load(bytes(1_000_001))),
    (ValueError, "31 bytes, which fits no scheme's keys", lambda: load(bytes(31))),
    (ValueError, "line end.*public key of 1,312 and .* a seed of 32", lambda: load(seed_of(NAME) + b"\n", NAME)),
    (ValueError, "labelled X, not PRIVATE KEY, PUBLIC KEY or", lambda: load(pem.armor("X", b"x"))),
    (ValueError, "must be 1312 bytes", lambda: sabrium.compute_mu(PublicKey(sabrium.SCHEMES[NAME], b""), b"")),
]


@pytest.mark.parametrize(("kind", "cause", "call"), REFUSALS, ids=[cause for _, cause, _ in REFUSALS])
def test_a_refusal_names_its_cause(kind, cause, call):
    with pytest.raises(sabrium.InvalidInput, match=cause) as raised:
        call()
    assert isinstance(raised.value, kind)


@pytest.mark.parametrize("path", ["/etc/ssl/private/the-servers.pem", "/home/jürgen/größter-schlü.p"])
def test_a_path_as_long_as_a_seed_is_not_taken_for_one(path):
    assert len(path.encode()) == 32
    with pytest.raises(sabrium.InvalidInput, match=r"to name a file, give a pathlib\.Path"):
        load(path, NAME)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(sabrium.InvalidInput, match=r"cannot read the key .*absent: No such file"):
        load(tmp_path / "absent")
