"""What a name can stand for, and the scopes that hold names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeGuard

from .._errors import AssemblyError, Location
from .._rings import Ring
from ..isa._description import Modulus
from ..isa._tables import ENUMS
from .buffers import Bytes, Layout
from .spelling import suggestion
from .syntax import Declaration, Statement


@dataclass(frozen=True)
class Polynomial:
    """`serial` counts the elements of all declarations, so it tells apart the expansions of a macro too."""

    noun: ClassVar = "a polynomial"
    name: str
    serial: int


@dataclass(frozen=True)
class PolynomialArray:
    name: str
    first_serial: int
    dimensions: tuple[int, ...]
    is_long: bool = False  # whether its last dimension counts the slots of one polynomial

    @property
    def is_one_polynomial(self) -> bool:
        return self.is_long and len(self.dimensions) == 1

    @property
    def noun(self) -> str:
        return Polynomial.noun if self.is_one_polynomial else "an array of polynomials"


@dataclass(frozen=True)
class Combination:
    noun: ClassVar = "a sum or difference of polynomials"
    left: Polynomial | PolynomialArray
    right: Polynomial | PolynomialArray
    subtract: bool


@dataclass(frozen=True)
class Flag:
    noun: ClassVar = "a flag"
    name: str
    number: int


@dataclass(frozen=True)
class Scalar:
    """A scalar, or the sum of one and a constant."""

    name: str
    number: int
    offset: int = 0
    is_sum: bool = False

    @property
    def noun(self) -> str:
        return "a scalar plus a constant" if self.is_sum else "a scalar"

    def __str__(self) -> str:
        return f"{self.name} {'-' if self.offset < 0 else '+'} {abs(self.offset)}" if self.offset else self.name


@dataclass(frozen=True)
class BuiltIn:
    """`label` is its name where it was a macro's argument, in case the macro takes it for a label."""

    label: LabelReference | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class CurrentRing(BuiltIn):
    noun: ClassVar = "`ring`"


@dataclass(frozen=True)
class HashFunction(BuiltIn):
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


@dataclass(eq=False)
class Namespace:
    """A program, or a file that is included `as` a name. `modulus` is the last that it set while it was read."""

    noun: ClassVar = "a namespace"
    name: str
    parameters: Mapping[str, int]
    defaults: list[str] = field(default_factory=list)
    modulus: Modulus | Ring | None = None
    scope: Scope = field(init=False)

    def __post_init__(self) -> None:
        self.scope = Scope(Scope.of_built_ins(), self)


Value = (
    int
    | str
    | bytes
    | Bytes
    | Polynomial
    | PolynomialArray
    | Combination
    | Flag
    | Scalar
    | CurrentRing
    | HashFunction
    | Sponge
    | Timing
    | Label
    | LabelReference
    | Layout
    | Namespace
)


_NOUNS = {int: "an integer", bool: "an integer", str: "a string", bytes: "literal bytes"}


def is_polynomial(value: Value) -> TypeGuard[Polynomial | PolynomialArray]:
    return isinstance(value, Polynomial) or (isinstance(value, PolynomialArray) and value.is_one_polynomial)


def literal_bytes(value: Value) -> bytes | None:
    """A string stands for its UTF-8."""
    return value.encode() if isinstance(value, str) else value if isinstance(value, bytes) else None


def mismatch(value: Value, wanted: str, location: Location) -> AssemblyError:
    """The error for a value of the wrong kind."""
    if isinstance(value, LabelReference) and value.scope.find(value.name) is None:
        return value.scope.unknown(value.name, value.location)
    found = _NOUNS[type(value)] if isinstance(value, int | str | bytes) else value.noun
    return AssemblyError(location, f"expected {wanted}, found {found}")


class Given(NamedTuple):
    """A value where it was written. Each method takes it for one kind, or refuses it."""

    value: Value
    location: Location

    def integer(self, least: int | None = None, most: int | None = None) -> int:
        if not isinstance(self.value, int):
            raise mismatch(self.value, "an integer", self.location)
        if least is not None and most is not None and not least <= self.value <= most:
            raise AssemblyError(self.location, f"this must be {least} to {most}, not {self.value}")
        return self.value

    def string(self) -> str:
        if not isinstance(self.value, str):
            raise mismatch(self.value, "a string in double quotes", self.location)
        return self.value

    def literal(self, wanted: str = "literal bytes") -> bytes:
        if (data := literal_bytes(self.value)) is None:
            raise mismatch(self.value, wanted, self.location)
        return data

    def buffer(self) -> Bytes:
        if not isinstance(self.value, Bytes):
            raise mismatch(self.value, Bytes.noun, self.location)
        return self.value


@dataclass(frozen=True)
class Macro:
    definition: Statement
    scope: Scope


class Scope:
    """The names of a program, or of one expansion of a macro's or loop's body. Macros have names of their own."""

    def __init__(self, parent: Scope | None, namespace: Namespace | None = None) -> None:
        self._parent = parent
        self._namespace = namespace
        self._values: dict[str, Value] = {}
        self._declared_at: dict[str, Location] = {}
        self.macros: dict[str, Macro] = {}
        self.declaring_files: dict[Path, Location] = {}  # where each file that declared names here was included

    @classmethod
    def of_built_ins(cls) -> Scope:
        built_in = cls(None)
        built_in._values = {name: HashFunction(code) for code, name in enumerate(ENUMS["HashFunction"])}
        built_in._values["sponge"] = Sponge()
        built_in._values["ring"] = CurrentRing()
        built_in._values["timing"] = Timing()
        return built_in

    @property
    def namespace(self) -> Namespace:
        return next(scope._namespace for scope in self.chain() if scope._namespace)

    @property
    def own_names(self) -> Mapping[str, Value]:
        return self._values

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
