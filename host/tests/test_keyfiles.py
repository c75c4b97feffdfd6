"""Reading and writing key files. Their contents are made up, since no key is checked on the core here."""

import base64
import textwrap

import pytest
from asn1crypto import parser, pem
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa
from hypothesis import given, settings
from hypothesis import strategies as st
from keyfile_support import ALGORITHM, STANDARD, bits, certificate, made_up, octets, sequence

import sabrium
from sabrium import SCHEMES, InvalidInput, keyfiles
from sabrium.keyfiles import Format, KeyPair, PublicKey, SecretForm, SecretKey, parse_public_key, parse_secret_key


def foreign(key, layout=serialization.PrivateFormat.PKCS8, encoding=serialization.Encoding.PEM, password=None):
    encryption = serialization.BestAvailableEncryption(password) if password else serialization.NoEncryption()
    return key.private_bytes(encoding, layout, encryption)


PAIR = made_up("ml-dsa-44")
PUBLIC = PublicKey(PAIR.scheme, PAIR.public_key)
PUBLIC_PEM, PUBLIC_DER, SECRET_PEM = PUBLIC.encode(), PUBLIC.encode(Format.DER), PAIR.encode_secret_key()
OTHER = PublicKey(SCHEMES["ml-dsa-65"], made_up("ml-dsa-65").public_key)
CURVE_KEY = ec.derive_private_key(7, ec.SECP256R1())
TRADITIONAL = serialization.PrivateFormat.TraditionalOpenSSL


@pytest.mark.parametrize("name", STANDARD)
@pytest.mark.parametrize("format", [Format.PEM, Format.DER])
def test_standard_files_name_their_scheme_in_every_form(name, format):
    pair = made_up(name)
    public = PublicKey(pair.scheme, pair.public_key)
    assert parse_public_key(public.encode(format)) == public
    forms = {"seed": (pair.seed, None), "expanded": (None, pair.secret_key), "both": (pair.seed, pair.secret_key)}
    for form, parts in forms.items():
        assert parse_secret_key(pair.encode_secret_key(format, SecretForm(form))) == SecretKey(pair.scheme, *parts)


@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize("format", [Format.RAW, Format.HEX])
def test_raw_and_hex_serve_every_scheme(name, format):
    pair = made_up(name)
    public = PublicKey(pair.scheme, pair.public_key)
    assert parse_public_key(public.encode(format), name.upper()) == public
    assert parse_secret_key(pair.encode_secret_key(format)) == SecretKey(pair.scheme, expanded=pair.secret_key)


def test_the_default_files_are_those_of_cryptography():
    theirs = mldsa.MLDSA44PrivateKey.from_seed_bytes(PAIR.seed)
    assert foreign(theirs) == SECRET_PEM
    assert serialization.load_pem_public_key(PUBLIC_PEM).public_bytes_raw() == PAIR.public_key


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip().encode(),
    "indented": lambda text: textwrap.indent(text, " \t\N{NO-BREAK SPACE}").encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
}
PUBLIC_TEXTS = {
    "pem": PUBLIC_PEM.decode(),
    "pem within text": f"Clé de test: 30 82\n\n{PUBLIC_PEM.decode()}Regards\n",
    "hex": PAIR.public_key.hex(),
    "wrapped upper-case hex": textwrap.fill(PAIR.public_key.hex().upper(), 61),
    "hex with colons": textwrap.fill(PAIR.public_key.hex(":"), 45),
    "hex as in C": ", ".join(f"{byte:#04x}" for byte in PAIR.public_key),
    "hex of der": PUBLIC_DER.hex(),
    "base64 of der": base64.encodebytes(PUBLIC_DER).decode(),
}


@pytest.mark.parametrize("text", PUBLIC_TEXTS)
def test_a_key_reads_the_same_however_it_was_saved(text):
    for way, save in SAVED.items():
        assert parse_public_key(save(PUBLIC_TEXTS[text]), "ml-dsa-44") == PUBLIC, way


