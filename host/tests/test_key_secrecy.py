"""A key object shows its secret only when asked for it."""

import base64
import io
import pickle
import subprocess
import sys
import traceback

import pytest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, PrivateFormat
from key_object_support import SECRET_PEM, model, ours, seed_of

import sabrium

NAME, PASSWORD = "ml-dsa-44", b"open sesame"


def spellings():
    key = ours(NAME)
    yield from (PASSWORD.decode(), key.encode().decode().splitlines()[1][-24:])
    for secret in seed_of(NAME), key.encode("raw")[32:64]:
        yield from (secret[4:16].hex(), repr(secret[4:16])[2:-1], base64.b64encode(secret[:12]).decode())


def shown_by(error):
    """All that a crash reporter could print, short of the caller's own frames."""
    while error:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename != __file__]
        yield repr(error) + "".join(repr(frame.f_locals) for frame in frames)
        error = error.__context__


class Broken(io.RawIOBase):
    def read(self, size):
        raise OSError("the disk is gone")


def encrypted(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, BestAvailableEncryption(PASSWORD))


FAILURES = {
    "swapped arguments": lambda: model().load_key(NAME, seed_of(NAME)),
    "swapped with text": lambda: model().load_key(NAME, seed_of(NAME).hex()),
    "a seed for a scheme": lambda: model().generate_key(seed_of(NAME)),
    "a seed of another scheme": lambda: model().generate_key("saber", seed=seed_of(NAME)),
    "a password for a scheme": lambda: model().load_key(encrypted(ours(NAME)), PASSWORD),
    "a password for a format": lambda: ours(NAME).encode("pem", PASSWORD),
    "a password for an encryption": lambda: ours(NAME).private_bytes(*SECRET_PEM[:2], PASSWORD),
    "a wrong password": lambda: model().load_key(encrypted(ours(NAME)), password=PASSWORD + b"!"),
    "no encryption": lambda: encrypted(model().load_key(ours(NAME).encode("raw"))),
    "truncated PEM": lambda: model().load_key(ours(NAME).encode()[:-9]),
    "truncated DER": lambda: model().load_key(ours(NAME).encode("der")[:-1]),
    "truncated hex": lambda: model().load_key(seed_of(NAME).hex()[:-1], NAME),
    "an ambiguous seed": lambda: model().load_key(seed_of(NAME)),
    "the key check": lambda: model().load_key(ours(NAME).encode("raw")[:-8] + bytes(8)),
    "a form that the format lacks": lambda: ours(NAME).encode("raw", "both"),
    "a reader": lambda: ours(NAME).sign(Broken()),
    "a secret key for mu": lambda: sabrium.compute_mu(ours(NAME).encode(), b""),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_no_error_or_traceback_holds_a_secret(failure):
    with pytest.raises((sabrium.InvalidInput, OSError)) as raised:
        FAILURES[failure]()
    shown = "".join(shown_by(raised.value))
    assert [secret for secret in spellings() if secret in shown] == []


def test_the_callers_own_error_keeps_its_variables():
    def fail(clue):
        raise KeyError

    try:
        fail("a clue")
    except KeyError as error:
        with pytest.raises(sabrium.InvalidInput):
            model().load_key(b"")
        assert error.__traceback__.tb_next.tb_frame.f_locals == {"clue": "a clue"}


def test_no_repr_or_pickle_holds_a_secret():
    key = ours(NAME)
    assert (repr(key), str(key.public_key())) == (f"<sabrium.PrivateKey {NAME}>", f"<sabrium.PublicKey {NAME}>")
    shown = repr([vars(each) for each in (key, key.signer(), key._handle, key._handle._traces)])
    assert [secret for secret in spellings() if secret in shown] == []
    for holder in key, key.signer(), key.sign, vars(key), ours("saber"):
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises((TypeError, pickle.PicklingError)):
                pickle.dumps(holder, protocol)


@pytest.mark.parametrize("closes", [True, False], ids=["closed", "deleted"])
def test_its_own_copies_are_erased(closes):
    key = model().generate_key(NAME)
    copies = key._handle._traces.copy, key._handle._traces.seed
    assert all(any(bytes(each)) for each in copies)
    key = key.close() if closes else None
    assert not any(any(bytes(each)) for each in copies)


def test_a_key_that_stayed_is_unloaded_at_exit():
    program = """if True:
        import sabrium
        core = sabrium.open("model")
        core._device.unload_key = lambda key: print("unloaded")
        key = core.generate_key("ml-kem-512")
        assert key.decapsulate(bytes(768)) == key.decapsulate(bytes(768))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "unloaded\n"


def test_a_closed_key_does_nothing_but_its_public_key_works():
    with model().generate_key(NAME) as key:
        signature, stream = key.sign(b""), key.signer()
    key.close()
    for call in lambda: key.sign(b""), key.signer, stream.finalize, key.private_bytes_raw, key.encode:
        with pytest.raises(sabrium.InvalidInput, match="ml-dsa-44 secret key is closed"):
            call()
    key.public_key().verify(signature, b"")


def test_a_key_can_still_be_saved_once_its_core_is_closed():
    with sabrium.open("model") as core:
        key = core.generate_key(NAME, seed=seed_of(NAME))
    public = key.public_key()
    assert key.encode() == ours(NAME).encode()
    for call in (
        lambda: key.sign(b""),
        key.signer,
        lambda: public.verify(b"", b""),
        lambda: core.load_key(public.encode()),
    ):
        with pytest.raises(sabrium.BackendError, match="the core is closed"):
            call()
    key.close()
