"""Which calls the C library has for a scheme."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sabrium import Scheme
from sabrium._schemes.catalogue import schemes_of
from sabrium_compiler import Target


@dataclass(frozen=True)
class Argument:
    """Parameters of a call, and the members of call.h's `operands` that they give."""

    parameters: str
    operands: str


@dataclass(frozen=True)
class Call:
    name: str
    operation: str  # of sabrium._schemes.programs
    arguments: tuple[Argument, ...]


def _input(name: str) -> Argument:
    return Argument(f"const uint8_t *{name}", f".{name} = {name}")


def _output(name: str) -> Argument:
    return Argument(f"uint8_t *{name}", f".out.{name} = {name}")


_NEW_SIGNATURE = Argument("uint8_t *sig, size_t *siglen", ".out.signature = sig, .out.signature_length = siglen")
_SIGNATURE = Argument("const uint8_t *sig, size_t siglen", ".signature = sig, .signature_length = siglen")
_MESSAGE = Argument("const uint8_t *m, size_t mlen", ".message = &(sabrium_message){.data = m, .length = mlen}")
_WITH_CONTEXT = Argument(
    f"{_MESSAGE.parameters}, const uint8_t *ctx, size_t ctxlen",
    ".message = &(sabrium_message){.data = m, .length = mlen, .context = ctx, .context_length = ctxlen}",
)
_STREAM = Argument("const sabrium_message *message", ".message = message")


def _seeded(call: Call, has_seed: bool = True) -> Iterator[Call]:
    """A call with a seed draws it, and has a twin that is given it."""
    if has_seed:
        yield replace(call, arguments=(*call.arguments, Argument("", ".draws_seed = true")))
        yield replace(call, name=f"{call.name}_derand", arguments=(*call.arguments, _input("seed")))
    else:
        yield call


def _signature_calls(scheme: Scheme) -> Iterator[Call]:
    forms = [("", "", _MESSAGE), ("_stream", "", _STREAM)]
    if "context string" in scheme._traits.interfaces:
        forms.insert(1, ("_ctx", "", _WITH_CONTEXT))
    if "external mu" in scheme._traits.interfaces:
        forms.append(("_extmu", "-mu", _input("mu")))
    for suffix, variant, message in forms:
        signing = Call(f"signature{suffix}", f"sign{variant}", (_NEW_SIGNATURE, message, _input("sk")))
        yield from _seeded(signing, scheme.sign_seed_size > 0)
        yield Call(f"verify{suffix}", f"verify{variant}", (_SIGNATURE, message, _input("pk")))


def schemes_for(target: Target) -> list[Scheme]:
    """Those that it runs, less those that need more of the host than one run on the caller's bytes."""
    runnable = schemes_of(target).values()
    return [each for each in runnable if not each._traits.randomises_first and not each._traits.signature_varies]


def calls_of(scheme: Scheme) -> Iterator[Call]:
    yield from _seeded(Call("keypair", "keygen", (_output("pk"), _output("sk"))))
    if scheme._public_key_offset is None:
        deriving = Call("pk_from_sk", "pubkey", (_output("pk"), _input("sk")))
        yield from _seeded(deriving, scheme._traits.checks_key_by_trial)
    if scheme.kind == "kem":
        yield from _seeded(Call("enc", "encaps", (_output("ct"), _output("ss"), _input("pk"))))
        yield Call("dec", "decaps", (_output("ss"), _input("ct"), _input("sk")))
    else:
        yield from _signature_calls(scheme)


def sizes_of(scheme: Scheme) -> dict[str, int]:
    sizes = {
        "PUBLIC_KEY": scheme.public_key_size,
        "SECRET_KEY": scheme.secret_key_size,
        "CIPHERTEXT": scheme.ciphertext_size,
        "SHARED_SECRET": scheme.shared_secret_size,
        "SIGNATURE": scheme.signature_size,
        "KEYPAIR_SEED": scheme.keygen_seed_size,
        "ENC_SEED": scheme.encaps_seed_size,
        "SIGNATURE_SEED": scheme.sign_seed_size,
    }
    return {name: size for name, size in sizes.items() if size}
