"""Deriving public keys, and keys that stay loaded."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import sabrium

KEMS, SIGNERS = ["lightsaber", "ml-kem-512"], ["dilithium2", "ml-dsa-44"]


def with_keys(core, name):
    scheme = core.kem(name) if name in KEMS else core.signer(name)
    return scheme, *scheme.keygen(bytes(scheme.scheme.keygen_seed_size))


@pytest.mark.parametrize("name", KEMS + SIGNERS)
def test_the_public_key_is_derived_and_the_secret_key_checked(core, name):
    scheme, pk, sk = with_keys(core, name)
    with scheme.load_secret_key(sk) as key:
        assert scheme.public_key(key) == scheme.public_key(key) == scheme.public_key(sk) == pk
    with pytest.raises(sabrium.InvalidInput, match=f"not a valid {name} secret key: ."):
        scheme.public_key(sk[:-40] + bytes([sk[-40] ^ 1]) + sk[-39:])


def test_a_malformed_ml_kem_public_key_is_invalid_input(core):
    with pytest.raises(sabrium.InvalidInput, match=r"not a valid ml-kem-512 public key: ."):
        core.kem("ml-kem-512").encaps(b"\xff" * 800)


@pytest.mark.parametrize("name", KEMS)
def test_a_loaded_key_saves_bus_cycles_and_changes_nothing_else(core, name):
    kem, pk, sk = with_keys(core, name)
    with kem.load_public_key(pk) as key:
        ct, ss = kem.encaps(key, bytes(32))
        assert kem.encaps(key, bytes(32)) == kem.encaps(pk, bytes(32)) == (ct, ss)
    assert kem.decaps(sk, ct) == kem.decaps(sk, ct) == ss
    sent = core.last_run
    with kem.load_secret_key(sk) as key:
        for _ in range(2):
            assert kem.decaps(key, ct) == ss
            assert core.last_run.cycles == sent.cycles
            assert core.last_run.bus_cycles <= sent.bus_cycles - len(sk) // 4


@pytest.mark.parametrize("name", SIGNERS)
def test_loaded_keys_survive_eviction_and_refusal(core, name):
    signer, pk, sk = with_keys(core, name)
    seed = bytes(signer.scheme.sign_seed_size)
    with signer.load_secret_key(sk) as secret, signer.load_public_key(pk) as public:
        signature = signer.sign(secret, b"yes", seed=seed)
        assert signer.sign(secret, b"yes", seed=seed) == signature
        assert [signer.verify(public, each, signature) for each in (b"yes", b"no", b"yes")] == [True, False, True]


def test_threads_with_their_own_keys_share_a_core(core):
    kem = core.kem("lightsaber")

    def exchange(_):
        pk, sk = kem.keygen()
        ct, ss = kem.encaps(pk)
        with kem.load_secret_key(sk) as key:
            return kem.decaps(key, ct) == kem.decaps(key, ct) == ss

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(exchange, range(3))) == [True] * 3


def test_a_handle_serves_only_where_and_while_it_was_loaded(core):
    kem, pk, sk = with_keys(core, "lightsaber")
    source = bytearray(sk)
    with sabrium.open() as other, kem.load_secret_key(source) as key:
        ct, ss = kem.encaps(pk)
        source[:] = bytes(len(source))
        assert kem.decaps(key, ct) == ss
        with pytest.raises(sabrium.InvalidInput, match="needs the lightsaber public key, not a loaded lightsaber sec"):
            kem.encaps(key)
        with pytest.raises(sabrium.InvalidInput, match="needs the saber secret key"):
            core.kem("saber").decaps(key, bytes(1088))
        with pytest.raises(sabrium.InvalidInput, match="another core"):
            other.kem("lightsaber").decaps(key, ct)
        outlives_its_core = other.kem("lightsaber").load_public_key(pk)
    outlives_its_core.close()
    key.close()
    with pytest.raises(sabrium.InvalidInput, match="no longer loaded"):
        kem.decaps(key, ct)
    with pytest.raises(sabrium.InvalidInput, match="must be 1568 bytes"):
        kem.load_secret_key(pk)
