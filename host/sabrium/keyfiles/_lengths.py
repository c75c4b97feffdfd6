"""The lengths of a scheme's raw parts, and what data of another length may be."""

from collections.abc import Sequence
from typing import Literal

from sabrium._schemes.catalogue import ALL_SCHEMES, SCHEMES, Scheme

from . import _openings
from ._der import has_seed_form

Part = Literal["public key", "secret key", "seed", "ciphertext", "signature"]

_LONGEST_COMMON = 128  # seeds, secrets and digests are this short too, so the length suggests nothing


def sizes(scheme: Scheme) -> dict[Part, int]:
    parts: dict[Part, int] = {
        "public key": scheme.public_key_size,
        "secret key": scheme.secret_key_size,
        "seed": scheme.keygen_seed_size if has_seed_form(scheme) else 0,
        "ciphertext": scheme.ciphertext_size,
        "signature": scheme.signature_size,
    }
    return {part: size for part, size in parts.items() if size}


def wrong_length(data: bytes, part: Part, schemes: Sequence[Scheme]) -> str:
    """Says how long the part should be, and what the data may be instead."""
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
        found += ", like " + " or ".join(f"a {other} of {' or '.join(names)}" for other, names in likenesses.items())
    elif any(data[sizes(scheme)[part] :] in (b"\n", b"\r\n") for scheme in schemes):
        found += " with a line end that raw bytes must not have"
    usual = [scheme for scheme in schemes if scheme.name in SCHEMES]
    wanted = ", ".join(f"{sizes(scheme)[part]:,} for {scheme.name}" for scheme in usual or schemes)
    return f"{found}, but the {part} must have {wanted}"