def test_a_bundle_gives_its_key_and_its_first_certificate():
    chain = [pem.armor("CERTIFICATE", certificate(key.encode(Format.DER))) for key in (PUBLIC, OTHER)]
    bundle = b"".join([SECRET_PEM, *chain])
    assert parse_public_key(bundle) == parse_public_key(certificate(PUBLIC_DER)) == PUBLIC
    assert parse_secret_key(bundle).seed == PAIR.seed


def test_a_public_key_within_a_secret_key_is_kept_for_the_check():
    public = parser.emit(2, 0, 1, b"\0" + PAIR.public_key)
    der = sequence(b"\x02\x01\x01", ALGORITHM, octets(b"\x80\x20" + PAIR.seed), public)
    assert parse_secret_key(der) == SecretKey(PAIR.scheme, PAIR.seed, public_key=PAIR.public_key)


def test_a_length_that_fits_several_schemes_is_not_guessed():
    with pytest.raises(keyfiles.AmbiguousScheme, match="dilithium2 or ml-dsa-44"):
        parse_public_key(PAIR.public_key, kind="signature")
    assert parse_public_key(PAIR.public_key, kind="kem").scheme.name == "firesaber"
    with pytest.raises(keyfiles.AmbiguousScheme, match="seed of ml-dsa-44 or ml-dsa-65"):
        parse_secret_key(PAIR.seed)
    assert parse_secret_key(PAIR.seed.hex().encode(), "ml-dsa-87").seed == PAIR.seed


BAD_PUBLIC_KEYS = {
    "it is empty": b"",
    "it holds a secret key": SECRET_PEM,
    "for ml-dsa-65, not for ml-dsa-44": OTHER.encode(),
    "several keys": PUBLIC_PEM + PUBLIC_PEM,
    "no -----END PUBLIC KEY": PUBLIC_PEM[:500],
    "lost its -----BEGIN": PUBLIC_PEM[500:],
    "base64 is damaged: it holds '>'": PUBLIC_PEM.replace(b"\n", b"\n> "),
    "base64 is truncated": PUBLIC_PEM[:100] + PUBLIC_PEM[101:],
    "DER is truncated: it ends after 1,286": PUBLIC_PEM[:92] + PUBLIC_PEM[157:],
    "DER is truncated: it ends after 1,312": PUBLIC_DER[:1312],  # as long as a raw key
    "and 1 more follow": PUBLIC_DER + b"\0",
    "has 1,311 bytes, but ml-dsa-44's has 1,312": sequence(ALGORITHM, bits(PAIR.public_key[1:])),
    "not a whole number of bytes": PUBLIC_DER[:21] + b"\x01" + PUBLIC_DER[22:],
    "has parameters": sequence(sequence(ALGORITHM[2:], b"\x05\x00"), PUBLIC_DER[17:]),
    "labelled CERTIFICATE REQUEST": PUBLIC_PEM.replace(b"PUBLIC KEY", b"CERTIFICATE REQUEST"),
    "'O' on line 2": b"0" * 64 + b"\nO" + b"0" * 63,
    "'é' on line 1": "é".encode() + PUBLIC.encode(Format.HEX),
    "odd number of digits": PUBLIC.encode(Format.HEX)[1:],
    "with a line end": PAIR.public_key + b"\n",
    "not PEM, hex or base64": b"<html>Not found</html>",
    "over 1 MB": PUBLIC_PEM + b" " * 1_000_000,
}
BAD_SECRET_KEYS = [
    ("it holds a public key", PUBLIC_PEM),
    ("it holds a public key", certificate(PUBLIC_DER)),
    ("like a public key of firesaber or dilithium2 or ml-dsa-44", PAIR.public_key),
    ("for ml-kem-768, not for signatures", made_up("ml-kem-768").encode_secret_key()),
    ("algorithm ED25519", foreign(ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32)))),
    ("labelled EC PRIVATE KEY", foreign(CURVE_KEY, TRADITIONAL)),
    ("encrypted", foreign(CURVE_KEY, password=b"secret")),
    ("encrypted", foreign(CURVE_KEY, TRADITIONAL, password=b"secret")),
    ("encrypted", foreign(CURVE_KEY, encoding=serialization.Encoding.DER, password=b"secret")),
    ("none of the standard forms", sequence(b"\x02\x01\x00", ALGORITHM, octets(PAIR.seed[1:]))),
    ("none of the standard forms", sequence(b"\x02\x01\x00", ALGORITHM, octets(sequence(octets(PAIR.seed))))),
    ("its seed has 31 bytes", sequence(b"\x02\x01\x00", ALGORITHM, octets(b"\x80\x1f" + PAIR.seed[1:]))),
    ("DER is truncated", PAIR.encode_secret_key(Format.DER)[:32]),  # as long as a raw seed
]


