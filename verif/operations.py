"""One shape for an operation, whoever performs it: named inputs in, named results out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import sabrium
from sabrium._schemes.catalogue import ALL_SCHEMES

Inputs = Mapping[str, bytes]
Results = Mapping[str, bytes | bool]
Performer = Callable[[str, str, Inputs], Results]  # (scheme, operation, inputs)

REFUSED: Results = {"error": True}

_SPLIT_DRAWS = {
    ("saber", "keygen"): (32, 32, 32),
    ("newhope", "keygen"): (32, 32),
    ("falcon", "keygen"): (48,),
    ("falcon", "sign"): (40, 48),
}


@dataclass(frozen=True)
class Case:
    scheme: str
    operation: str
    name: str
    inputs: Inputs
    expected: Results

    def __str__(self) -> str:
        return f"{self.scheme}-{self.operation}-{self.name}"

    def mismatches(self, perform: Performer) -> list[str]:
        """Run the case, and describe each result that is wrong."""
        actual = perform(self.scheme, self.operation, self.inputs)
        if actual.keys() != self.expected.keys():
            return [f"got {_summary(actual)}, expected {_summary(self.expected)}"]
        wrong = [name for name in self.expected if actual[name] != self.expected[name]]
        return [f"{name}: {difference(actual[name], self.expected[name])}" for name in wrong]


def is_kem(scheme: str) -> bool:
    return ALL_SCHEMES[scheme].kind == "kem"


def operations_of(scheme: str) -> tuple[str, ...]:
    return ALL_SCHEMES[scheme].operations


OPERATIONS = tuple((scheme, operation) for scheme in sabrium.SCHEMES for operation in operations_of(scheme))


def draws(scheme: str, operation: str) -> tuple[int, ...]:
    """The lengths of the oracle's draws of random bytes. A seed is all of them, joined."""
    sizes = ALL_SCHEMES[scheme]
    whole = {"keygen": sizes.keygen_seed_size, "encaps": sizes.encaps_seed_size, "sign": sizes.sign_seed_size}
    return _SPLIT_DRAWS.get((sizes.family, operation), (whole[operation],) if whole[operation] else ())


def scheme_on(core: sabrium.Core, scheme: str) -> sabrium.Kem | sabrium.Signer:
    return core.kem(scheme) if is_kem(scheme) else core.signer(scheme)


def on_core(core: sabrium.Core) -> Performer:
    """Operations through the public interface."""

    def perform(scheme: str, operation: str, inputs: Inputs) -> Results:
        try:
            return _through_interface(core, scheme, operation, inputs)
        except sabrium.InvalidInput:
            return REFUSED

    return perform


def difference(actual: bytes | bool, expected: bytes | bool) -> str:
    """Where two unequal results differ."""
    if isinstance(actual, bool) or isinstance(expected, bool):
        return f"got {actual!r}, expected {expected!r}"
    if len(actual) != len(expected):
        return f"got {len(actual)} bytes, expected {len(expected)}"
    wrong = [i for i in range(len(actual)) if actual[i] != expected[i]]
    shown = slice(wrong[0], wrong[0] + 16)
    return (
        f"{len(wrong)} of {len(actual)} bytes differ, from byte {wrong[0]} to byte {wrong[-1]}: "
        f"got {actual[shown].hex()}, expected {expected[shown].hex()}"
    )


def _summary(results: Results) -> str:
    return "a refusal" if results == REFUSED else " and ".join(results)


def _through_interface(core: sabrium.Core, scheme: str, operation: str, inputs: Inputs) -> Results:
    context = inputs.get("context", b"")
    match operation:
        case "keygen":
            pk, sk = scheme_on(core, scheme).keygen(seed=inputs["seed"])
            return {"pk": pk, "sk": sk}
        case "encaps":
            ct, ss = core.kem(scheme).encaps(inputs["pk"], seed=inputs["seed"])
            return {"ct": ct, "ss": ss}
        case "decaps":
            return {"ss": core.kem(scheme).decaps(inputs["sk"], inputs["ct"])}
        case "sign":
            return {"signature": core.signer(scheme).sign(inputs["sk"], inputs["message"], context, inputs.get("seed"))}
        case "verify":
            return {"valid": core.signer(scheme).verify(inputs["pk"], inputs["message"], inputs["signature"], context)}
    raise ValueError(f"there is no operation '{operation}'")
