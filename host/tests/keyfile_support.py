"""Made-up keys, and the pieces of DER to lay them in."""

import hashlib

from asn1crypto import parser

from sabrium import SCHEMES
from sabrium.keyfiles import KeyPair

STANDARD = [name for name in SCHEMES if name.startswith("ml-")]


def made_up(name):
    scheme = SCHEMES[name]
    sizes = scheme.public_key_size, scheme.secret_key_size, scheme.keygen_seed_size
    return KeyPair(scheme, *(hashlib.shake_128(bytes([part])).digest(size) for part, size in enumerate(sizes)))


def sequence(*members):
    return parser.emit(0, 1, 16, b"".join(members))


def octets(data):
    return parser.emit(0, 0, 4, data)


def bits(data):
    return parser.emit(0, 0, 3, b"\0" + data)


def certificate(public_key_info):
    body = sequence(b"\xa0\x03\x02\x01\x02", b"\x02\x01\x07", ALGORITHM, *[sequence()] * 3, public_key_info)
    return sequence(body, ALGORITHM, b"\x03\x02\x00\x00")


ALGORITHM = sequence(bytes.fromhex("0609608648016503040311"))
