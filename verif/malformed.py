"""Damaged keys, ciphertexts and signatures for the schemes that corners.json.xz does not cover.

A family's cases take these in turn, so that a few cases meet each. The oracle gives the verdict.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from .operations import Inputs

Damage = Callable[[Inputs, Random], Inputs]

_FALCON_PADDED_SIZES = {897: 666, 1793: 1280}  # by the public key's size


def flip(data: bytes, random: Random) -> bytes:
    return (int.from_bytes(data) ^ 1 << random.randrange(8 * len(data))).to_bytes(len(data))


def _intact(inputs: Inputs, _: Random) -> Inputs:
    return inputs


def _changed(name: str, change: Callable[[bytes, Random], bytes]) -> Damage:
    return lambda inputs, random: {**inputs, name: change(inputs[name], random)}


def _flipped(name: str, part: slice = slice(None)) -> Damage:
    def change(value: bytes, random: Random) -> bytes:
        damaged = bytearray(value)
        damaged[part] = flip(value[part], random) if value else b"\0"
        return bytes(damaged)

    return _changed(name, change)


def _noise(name: str) -> Damage:
    return _changed(name, lambda value, random: random.randbytes(len(value)))


def _overwritten(name: str, offset: int, data: bytes) -> Damage:
    return _changed(name, lambda value, _: value[:offset] + data + value[offset + len(data) :])


def _resized(change: int) -> Damage:
    return _changed("signature", lambda value, _: (value + bytes(max(change, 0)))[: len(value) + change])


def _padded(inputs: Inputs, _: Random) -> Inputs:
    """PQClean takes zeros after a signature if they bring it to the size of Falcon's padded variant."""
    return {**inputs, "signature": inputs["signature"].ljust(_FALCON_PADDED_SIZES[len(inputs["pk"])], b"\0")}


def _padded_badly(inputs: Inputs, random: Random) -> Inputs:
    return _flipped("signature", slice(-1, None))(_padded(inputs, random), random)


def _coefficient_plus_q(inputs: Inputs, _: Random) -> Inputs:
    """The same Falcon key modulo q, in a form that must be refused."""
    packed, size = int.from_bytes(inputs["pk"]), len(inputs["pk"])
    shift = next(shift for shift in range(0, 8 * (size - 1), 14) if (packed >> shift) % 2**14 + 12289 < 2**14)
    return {**inputs, "pk": (packed + (12289 << shift)).to_bytes(size)}


_KEM: Mapping[str, Sequence[Damage]] = {
    "encaps": (_intact, _noise("pk")),
    "decaps": (_intact, _flipped("ct"), _noise("sk"), _flipped("ct", slice(-1, None)), _noise("ct"), _flipped("sk")),
}
DAMAGES: Mapping[str, Mapping[str, Sequence[Damage]]] = {
    "newhope": _KEM,
    "frodokem": _KEM,
    "falcon": {
        "verify": (
            *(_intact, _flipped("signature"), _padded, _padded_badly, _resized(1), _resized(-1), _resized(200)),
            *(_intact, _flipped("message"), _flipped("signature", slice(1)), _flipped("signature", slice(-1, None))),
            *(_intact, _flipped("pk"), _flipped("pk", slice(1)), _coefficient_plus_q),
            _overwritten("signature", 41, b"\x80\x80"),  # minus zero
            _overwritten("signature", 41, bytes(4)),  # a coefficient above 2047
            _changed("signature", lambda value, random: value[: random.randrange(43)]),
        )
    },
    "slh-dsa": {
        "verify": (
            *(_intact, _flipped("signature"), _flipped("pk"), _resized(-1), _flipped("context"), _flipped("message")),
            *(_intact, _flipped("signature", slice(-16, None)), _flipped("pk", slice(-1, None)), _resized(1)),
        )
    },
}
