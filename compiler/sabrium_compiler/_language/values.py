"""What a name can stand for, and the scopes that hold names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from .._errors import AssemblyError, Location
from ..isa._tables import ENUMS
from .spelling import suggestion
from .syntax import Declaration, Statement


@dataclass(eq=False)
class Allocation:
    """One declared buffer. It gets its address once every input is known."""

    directive: str
    declaration: Declaration
    length: int = 0
    secret: bool = False
    address: int = 0


@dataclass(frozen=True)
class Bytes:
    noun: ClassVar = "bytes"
    name: str
    allocation: Allocation
    offset: int
    length: int
    dimensions: tuple[int, ...] = ()
    members: Mapping[str, Bytes] = field(default_factory=dict)

    @property
    def addresses(self) -> range:
        """Known once the buffers are placed."""
        start = self.allocation.address + self.offset
        return range(start, start + self.length)


@dataclass(frozen=True)
class Polynomial:
    """`serial` counts the elements of all declarations, so it tells apart the expansions of a macro too."""

    noun: ClassVar = "a polynomial"
    name: str
    serial: int


@dataclass(frozen=True)
class PolynomialArray:
    noun: ClassVar = "an array of polynomials"
    name: str
    first_serial: int
    dimensions: tuple[int, ...]


@dataclass(frozen=True)
class Combination:
    noun: ClassVar = "a sum or difference of polynomials"
    left: Polynomial
    right: Polynomial
    subtract: bool


@dataclass(frozen=True)
class Flag:
    noun: ClassVar = "a flag"
    name: str
    number: int


@dataclass(frozen=True)
class Scalar:
    noun: ClassVar = "a scalar"
    number: int


@dataclass(frozen=True)
class ScalarOffset:
    noun: ClassVar = "a scalar plus a constant"
    number: int
    offset: int


@dataclass(frozen=True)
class HashFunction:
    noun: ClassVar = "a hash function"
    code: int


@dataclass(frozen=True)
class Sponge:
    noun: ClassVar = "the sponge"


@dataclass(frozen=True)
class Timing:
    noun: ClassVar = "`timing`"


@dataclass(frozen=True)
class Label:
    noun: ClassVar = "a label"
    index: int
    declassifications_above: int


@dataclass(frozen=True)
class LabelReference:
    """A name that is looked up once its scope is complete, since a label may follow its use."""

    noun: ClassVar = "a label"
    name: str
    scope: Scope
    location: Location


Value = (
    int
    | str
    | Bytes
    | Polynomial
    | PolynomialArray
    | Combination
    | Flag
    | Scalar
    | ScalarOffset
    | HashFunction
    | Sponge
    | Timing
    | Label
    | LabelReference
)


def mismatch(value: Value, wanted: str, location: Location) -> AssemblyError:
    """The error for a value of the wrong kind."""
    if isinstance(value, LabelReference) and value.scope.find(value.name) is None:
        return value.scope.unknown(value.name, value.location)
    found = "an integer" if isinstance(value, int) else "a string" if isinstance(value, str) else value.noun
    return AssemblyError(location, f"expected {wanted}, found {found}")


@dataclass(frozen=True)
class Macro:
    definition: Statement
    scope: Scope


class Scope:
    """The names of a program, or of one expansion of a macro's or loop's body. Macros have names of their own."""

    def __init__(self, parent: Scope | None) -> None:
        self._parent = parent
        self._values: dict[str, Value] = {}
        self._declared_at: dict[str, Location] = {}
        self.macros: dict[str, Macro] = {}
        self.declaring_files: dict[Path, Location] = {}  # where each file that declared names here was included

    @classmethod
    def of_program(cls) -> Scope:
        built_in = cls(None)
        built_in._values = {name: HashFunction(code) for code, name in enumerate(ENUMS["HashFunction"])}
        built_in._values["sponge"] = Sponge()
        built_in._values["timing"] = Timing()
        return cls(built_in)

    @property
    def name_count(self) -> int:
        return len(self._values) + len(self.macros)

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope._parent

    def declare(self, declaration: Declaration, value: Value) -> None:
        name = declaration.name
        if name in self._values:
            raise AssemblyError(declaration.location, f"'{name}' is already declared at {self._declared_at[name]}")
        self._values[name] = value
        self._declared_at[name] = declaration.location

    def find(self, name: str) -> Value | None:
        for scope in self.chain():
            if name in scope._values:
                return scope._values[name]
        return None

    def lookup(self, name: str, location: Location) -> Value:
        value = self.find(name)
        if value is None:
            raise self.unknown(name, location)
        return value

    def unknown(self, name: str, location: Location) -> AssemblyError:
        known = (known for scope in self.chain() for known in scope._values)
        return AssemblyError(location, f"unknown name '{name}'{suggestion(name, known)}")
