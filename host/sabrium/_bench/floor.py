"""The fewest cycles in which the textbook algorithm of an operation could run.

That is the time of the busier of the multipliers and Keccak, as if neither ever waited and all else were free.
Signing is one attempt from the packed key, and messages are 32 bytes.
"""

from dataclasses import dataclass
from math import ceil

from sabrium import SCHEMES, Scheme

_DEGREE = 256
_LAYERS = 8
_KECCAK_ROUNDS = 24
_SHAKE128, _SHAKE256, _SHA3_256, _SHA3_512 = 168, 136, 136, 72  # rates, in bytes
_SEED = 32

# By security level.
_SABER = {1: (2, 10), 3: (3, 8), 5: (4, 6)}  # l, mu
_ML_KEM = {1: (2, 3), 3: (3, 2), 5: (4, 2)}  # k, eta1
_DILITHIUM = {2: (4, 4, 2, 18, 6), 3: (6, 5, 4, 20, 4), 5: (8, 7, 2, 20, 4)}  # k, l, eta, bits of z, bits of w1


@dataclass(frozen=True)
class _Cost:
    multiplications: int = 0
    permutations: int = 0

    def __add__(self, other: "_Cost") -> "_Cost":
        return _Cost(self.multiplications + other.multiplications, self.permutations + other.permutations)

    def __rmul__(self, times: int) -> "_Cost":
        return _Cost(times * self.multiplications, times * self.permutations)


_TRANSFORM = _Cost(multiplications=_LAYERS * _DEGREE // 2)
_PRODUCT = _Cost(multiplications=_DEGREE)
# ML-KEM stops a layer short, and then multiplies pairs of coefficients with four multiplications each.
_KEM_TRANSFORM = _Cost(multiplications=(_LAYERS - 1) * _DEGREE // 2)
_KEM_PRODUCT = _Cost(multiplications=4 * _DEGREE // 2)


def _hash(rate: int, read: int, written: int = _SEED) -> _Cost:
    blocks_in, blocks_out = ceil((read + 1) / rate), ceil(written / rate)  # the padding takes a byte
    return _Cost(permutations=blocks_in + blocks_out - 1)


def _packed(bits: int) -> int:
    return _DEGREE * bits // 8


def _saber(scheme: Scheme) -> dict[str, _Cost]:
    rank, mu = _SABER[scheme.level]
    matrix = _hash(_SHAKE128, _SEED, rank * rank * _packed(13)) + rank * rank * _TRANSFORM
    secret = _hash(_SHAKE128, _SEED, rank * _packed(mu)) + rank * _TRANSFORM
    matrix_product = matrix + secret + rank * (rank * _PRODUCT + _TRANSFORM)
    inner_product = rank * (_TRANSFORM + _PRODUCT) + _TRANSFORM  # with a secret that is already transformed
    hash_key = _hash(_SHA3_256, scheme.public_key_size)
    derive_secret = _hash(_SHA3_256, scheme.ciphertext_size) + _hash(_SHA3_256, 2 * _SEED)
    encrypt = _hash(_SHA3_512, 2 * _SEED, 2 * _SEED) + matrix_product + inner_product
    return {
        "keygen": _hash(_SHAKE128, _SEED) + matrix_product + hash_key,
        "encaps": _hash(_SHA3_256, _SEED) + hash_key + encrypt + derive_secret,
        "decaps": rank * _TRANSFORM + inner_product + encrypt + derive_secret,
    }


def _dilithium(scheme: Scheme) -> dict[str, _Cost]:
    """ML-DSA's longer hash inputs fill no more blocks, so it costs the same."""
    rows, columns, eta, z_bits, w1_bits = _DILITHIUM[scheme.level]
    entry = _hash(_SHAKE128, _SEED + 2, _packed(24)) + _PRODUCT
    matrix_product = (rows + columns) * _TRANSFORM + rows * columns * entry
    accepted_nibbles = {2: 15, 4: 9}[eta]  # of 16
    short_polynomial = _hash(_SHAKE256, 2 * _SEED + 2, ceil(_packed(4) * 16 / accepted_nibbles))
    hash_key = _hash(_SHAKE256, scheme.public_key_size)
    hash_message = _hash(_SHAKE256, 2 * _SEED, 2 * _SEED)
    masks = _hash(_SHAKE256, 3 * _SEED, 2 * _SEED) + columns * _hash(_SHAKE256, 2 * _SEED + 2, _packed(z_bits))
    challenge = _hash(_SHAKE256, 2 * _SEED + rows * _packed(w1_bits)) + _hash(_SHAKE256, _SEED) + _TRANSFORM
    times_challenge = _TRANSFORM + _PRODUCT + _TRANSFORM
    return {
        "keygen": _hash(_SHAKE256, _SEED, 4 * _SEED) + (rows + columns) * short_polynomial + matrix_product + hash_key,
        "sign": hash_message + masks + matrix_product + challenge + (columns + 2 * rows) * times_challenge,
        "verify": hash_key + hash_message + matrix_product + challenge + rows * (_TRANSFORM + _PRODUCT),
    }


def _ml_kem(scheme: Scheme) -> dict[str, _Cost]:
    rank, eta1 = _ML_KEM[scheme.level]
    entry = _hash(_SHAKE128, _SEED + 2, _packed(12) * 4096 // 3329) + _KEM_PRODUCT
    noise = _hash(_SHAKE256, _SEED + 1, _packed(2 * eta1)) + _KEM_TRANSFORM
    error = _hash(_SHAKE256, _SEED + 1, _packed(4)) + _KEM_TRANSFORM  # added after an inverse transform
    derive_seeds, hash_key = _hash(_SHA3_512, 2 * _SEED, 2 * _SEED), _hash(_SHA3_256, scheme.public_key_size)
    encrypt = derive_seeds + rank * (rank * entry + noise + _KEM_PRODUCT) + (rank + 1) * error
    decrypt = rank * (_KEM_TRANSFORM + _KEM_PRODUCT) + _KEM_TRANSFORM
    return {
        "keygen": derive_seeds + rank * (rank * entry + 2 * noise) + hash_key,
        "encaps": hash_key + encrypt,
        "decaps": decrypt + encrypt + _hash(_SHAKE256, _SEED + scheme.ciphertext_size),
    }


_COSTS = {"saber": _saber, "dilithium": _dilithium, "ml-dsa": _dilithium, "ml-kem": _ml_kem}


def floor_cycles(scheme: str, operation: str, butterflies: int, keccak_rounds: int) -> int | None:
    if scheme not in SCHEMES:
        return None
    cost = _COSTS[SCHEMES[scheme].family](SCHEMES[scheme])[operation]
    return max(ceil(cost.multiplications / butterflies), ceil(cost.permutations * _KECCAK_ROUNDS / keccak_rounds))
