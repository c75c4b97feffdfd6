"""What the tests of key objects share: the model for breadth, and pyca/cryptography as the other side."""

import functools
import hashlib
import struct

from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

import sabrium

SIGNERS = {
    "ml-dsa-44": mldsa.MLDSA44PrivateKey,
    "ml-dsa-65": mldsa.MLDSA65PrivateKey,
    "ml-dsa-87": mldsa.MLDSA87PrivateKey,
}
KEMS = {"ml-kem-768": mlkem.MLKEM768PrivateKey, "ml-kem-1024": mlkem.MLKEM1024PrivateKey}
PEERS = SIGNERS | KEMS
SLH_DSA = "slh-dsa-shake-128f"

SECRET_PEM = Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
SECRET_DER = Encoding.DER, PrivateFormat.PKCS8, NoEncryption()
PUBLIC_PEM = Encoding.PEM, PublicFormat.SubjectPublicKeyInfo
PUBLIC_DER = Encoding.DER, PublicFormat.SubjectPublicKeyInfo


@functools.cache
def model(build="compact"):
    return sabrium.open("model", build)


def core_for(name):
    return model() if name in sabrium.SCHEMES else model("agile")


def seed_of(name):
    return bytes(range(128, 128 + core_for(name).schemes[name].keygen_seed_size))


@functools.cache
def ours(name):
    return core_for(name).generate_key(name, seed=seed_of(name))


def theirs(name):
    return PEERS[name].from_seed_bytes(seed_of(name))


def falcon_case(message):
    """A public key of Falcon-512 and a signature, with no signer: the key is the message's hash, so s2 = 1 will do."""
    nonce = bytes(40)
    words = struct.unpack(">1024H", hashlib.shake_256(nonce + message).digest(2048))
    point = [word % 12289 for word in words if word < 5 * 12289][:512]
    key, s2 = "".join(f"{each:014b}" for each in point), "000000011" + "000000001" * 511
    return b"\x09" + int(key, 2).to_bytes(896), b"\x39" + nonce + int(s2, 2).to_bytes(576)
