"""What the tests of sealed keys share: cores with a vault, and the sealed form written out from its description."""

import functools
import struct

from Crypto.Hash import KMAC256

import sabrium

DEVICE_SECRET = bytes(range(32, 64))
CODES = {"ml-dsa-44": 0x311, "ml-dsa-65": 0x312, "ml-dsa-87": 0x313}
CODES |= {"ml-kem-512": 0x401, "ml-kem-768": 0x402, "ml-kem-1024": 0x403}


def secure(backend="model", device_secret=DEVICE_SECRET, **options):
    return sabrium.open(backend, "secure", device_secret=device_secret, **options)


shared = functools.cache(secure)


def seed_of(scheme, number=0):
    return bytes(range(number, number + sabrium.SCHEMES[scheme].keygen_seed_size))


def kmac(key, data, length, customisation):
    return KMAC256.new(key=key, data=data, mac_len=length, custom=customisation).digest()


def sealed_by_the_manual(scheme, seed, device_secret=DEVICE_SECRET):
    key = kmac(device_secret, b"", 32, b"Sabrium sealing key")
    header = b"SABRSEAL" + struct.pack("<HH", 1, CODES[scheme])
    tag = kmac(key, header + seed, 32, b"Sabrium sealing tag")
    stream = kmac(key, header + tag, len(seed), b"Sabrium sealing stream")
    return header + tag + bytes(one ^ other for one, other in zip(seed, stream, strict=True))


def assert_works(key):
    if key.scheme.kind == "kem":
        secret, ciphertext = key.public_key().encapsulate()
        assert key.decapsulate(ciphertext) == secret
    else:
        key.public_key().verify(key.sign(b"a message"), b"a message")
