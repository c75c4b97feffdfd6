"""Key objects do what pyca/cryptography's do, and work for every scheme as far as it goes."""

import copy
import datetime
import functools
import inspect
import io
import itertools
import pickle
import re
import textwrap
from pathlib import Path

import pytest
from cryptography import exceptions, x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from key_object_support import KEMS, PEERS, PUBLIC_PEM, SECRET_PEM, SIGNERS, SLH_DSA, core_for, model, ours, theirs

import sabrium


@pytest.mark.parametrize("name", SIGNERS)
def test_signatures_pass_both_ways(name):
    for signer, verifier in itertools.permutations([ours(name), theirs(name)]):
        signature, public = signer.sign(b"message", b"context"), verifier.public_key()
        assert public.verify(signature, b"message", b"context") is None
        for wrong in (signature, b"massage", b"context"), (signature, b"message"), (signature[1:], b"message"):
            with pytest.raises(exceptions.InvalidSignature):
                public.verify(*wrong)


@pytest.mark.parametrize("name", KEMS)
def test_secrets_pass_both_ways(name):
    for sender, receiver in itertools.permutations([ours(name), theirs(name)]):
        secret, ciphertext = sender.public_key().encapsulate()
        assert receiver.decapsulate(ciphertext) == secret
    assert ours(name).decapsulate(ciphertext[::-1]) == theirs(name).decapsulate(ciphertext[::-1]) != secret


def test_both_exchanges_on_the_rtl(core):
    key, peer = core.generate_key("ml-dsa-44"), mldsa.MLDSA44PrivateKey.generate()
    serialization.load_pem_public_key(key.public_key().public_bytes(*PUBLIC_PEM)).verify(key.sign(b"to"), b"to")
    public = core.load_key(peer.public_key().public_bytes(*PUBLIC_PEM))
    public.verify(peer.sign(b"from"), io.BytesIO(b"from"))
    with pytest.raises(sabrium.InvalidSignature):
        public.verify(peer.sign(b"from"), b"form")
    secret, ciphertext = theirs("ml-kem-768").public_key().encapsulate()
    assert core.load_key(theirs("ml-kem-768").private_bytes(*SECRET_PEM)).decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", [*sabrium.SCHEMES, "newhope-512"])
def test_a_scheme_works_through_its_keys_raw_bytes(name):
    key, core = ours(name), core_for(name)
    public = core.load_key(key.public_key().public_bytes_raw(), name)
    again = core.load_key(key.private_bytes_raw(), name)
    assert again.public_key() == public and again.scheme == public.scheme == core.schemes[name]
    if key.scheme.kind == "kem":
        secret, ciphertext = public.encapsulate()
        assert (again.decapsulate(ciphertext), len(ciphertext)) == (secret, key.scheme.ciphertext_size)
    else:
        signature = again.sign(b"message", deterministic=True)
        assert signature == core.signer(name).sign(key.encode("raw"), b"message", deterministic=True)
        public.verify(signature, b"message")


def methods(abstract):
    return {name: getattr(abstract, name) for name in abstract.__abstractmethods__}


@pytest.mark.parametrize("name", ["ml-dsa-65", "ml-kem-768"])
def test_each_method_has_the_same_parameters(name):
    public = mldsa.MLDSA65PublicKey if name in SIGNERS else mlkem.MLKEM768PublicKey
    for key, abstract in (ours(name), PEERS[name]), (ours(name).public_key(), public):
        assert isinstance(key, abstract) and len(methods(abstract)) > 5
        for method, model_of_it in methods(abstract).items():
            wanted, found = (inspect.signature(each).parameters for each in (model_of_it, getattr(type(key), method)))
            positional = [(each.name, each.default) for each in found.values() if each.kind != each.KEYWORD_ONLY]
            assert positional == [(each.name, each.default) for each in wanted.values()], method
    assert not isinstance(ours("ml-dsa-44"), PEERS[name])


def outcome(call, key):
    try:
        return call(key)
    except (TypeError, ValueError, exceptions.InvalidSignature) as error:
        return error


def assert_alike(name, call):
    found, wanted = outcome(call, ours(name)), outcome(call, theirs(name))
    if isinstance(wanted, Exception):
        assert isinstance(found, type(wanted)) and isinstance(found, sabrium.Error)
    else:
        assert found == wanted


def members(choices):
    return [value for value in vars(choices).values() if isinstance(value, choices)]


@pytest.mark.parametrize("name", PEERS)
def test_each_encoding_and_format_gives_the_same_bytes_or_error(name):
    encodings, formats = [*members(Encoding), "PEM"], [*members(PublicFormat), *members(PrivateFormat)]
    assert Encoding.Raw in encodings and PrivateFormat.PKCS8 in formats
    for encoding, format in itertools.product(encodings, formats):
        assert_alike(name, lambda key, how=(encoding, format): key.public_key().public_bytes(*how))
        for encryption in NoEncryption(), None:
            assert_alike(name, lambda key, how=(encoding, format, encryption): key.private_bytes(*how))
    assert_alike(name, lambda key: (key.private_bytes_raw(), key.public_key().public_bytes_raw()))


