"""Follows each value's modulus, and its domain (NTT or normal), from its writes to its reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from .._program import Instruction

_NAMES = {"ntt": "NTT", "normal": "normal"}

# For each value, what it can be, with an instruction that makes it so. Bytes say nothing of their domain, so a value
# that is unpacked has no entry, and fits either.
_Origins = defaultdict[int, dict[str, Instruction]]


def check_moduli(instructions: Sequence[Instruction]) -> None:
    writers: defaultdict[int, dict[tuple[int, bool], Instruction]] = defaultdict(dict)
    for instruction in instructions:
        if instruction.result is not None and not instruction.operation.fits_any_modulus:
            writers[instruction.result].setdefault(
                (instruction.q, instruction.operation.fits_larger_modulus), instruction
            )
    for instruction in instructions:
        for field, value in instruction.sources.items():
            for (q, fits_larger), writer in writers[value].items():
                if q > instruction.q if fits_larger else q != instruction.q:
                    name, location = instruction.source_mentions[field]
                    cause = f"'{name}' is modulo {q} ({_from(writer)}), but the modulus here is {instruction.q}"
                    raise instruction.error(cause, location)


def check_domains(instructions: Sequence[Instruction]) -> None:
    checked = [instruction for instruction in instructions if instruction.checks_domains]
    origins = _domains(checked)
    for instruction in checked:
        needs, because = instruction.operation.domain[0], f"{instruction.mnemonic} needs"
        for field, value in instruction.sources.items():
            name, location = instruction.source_mentions[field]
            for domain, origin in origins[value].items():
                if needs not in ("any", domain):
                    found = f"'{name}' is in the {_NAMES[domain]} domain ({_from(origin)})"
                    raise instruction.error(f"{found}, but {because} the {_NAMES[needs]} domain", location)
            if needs == "any" and len(origins[value]) == 1:
                needs, because = next(iter(origins[value])), f"'{name}' is in"


def _domains(instructions: Sequence[Instruction]) -> _Origins:
    origins: _Origins = defaultdict(dict)
    heirs: defaultdict[int, list[int]] = defaultdict(list)
    pending = []
    for instruction in instructions:
        if instruction.result is None:
            continue
        if (gives := instruction.operation.domain[1]) == "same":
            for value in instruction.sources.values():
                heirs[value].append(instruction.result)
        else:
            pending.append((instruction.result, gives, instruction))
    for value, domain, origin in pending:
        if domain not in origins[value]:
            origins[value][domain] = origin
            pending += [(heir, domain, origin) for heir in heirs[value]]
    return origins


def _from(instruction: Instruction) -> str:
    return f"from the {instruction.mnemonic} at {instruction.source.location}"
