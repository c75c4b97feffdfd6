"""The oracle: PQClean's `clean` implementations, with their randomness taken from a seed.

Its SPHINCS+ is not FIPS 205, so SLH-DSA's results are pycryptodome's.
"""

import io
from dataclasses import replace
from typing import Any

from sabrium._schemes.catalogue import ALL_SCHEMES

from ._pqclean_build import Crate, OracleError, load
from .operations import Inputs, Results

__all__ = ["SCHEMES", "OracleError", "outputs", "perform"]

# Only programs/examples has these, so `perform` knows them and SCHEMES does not list them.
_EXAMPLES = ("kyber768",)

# This crate carries the whole of PQClean at its tag `round3`. The crate named after Dilithium holds a later draft.
_ROUND_3 = Crate(
    "pqcrypto-saber",
    "0.1.11",
    dict.fromkeys(("lightsaber", "saber", "firesaber", *_EXAMPLES), "crypto_kem")
    | dict.fromkeys(("dilithium2", "dilithium3", "dilithium5"), "crypto_sign"),
)
_STANDARDS = Crate(
    "pqcrypto-mldsa",
    "0.1.2",
    dict.fromkeys(("ml-kem-512", "ml-kem-768", "ml-kem-1024"), "crypto_kem")
    | dict.fromkeys(("ml-dsa-44", "ml-dsa-65", "ml-dsa-87"), "crypto_sign"),
    has_contexts=True,
)
# Each of these is a library of its own, which is built only when one of its schemes is used.
_FURTHER = (
    Crate(
        "pqcrypto-newhope",
        "0.1.2",
        {f"newhope-{n}": "crypto_kem" for n in (512, 1024)},
        suffix="cca",
        keeps_hyphens=False,
    ),
    replace(_ROUND_3, schemes={f"frodokem-{n}-shake": "crypto_kem" for n in (640, 976, 1344)}, keeps_hyphens=False),
    replace(_STANDARDS, schemes={f"falcon-{n}": "crypto_sign" for n in (512, 1024)}, has_contexts=False),
)
_CRATES = {scheme: crate for crate in (_ROUND_3, _STANDARDS, *_FURTHER) for scheme in crate.schemes}
_LONGEST_CONTEXT = 255

SCHEMES = tuple(scheme for crate in (_ROUND_3, _STANDARDS) for scheme in crate.schemes if scheme not in _EXAMPLES)


def perform(scheme: str, operation: str, inputs: Inputs) -> Results:
    """PQClean's result. The input `seed` must be exactly the bytes that it draws, joined."""
    if scheme in ALL_SCHEMES and ALL_SCHEMES[scheme].family == "slh-dsa":
        from . import fips205  # only its users pay for loading pycryptodome

        return fips205.perform(ALL_SCHEMES[scheme], operation, inputs)
    library = _Library(scheme, inputs)
    results: Results = getattr(library, operation)()
    library.check_draws()
    return results


def outputs(scheme: str, operation: str, **inputs: bytes) -> dict[str, bytes]:
    """The same, for an operation whose results are bytes."""
    return {name: bytes(value) for name, value in perform(scheme, operation, inputs).items()}


class _Library:
    """One call into one scheme. PQClean trusts the lengths that it is given, so they are checked here."""

    def __init__(self, scheme: str, inputs: Inputs) -> None:
        module = load(_CRATES[scheme])
        self._ffi, self._lib = module.ffi, module.lib
        self._scheme, self._prefix, self._inputs = scheme, _CRATES[scheme].prefix(scheme), inputs
        self._seed, self._drawn = io.BytesIO(inputs.get("seed", b"")), 0
        self._ffi.def_extern(name="PQCLEAN_randombytes")(self._draw)

    def keygen(self) -> Results:
        pk, sk = self._output("PUBLICKEYBYTES"), self._output("SECRETKEYBYTES")
        self._call("keypair", pk, sk)
        return {"pk": bytes(pk), "sk": bytes(sk)}

    def encaps(self) -> Results:
        ct, ss = self._output("CIPHERTEXTBYTES"), self._output("BYTES")
        self._call("enc", ct, ss, self._input("pk", "PUBLICKEYBYTES"))
        return {"ct": bytes(ct), "ss": bytes(ss)}

    def decaps(self) -> Results:
        ss = self._output("BYTES")
        self._call("dec", ss, self._input("ct", "CIPHERTEXTBYTES"), self._input("sk", "SECRETKEYBYTES"))
        return {"ss": bytes(ss)}

    def sign(self) -> Results:
        signature, length = self._output("BYTES"), self._ffi.new("size_t *")
        self._call_on_message("signature", signature, length, key=self._input("sk", "SECRETKEYBYTES"))
        return {"signature": bytes(signature)[: length[0]]}

    def verify(self) -> Results:
        signature, pk = self._inputs["signature"], self._input("pk", "PUBLICKEYBYTES")
        return {"valid": self._call_on_message("verify", signature, len(signature), key=pk) == 0}

    def check_draws(self) -> None:
        given = len(self._seed.getvalue())
        if self._drawn != given:
            raise OracleError(f"{self._scheme} drew {self._drawn} random bytes, but the seed has {given}")

    def _draw(self, target: Any, length: int) -> int:
        self._drawn += length
        self._ffi.memmove(target, self._seed.read(length).ljust(length, b"\0"), length)
        return 0

    def _call(self, function: str, *arguments: Any) -> int:
        family = _CRATES[self._scheme].schemes[self._scheme]
        return int(getattr(self._lib, f"{self._prefix}{family}_{function}")(*arguments))

    def _call_on_message(self, function: str, *signature: Any, key: bytes) -> int:
        message, context = self._inputs["message"], self._inputs.get("context", b"")
        longest = _LONGEST_CONTEXT if _CRATES[self._scheme].has_contexts else 0
        if len(context) > longest:
            raise OracleError(f"{self._scheme}'s context has at most {longest} bytes, not {len(context)}")
        if longest:
            return self._call(f"{function}_ctx", *signature, message, len(message), context, len(context), key)
        return self._call(function, *signature, message, len(message), key)

    def _size(self, size: str) -> int:
        return int(getattr(self._lib, f"{self._prefix}CRYPTO_{size}"))

    def _output(self, size: str) -> Any:
        return self._ffi.new("uint8_t[]", self._size(size))

    def _input(self, name: str, size: str) -> bytes:
        if len(self._inputs[name]) != self._size(size):
            raise OracleError(f"{self._scheme}'s {name} has {self._size(size)} bytes, not {len(self._inputs[name])}")
        return self._inputs[name]