@pytest.mark.parametrize("cause", BAD_PUBLIC_KEYS)
def test_a_bad_public_key_is_refused_with_its_cause(cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_public_key(BAD_PUBLIC_KEYS[cause], "ml-dsa-44")


@pytest.mark.parametrize(("cause", "data"), BAD_SECRET_KEYS, ids=[cause for cause, _ in BAD_SECRET_KEYS])
def test_a_bad_secret_key_is_refused_with_its_cause(cause, data):
    with pytest.raises(InvalidInput, match=cause):
        parse_secret_key(data, kind="signature")


def test_a_file_may_be_given_as_text():
    assert parse_public_key(PUBLIC_PEM.decode()) == PUBLIC
    assert parse_secret_key(PAIR.secret_key.hex()).expanded == PAIR.secret_key


def test_a_pair_is_generated_from_a_name_and_any_bytes():
    with sabrium.open() as core:
        pair = KeyPair.generate(core, "ML-DSA-44", bytearray(PAIR.seed))
    assert pair.encode_secret_key("PEM", "Seed") == SECRET_PEM
    assert pair.public_key == mldsa.MLDSA44PrivateKey.from_seed_bytes(PAIR.seed).public_key().public_bytes_raw()


MISTAKES = {
    "a key file must be bytes, not int": lambda: parse_secret_key(32, "ml-dsa-44"),  # bytes(32) is a seed of zeros
    "no kind of scheme named 'sign'": lambda: parse_public_key(PUBLIC_PEM, kind="sign"),
    "no scheme named 44": lambda: parse_public_key(PUBLIC_PEM, 44),
    "no format named 'jwk'; choose from pem, der, raw, hex": lambda: PUBLIC.encode("jwk"),
    "no form of secret key named 'all'": lambda: PAIR.encode_secret_key(form="all"),
    "public key must be 1312 bytes, not 2560": PublicKey(PAIR.scheme, PAIR.secret_key).encode,
    "by its path, not as bytes": lambda: keyfiles.read_public_key(PUBLIC_PEM),
    "^the secret key's file must be given by its path, not by its contents$": lambda: keyfiles.read_secret_key(
        SECRET_PEM.decode()
    ),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_of_the_caller_is_named(cause):
    with pytest.raises(InvalidInput, match=cause):
        MISTAKES[cause]()


def test_secrets_stay_out_of_reprs():
    shown = repr(PAIR) + repr(SecretKey(PAIR.scheme, PAIR.seed, PAIR.secret_key))
    assert repr(PAIR.seed) not in shown
    assert repr(PAIR.secret_key) not in shown


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(
        [SECRET_PEM, PUBLIC_DER, certificate(PUBLIC_DER), PAIR.encode_secret_key(Format.DER, SecretForm.BOTH)]
    ),
    st.integers(0, 70),
    st.integers(0, 3),
    st.binary(max_size=3),
)
def test_a_damaged_file_gives_a_key_of_the_right_size_or_a_refusal(data, offset, removed, inserted):
    damaged = data[:offset] + inserted + data[offset + removed :]
    for parse in (parse_public_key, parse_secret_key):
        try:
            key = parse(damaged)
        except InvalidInput as error:
            assert "\n" not in str(error)
        else:
            assert key.public_key is None or len(key.public_key) == key.scheme.public_key_size
