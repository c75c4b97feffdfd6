"""Which calls the C library has for a scheme."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sabrium import Scheme
from sabrium._schemes.catalogue import schemes_of
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import VAULT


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
    performer: str = "sabrium_perform_(core, &{program}, &(operands){{{operands}}})"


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
_NEW_SEALED = Argument("uint8_t *sealed", ".out.sk = sealed")
_SEALED = Argument("const uint8_t *sealed", ".sk = sealed")


def _seeded(call: Call, has_seed: bool = True) -> Iterator[Call]:
    """A call with a seed draws it, and has a twin that is given it."""
    if has_seed:
        yield replace(call, arguments=(*call.arguments, Argument("", ".draws_seed = true")))
        yield replace(call, name=f"{call.name}_derand", arguments=(*call.arguments, _input("seed")))
    else:
        yield call


def _message_forms(scheme: Scheme) -> list[tuple[str, str, Argument]]:
    """The suffixes of the call and of the operation, and how the message is given."""
    forms = [("", "", _MESSAGE), ("_stream", "", _STREAM)]
    if "context string" in scheme._traits.interfaces:
        forms.insert(1, ("_ctx", "", _WITH_CONTEXT))
    if "external mu" in scheme._traits.interfaces:
        forms.append(("_extmu", "-mu", _input("mu")))
    return forms


def _signature_calls(scheme: Scheme) -> Iterator[Call]:
    for suffix, variant, message in _message_forms(scheme):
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


def sealed_calls_of(scheme: Scheme) -> Iterator[Call]:
    makes = "sabrium_make_sealed_(core, &FORM, &{program}, &(operands){{{operands}}})"
    uses = "sabrium_use_sealed_(core, &FORM, &{program}, &(operands){{{operands}}})"
    yield Call("sealed_keypair", "sealed-keygen", (_output("pk"), _NEW_SEALED), makes)
    yield Call("sealed_import", "sealed-import", (_output("pk"), _NEW_SEALED, _input("seed")), makes)
    yield Call("sealed_open", "sealed-open", (_output("pk"), _SEALED), uses)
    if scheme.kind == "kem":
        yield Call("sealed_dec", "sealed-decaps", (_output("ss"), _input("ct"), _SEALED), uses)
    else:
        for suffix, variant, message in _message_forms(scheme):
            yield Call(f"sealed_signature{suffix}", f"sealed-sign{variant}", (_NEW_SIGNATURE, message, _SEALED), uses)
    yield Call("sealed_close", "sealed-open", (_SEALED,), "sabrium_close_sealed_(core, &FORM, sealed)")


def with_vault(target: Target) -> Target | None:
    """The build whose sealed keys this one's library serves: itself, or the same core inside a vault."""
    wanted = target.lanes, target.keccak_rounds, target.features | {VAULT}
    alike = (each for each in Target.all().values() if (each.lanes, each.keccak_rounds, each.features) == wanted)
    return target if VAULT in target.features else next(alike, None)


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
