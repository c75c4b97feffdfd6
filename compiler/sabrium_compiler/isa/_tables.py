"""The tables of instruction_set.toml."""

import tomllib
from collections.abc import Mapping
from importlib import resources

from ._description import Format, Machine, Operation
from ._reading import Reader

_TABLES = tomllib.loads(resources.files("sabrium_compiler").joinpath("instruction_set.toml").read_text("utf-8"))
_READER = Reader(_TABLES)

VERSION: int = _TABLES["version"]
MACHINE = Machine(**_TABLES["machine"])
MODULI: Mapping[str, int] = _TABLES["moduli"]
FEATURES = _READER.features
ENUMS: Mapping[str, list[str]] = _READER.enums  # a member's index is its code
FORMATS = tuple(_READER.formats)
OPERATIONS: Mapping[str, Operation] = _READER.operations


def operations_of(format: Format) -> list[Operation]:
    return [operation for operation in OPERATIONS.values() if operation.format is format]
