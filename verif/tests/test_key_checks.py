"""public_key gives PQClean's public key, and refuses each kind of inconsistent secret key for the right reason.

Each wrong key differs from a right one at the very first or the very last place of one part. Where a change would
also upset another check, the other part is mended, so that only the check under test can notice.
"""

import hashlib
from contextlib import nullcontext

import pytest

import sabrium
from verif import pqclean
from verif.operations import scheme_on

pytestmark = pytest.mark.long_on_bluesim

KEM_Q = 3329
RANKS = {1: 2, 3: 3, 5: 4}  # of a KEM, by level
SIGNER_SHAPES = {2: (4, 4, 2), 3: (6, 5, 4), 5: (8, 7, 2)}  # k, l and eta, by level

at_each_end = pytest.mark.parametrize("place", [0, -1], ids=["first", "last"])


def schemes(*families):
    return pytest.mark.parametrize("scheme", [name for name, s in sabrium.SCHEMES.items() if s.family in families])


class Key:
    """PQClean's secret key, as named lists of fields that a test may change."""

    def __init__(self, name):
        self.scheme = sabrium.SCHEMES[name]
        keys = pqclean.outputs(name, "keygen", seed=bytes(range(self.scheme.keygen_seed_size)))
        self.pk, self._layout, self._parts = keys["pk"], self._parts_in_order(), {}
        rest = keys["sk"]
        for part, (count, bits) in self._layout.items():
            number, rest = int.from_bytes(rest[: count * bits // 8], "little"), rest[count * bits // 8 :]
            self._parts[part] = [number >> bits * i & (1 << bits) - 1 for i in range(count)]
        assert bytes(self) == keys["sk"]

    def _parts_in_order(self):
        seed, family = (32, 8), self.scheme.family
        if self.scheme.kind == "kem":
            count, (s_bits, t_bits) = 256 * RANKS[self.scheme.level], (13, 10) if family == "saber" else (12, 12)
            return {"s": (count, s_bits), "t": (count, t_bits), "rho": seed, "hash": seed, "z": seed}
        rows, columns, self.eta = SIGNER_SHAPES[self.scheme.level]
        tr, bits = (64 if family == "ml-dsa" else 32, 8), (2 * self.eta).bit_length()
        vectors = {"s1": (256 * columns, bits), "s2": (256 * rows, bits), "t0": (256 * rows, 13)}
        return {"rho": seed, "K": seed, "tr": tr, **vectors}

    def __getitem__(self, part):
        return self._parts[part]

    def _packed(self, part):
        count, bits = self._layout[part]
        number = sum(field % (1 << bits) << bits * i for i, field in enumerate(self[part]))
        return number.to_bytes(count * bits // 8, "little")

    def __bytes__(self):
        return b"".join(map(self._packed, self._layout))

    def mend_hash(self):
        self["hash"][:] = hashlib.sha3_256(self._packed("t") + self._packed("rho")).digest()

    def check(self, core, refusal=None):
        with pytest.raises(sabrium.InvalidInput, match=refusal) if refusal else nullcontext():
            pk = scheme_on(core, self.scheme.name).public_key(bytes(self))
        assert refusal or pk == self.pk


@pytest.mark.parametrize("scheme", sabrium.SCHEMES)
def test_the_public_key_is_pqcleans_whatever_the_independent_seed(core, scheme):
    key = Key(scheme)
    key["z" if key.scheme.kind == "kem" else "K"][0] ^= 1
    key.check(core)


@schemes("saber", "ml-kem", "dilithium", "ml-dsa")
@at_each_end
def test_a_wrong_hash_of_the_public_key(core, scheme, place):
    key = Key(scheme)
    key["hash" if key.scheme.kind == "kem" else "tr"][place] ^= 1
    key.check(core, "hash")


@schemes("saber", "ml-kem")
@pytest.mark.parametrize(("part", "place"), [("s", 0), ("s", -1), ("t", 0), ("t", -1), ("rho", -1)])
def test_a_kem_key_whose_halves_disagree(core, scheme, part, place):
    key = Key(scheme)
    key[part][place] = 0 if key[part][place] else 1
    key.mend_hash()
    key.check(core, "does not follow from its secret" if key.scheme.family == "saber" else "does not decrypt")


@schemes("saber")
@pytest.mark.parametrize(("place", "sign"), [(0, 1), (-1, -1)])
def test_a_saber_secret_just_out_of_range(core, scheme, place, sign):
    key = Key(scheme)
    key["s"][place] = sign * (8 - RANKS[key.scheme.level])  # mu / 2 + 1
    key.check(core, "out of range")
    with pytest.raises(sabrium.InvalidInput, match="out of range"):
        core.kem(scheme).decaps(bytes(key), bytes(key.scheme.ciphertext_size))


@schemes("ml-kem")
@pytest.mark.parametrize("part", ["s", "t"])
@at_each_end
def test_an_ml_kem_coefficient_that_is_right_but_not_reduced(core, scheme, part, place):
    key = Key(scheme)
    key[part][[i for i, field in enumerate(key[part]) if field + KEM_Q < 4096][place]] += KEM_Q
    key.mend_hash()
    key.check(core, "not below 3329")


@schemes("dilithium", "ml-dsa")
@pytest.mark.parametrize(("part", "place"), [("rho", -1), ("s1", -1), ("s2", -1), ("t0", 0), ("t0", -1)])
def test_a_signing_key_whose_t0_does_not_follow(core, scheme, part, place):
    key = Key(scheme)
    key[part][place] = 0 if key[part][place] else 1
    key.check(core, "t0 does not follow")


def with_secret(scheme, part, place, beyond):
    """A key with one coefficient at -eta - beyond. A change of s2 is carried into t0, so the parts agree."""
    key = Key(scheme)
    step = 2 * key.eta + beyond - key[part][place]
    key[part][place] += step
    if part == "s2":
        key["t0"][place] += step
    return key


@schemes("dilithium", "ml-dsa")
@pytest.mark.parametrize(("part", "place"), [("s1", 0), ("s2", -1)])
def test_a_signing_secret_just_out_of_range(core, scheme, part, place):
    key = with_secret(scheme, part, place, beyond=1)
    key.check(core, "out of range")
    with pytest.raises(sabrium.InvalidInput, match="out of range"):
        core.signer(scheme).sign(bytes(key), b"")


@pytest.mark.parametrize("scheme", ["dilithium2", "ml-dsa-65"])
def test_a_signing_secret_at_the_end_of_its_range_is_taken(core, scheme):
    key = with_secret(scheme, "s2", -1, beyond=0)
    key.check(core)
    seed = bytes(key.scheme.sign_seed_size)
    expected = pqclean.outputs(scheme, "sign", sk=bytes(key), message=b"", seed=seed)["signature"]
    assert core.signer(scheme).sign(bytes(key), b"", seed=seed) == expected
