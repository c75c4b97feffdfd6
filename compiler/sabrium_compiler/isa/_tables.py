"""The tables of instruction_set.toml."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from importlib import resources

from ._description import Format, Machine, Operation, SmallMachine
from ._reading import Reader

_TABLES = tomllib.loads(resources.files("sabrium_compiler").joinpath("instruction_set.toml").read_text("utf-8"))
_READER = Reader(_TABLES)

VERSION: int = _TABLES["version"]
MACHINE = Machine(**_TABLES["machine"])
SMALL = SmallMachine(**_TABLES["small"])
FEATURES = _READER.features
BASE = frozenset({"base"})  # what an image of version 1 needs
INDEXING, RINGS, ITEMS, VAULT = "indexing", "rings", "items", "vault"
MODULI_BY_CODE = tuple(_READER.moduli)
ENUMS: Mapping[str, list[str]] = _READER.enums  # a member's index is its code
FORMATS = tuple(_READER.formats)
OPERATIONS: Mapping[str, Operation] = _READER.operations
ROLES: Mapping[str, Operation] = {role: OPERATIONS[mnemonic] for role, mnemonic in _TABLES["roles"].items()}


def operations_of(format: Format) -> list[Operation]:
    return [operation for operation in OPERATIONS.values() if operation.format is format]


def version_of(features: Iterable[str]) -> int:
    """The least version of the instruction set that has them all."""
    return max((FEATURES[name].version for name in features), default=1)


def byte_count(features: Collection[str]) -> int:
    if SMALL.feature in features:
        return SMALL.bytes
    return MACHINE.indexed_bytes if INDEXING in features else MACHINE.bytes


def slot_count(features: Collection[str]) -> int:
    return SMALL.slots if SMALL.feature in features else MACHINE.slots


def foundation(features: Collection[str]) -> frozenset[str]:
    """Every core and every image has either `base` or the small machine's feature."""
    return frozenset({SMALL.feature}) if SMALL.feature in features else BASE


def offers(features: Collection[str], operation: Operation) -> bool:
    if operation.feature.name in BASE and SMALL.feature in features:
        return SMALL.has(operation)
    return operation.feature.name in features


def feature_bits(features: Iterable[str]) -> int:
    """As an image states them, and a core reports them."""
    return sum(1 << FEATURES[name].bit for name in features)


def features_in(bits: int) -> frozenset[str]:
    return frozenset(name for name, feature in FEATURES.items() if bits >> feature.bit & 1)
