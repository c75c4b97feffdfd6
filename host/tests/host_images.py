"""Small images that exercise the driver."""

import hashlib

from sabrium_compiler import Buffer, Direction, Image, Peer
from sabrium_compiler.isa import encode

HALT = encode("halt")
SPIN = encode("jump", value=0)


def source(name, address, length):
    return Buffer(name, address, length, Direction.INPUT, False)


def result(name, address, length):
    return Buffer(name, address, length, Direction.OUTPUT, False)


def echo(length):
    copy = encode("copy", source=0, target=8192, length=length)
    return Image((copy, HALT), (source("x", 0, length), result("y", 8192, length)))


def constant(value, instructions=2):
    """Gives the 16-bit value from its last instructions, so that all of it must be in place."""
    filler = (encode("attempt"),) * (instructions - 2)
    return Image((*filler, encode("write", target=0, length=2, value=value), HALT), (result("y", 0, 2),))


_HASH = (encode("begin"), encode("absorb.message"), encode("finish"), encode("squeeze", target=0, length=32), HALT)
HASH_MESSAGE = Image(_HASH, (result("digest", 0, 32),), reads_message=True)
ENDLESS = Image((SPIN,))
WITH_PEERS = Image(
    (HALT,),
    (
        source("a", 0, 5),
        result("b", 8, 8),
        Buffer("key", 16, 16, Direction.INPUT, True, Peer.KEY),
        Buffer("entropy", 32, 8, Direction.INPUT, True, Peer.ENTROPY),
        Buffer("device_secret", 40, 32, Direction.INPUT, True, Peer.DEVICE_SECRET),
        Buffer("new_key", 72, 24, Direction.OUTPUT, True, Peer.KEY),
    ),
    features=frozenset({"base", "vault"}),
)


def digest_of(message):
    return {"digest": hashlib.sha3_256(message).digest()}


def assert_usable(core):
    assert core.run(HASH_MESSAGE, {}, b"still here") == digest_of(b"still here")
