"""The first record of each scheme's NIST known-answer file, and the digest of it that PQClean publishes."""

import hashlib

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from sabrium._schemes.catalogue import ALL_SCHEMES

from .operations import Performer, Results, draws, is_kem

# nistkat-sha256 in each scheme's META.yml.
DIGESTS = {
    "lightsaber": "dc2233ae221cfabbb1db5ab1a76c93967d37de9f87a8092561f95ab28eff6061",
    "saber": "c9e2c16f41f162c607a1d5704107159e5e12713b9bb8c356b1d68b216e79096e",
    "firesaber": "937d9b2e139112e13d4093a6afe715deff476e4d578208b9e8e1809de43835cd",
    "dilithium2": "faa8998108fa541309c9df5044018c5d26cc23654594bef639dd64b838646cbd",
    "dilithium3": "8439f580566c46b99449b2cbbd597ce59bcd5d184b90c1108b79a08f6bdbbcb1",
    "dilithium5": "984ea5f06b13778292f60ecc07301af76e375f1bb9f4a39d676513439e1e83a2",
    "ml-kem-512": "c70041a761e01cd6426fa60e9fd6a4412c2be817386c8d0f3334898082512782",
    "ml-kem-768": "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3",
    "ml-kem-1024": "f580d851e5fb27e6876e5e203fa18be4cdbfd49e05d48fec3d3992c8f43a13e6",
    "ml-dsa-44": "9a196e7fb32fbc93757dc2d8dc1924460eab66303c0c08aeb8b798fb8d8f8cf3",
    "ml-dsa-65": "7cb96242eac9907a55b5c84c202f0ebd552419c50b2e986dc2e28f07ecebf072",
    "ml-dsa-87": "4537905d2aabcf302fab2f242baed293459ecda7c230e6a67063b02c7e2840ed",
    "newhope-512": "5b0389f8d9c30055ad0fb83da540ca36969dde041bebe6f1018c37768c5e1479",
    "newhope-1024": "8500b88222b3a62e57a6ecaac57f79258f08af49211e0c3f2ca7eab8089c0ce0",
    "frodokem-640-shake": "df2b77b8e108c61d16c78a99e79f3351ab15840a690f25c1f87a8e89295e9219",
    "frodokem-976-shake": "0d3d3a3ad11b69a93e72f1233b310884e97be8d16c9981bf1eb1321880cd0658",
    "frodokem-1344-shake": "6e54e319cc590c3f136af81990a04cd0009ef78dec92825d2eb834adfec661dc",
    "falcon-512": "da27fe8a462de7307ddf1f9b00072a457d9c5b14e838c148fbe2662094b9a2ca",
    "falcon-1024": "e699d88eb214fef30597385f40814baeb84ac505d5f05f5c257b0726fc4530b8",
}

_Record = dict[str, bytes | int]


class CtrDrbg:
    """NIST's AES-256 CTR_DRBG without a derivation function, as its known-answer generators use it."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, *lengths: int) -> bytes:
        """Several draws, joined. The generator rekeys after each, so the split matters."""
        output = b""
        for length in lengths:
            output += self._keystream(length)
            self._update(bytes(48))
        return output

    def _keystream(self, length: int) -> bytes:
        first = (self._counter + 1) % 2**128
        self._counter += (length + 15) // 16
        return Cipher(algorithms.AES(self._key), modes.CTR(first.to_bytes(16))).encryptor().update(bytes(length))

    def _update(self, data: bytes) -> None:
        mixed = bytes(a ^ b for a, b in zip(self._keystream(48), data, strict=True))
        self._key, self._counter = mixed[:32], int.from_bytes(mixed[32:])


def digest(scheme: str, perform: Performer) -> str:
    """The digest of the record that `perform` makes. It must also decapsulate or verify its own result."""
    generator = CtrDrbg(bytes(range(48)))
    seed = generator.draw(48)
    if is_kem(scheme):
        record = _kem_record(scheme, perform, CtrDrbg(seed))
    else:
        record = _signature_record(scheme, perform, CtrDrbg(seed), message=generator.draw(33))
    lines = [
        f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
        for name, value in {"count": 0, "seed": seed, **record}.items()
    ]
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _kem_record(scheme: str, perform: Performer, random: CtrDrbg) -> _Record:
    pk, sk = _take(perform(scheme, "keygen", {"seed": random.draw(*draws(scheme, "keygen"))}), "pk", "sk")
    ct, ss = _take(perform(scheme, "encaps", {"pk": pk, "seed": random.draw(*draws(scheme, "encaps"))}), "ct", "ss")
    if perform(scheme, "decaps", {"sk": sk, "ct": ct}) != {"ss": ss}:
        raise AssertionError(f"{scheme}: decapsulation does not give the encapsulated secret")
    return {"pk": pk, "sk": sk, "ct": ct, "ss": ss}


def _signature_record(scheme: str, perform: Performer, random: CtrDrbg, message: bytes) -> _Record:
    pk, sk = _take(perform(scheme, "keygen", {"seed": random.draw(*draws(scheme, "keygen"))}), "pk", "sk")
    hedge = {"seed": random.draw(*draws(scheme, "sign"))} if draws(scheme, "sign") else {}
    (signature,) = _take(perform(scheme, "sign", {"sk": sk, "message": message, **hedge}), "signature")
    if perform(scheme, "verify", {"pk": pk, "message": message, "signature": signature}) != {"valid": True}:
        raise AssertionError(f"{scheme}: its own signature does not verify")
    signed = _falcon_signed(signature, message) if ALL_SCHEMES[scheme].family == "falcon" else signature + message
    return {"mlen": len(message), "msg": message, "pk": pk, "sk": sk, "smlen": len(signed), "sm": signed}


def _falcon_signed(signature: bytes, message: bytes) -> bytes:
    """Its known answers put the message between the nonce and the rest, which gets a length and another header."""
    nonce, rest = signature[1:41], bytes([signature[0] - 0x10]) + signature[41:]
    return len(rest).to_bytes(2) + nonce + message + rest


def _take(results: Results, *names: str) -> list[bytes]:
    if results.keys() != set(names):
        raise AssertionError(f"expected {' and '.join(names)}, got {results}")
    return [bytes(results[name]) for name in names]