ODDITIES = {
    "text": lambda key: key.sign("text"),
    "no data": lambda key: key.sign(None),
    "text for a context": lambda key: key.sign(b"", "text"),
    "a long context": lambda key: key.sign(b"", bytes(256)),
    "a long context to verify": lambda key: key.public_key().verify(bytes(2420), b"", bytes(256)),
    "text for a signature": lambda key: key.public_key().verify("text", b""),
    "a short mu": lambda key: key.sign_mu(bytes(63)),
    "a short mu to verify": lambda key: key.public_key().verify_mu(bytes(2420), bytes(63)),
    "no signature of mu": lambda key: key.public_key().verify_mu(b"", bytes(64)),
    "a short ciphertext": lambda key: key.decapsulate(b"short"),
    "text for a ciphertext": lambda key: key.decapsulate("text"),
    "pickling": pickle.dumps,
    "pickling the public key": lambda key: pickle.dumps(key.public_key()),
    "copies": lambda key: [way(each) is each for way in (copy.copy, copy.deepcopy) for each in (key, key.public_key())],
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_an_odd_call_ends_the_same(oddity):
    assert_alike("ml-kem-768" if "ciphertext" in oddity else "ml-dsa-44", ODDITIES[oddity])


def test_public_keys_are_equal_by_value_and_private_keys_by_identity(core):
    key, peer = ours("ml-dsa-44"), theirs("ml-dsa-44")
    twin, public = core.load_key(key.encode()), key.public_key()
    assert twin != key and key == key
    assert twin.public_key() == public == peer.public_key() == public and hash(twin.public_key()) == hash(public)
    others = [model().load_key(public.public_bytes_raw(), "dilithium2"), ours("ml-dsa-65").public_key(), key, peer]
    assert public not in [*others, mldsa.MLDSA44PrivateKey.generate().public_key(), public.public_bytes_raw()]


def test_cryptography_makes_a_certificate_with_our_keys():
    issuer, name, day = ours("ml-dsa-44"), x509.Name.from_rfc4514_string("CN=test"), datetime.datetime(2030, 1, 1)
    certificate = x509.CertificateBuilder(name, name, issuer.public_key(), 1, day, day).sign(issuer, None)
    certificate.verify_directly_issued_by(certificate)
    assert model().load_key(certificate.public_bytes(Encoding.PEM)) == issuer.public_key() == certificate.public_key()


LACKS = {
    "ml-kem-512 is for key exchange, not for signatures": lambda: ours("ml-kem-512").sign(b""),
    "saber is for key exchange": lambda: ours("saber").public_key().verifier(),
    "ml-dsa-44 is for signatures, not for key exchange": lambda: ours("ml-dsa-44").public_key().encapsulate(),
    "dilithium2 has no context string": lambda: ours("dilithium2").sign(b"", b"context"),
    "dilithium2 has no pre-hash": lambda: ours("dilithium2").signer(prehash="sha512"),
    f"{SLH_DSA} has no external mu": lambda: ours(SLH_DSA).sign_mu(bytes(64)),
    "saber has no standard PEM key files": lambda: ours("saber").private_bytes(*SECRET_PEM),
    "dilithium2 has no standard PEM": lambda: ours("dilithium2").public_key().public_bytes(*PUBLIC_PEM),
    "no keygen for falcon-512": lambda: model("agile").generate_key("falcon-512"),
    "takes no secret key": lambda: model("agile").load_key(bytes(1281)),
    "no scheme named 'rsa'": lambda: model().generate_key("rsa"),
    "key seed must be 32 bytes": lambda: model().generate_key("ml-dsa-44", seed=bytes(64)),
}


@pytest.mark.parametrize("cause", LACKS)
def test_what_a_scheme_lacks_is_named(cause):
    with pytest.raises(sabrium.InvalidInput, match=cause):
        LACKS[cause]()


def test_a_scheme_of_another_build_is_unsupported():
    public = ours(SLH_DSA).public_key().encode()
    for call in lambda: model().generate_key("newhope-512"), lambda: model().load_key(public):
        with pytest.raises(sabrium.MissingFeature, match="use the agile build") as raised:
            call()
        assert isinstance(raised.value, exceptions.UnsupportedAlgorithm)


def test_the_manuals_examples_run(monkeypatch):
    page = (Path(__file__).parents[2] / "docs/use/key-objects.md").read_text()
    first, *later = re.findall(r"(?s)```python\n(.*?)```", page)
    monkeypatch.setattr(sabrium, "open", functools.partial(sabrium.open, "model"))
    names = {}
    exec(first + "".join(textwrap.indent(example, "    ") for example in later), names)
    assert len(names["mu"]) == 64
