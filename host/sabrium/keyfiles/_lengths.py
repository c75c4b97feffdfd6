"""The lengths of a scheme's raw parts, and what data of another length may be."""

from collections.abc import Mapping, Sequence
from typing import Literal

from sabrium._schemes.catalogue import ALL_SCHEMES, SCHEMES, Scheme

from . import _openings
from ._der import has_seed_form

Part = Literal["public key", "secret key", "seed", "ciphertext", "signature"]

PURPOSES = {"kem": "key exchange", "signature": "signatures"}
KEY_PARTS: tuple[Part, ...] = ("public key", "secret key", "seed")
_LONGEST_COMMON = 128  # seeds, secrets and digests are this short too, so the length suggests nothing


def purpose_of(candidates: Sequence[Scheme]) -> str:
    """They are one scheme, or all of one kind."""
    return candidates[0].name if len(candidates) == 1 else PURPOSES[candidates[0].kind]


def sizes(scheme: Scheme) -> dict[Part, int]:
    parts: dict[Part, int] = {
        "public key": scheme.public_key_size,
        "secret key": scheme.secret_key_size,
        "seed": scheme.keygen_seed_size if has_seed_form(scheme) else 0,
        "ciphertext": scheme.ciphertext_size,
        "signature": scheme.signature_size,
    }
    return {part: size for part, size in parts.items() if size}


def either_of(owners: Mapping[Part, Sequence[str]]) -> str:
    return " or ".join(f"a {part} of {' or '.join(names)}" for part, names in owners.items())


def wrong_length(data: bytes, part: Part, schemes: Sequence[Scheme]) -> str:
    """Says how long the part should be, and what the data may be instead."""
    usual = [scheme for scheme in schemes if scheme.name in SCHEMES]
    wanted = ", ".join(f"{sizes(scheme)[part]:,} for {scheme.name}" for scheme in usual or schemes)
    return _mismatch(data, [sizes(scheme)[part] for scheme in schemes], f"but the {part} must have {wanted}")


def no_key_length(data: bytes, schemes: Sequence[Scheme]) -> str:
    """As `wrong_length`, where any key would do."""
    keys = [(part, size) for scheme in schemes for part, size in sizes(scheme).items() if part in KEY_PARTS]
    wanted = "which fits no scheme's keys"
    if len(schemes) == 1:
        wanted = f"but {schemes[0].name} has " + " and ".join(f"a {part} of {size:,}" for part, size in keys)
    return _mismatch(data, [size for _, size in keys], wanted)


def _mismatch(data: bytes, right_sizes: Sequence[int], wanted: str) -> str:
    if not data:
        return "it is empty"
    if container := _openings.container(data):
        return f"it is {container[0]}"
    found = f"it has {len(data):,} bytes"
    likenesses: dict[Part, list[str]] = {}
    for scheme in ALL_SCHEMES.values():
        for other, size in sizes(scheme).items():
            if size == len(data) > _LONGEST_COMMON:
                likenesses.setdefault(other, []).append(scheme.name)
    if likenesses:
        found += f", like {either_of(likenesses)}"
    elif any(data[size:] in (b"\n", b"\r\n") for size in right_sizes):
        found += " with a line end that raw bytes must not have"
    return f"{found}, {wanted}"
