"""What is known of an instruction. The head of instruction_set.toml explains each key."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

WORD_BITS = 96
OPERATION_BITS = 5
FORMAT_BITS = 3
RING = "ring"  # among the names of moduli, the one that a program sets
RING_BITS = 24


class Engine(Enum):
    CONTROL = "control"
    STREAM = "stream"
    ARITHMETIC = "arithmetic"


class Access(Enum):
    READS = "reads"
    WRITES = "writes"
    SETS = "sets"
    UPDATES = "updates"


class Control(Enum):
    """Where a run goes after an instruction."""

    CONTINUES = "continues"
    HALTS = "halts"
    JUMPS = "jumps"
    CALLS = "calls"
    RETURNS = "returns"
    REFUSES = "refuses"
    BRANCHES = "branches"
    LOOPS = "loops"

    @property
    def decides(self) -> bool:
        """Whether an operand chooses between this and the next instruction."""
        return self in (Control.REFUSES, Control.BRANCHES, Control.LOOPS)


class Cost(Enum):
    """Instructions whose cycles follow one formula."""

    CONTROL = "control"
    BYTES = "bytes"  # a word at a time
    BYTE_PAIRS = "byte pairs"  # reads a word of each operand
    HINT_ENCODING = "hint encoding"
    HINT_DECODING = "hint decoding"
    PASS = "pass"  # once over the coefficients, in the stream engine
    UNIFORM = "uniform"
    ETA = "eta"
    BALL = "ball"
    TRANSFORM = "transform"  # its later passes read its own result
    PRODUCT = "product"  # of pairs of coefficients, under ML-KEM's modulus
    POINTWISE = "pointwise"
    CONVOLUTION = "convolution"
    INTERPOLATION = "interpolation"
    SCALAR = "scalar"
    SCALAR_PRODUCT = "scalar product"
    INDEX = "index"
    ITEMS = "items"  # a field at a time
    SIFTED_ITEMS = "sifted items"  # a candidate at a time
    TABLE_ITEMS = "table items"  # a scan of the table for each field
    CODED_ITEMS = "coded items"


@dataclass(frozen=True)
class Machine:
    q: int
    coefficients: int
    slots: int
    banks: int
    bytes: int
    indexed_bytes: int  # with the feature `indexing`
    twiddle_tables: int
    program_length: int
    flags: int
    scalars: int
    call_depth: int
    device_secret_bytes: int  # with the feature `vault`, as is the next
    key_slot_bytes: int


@dataclass(frozen=True)
class SmallMachine:
    """The part of `base` that a core with this feature has."""

    feature: str
    slots: int
    bytes: int
    formats: Sequence[str]
    most: Mapping[str, int]  # by field

    def has(self, operation: Operation) -> bool:
        return operation.small or operation.format.name in self.formats or operation.feature.name == self.feature

    def limits(self, format: Format) -> dict[Field, int]:
        return {field: self.most[field.name] for field in format.fields if field.name in self.most}


@dataclass(frozen=True)
class Feature:
    name: str
    bit: int
    text: str
    version: int = 1
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Modulus:
    name: str
    code: int
    q: int
    root: int
    layers: int
    feature: Feature

    @property
    def has_pairs(self) -> bool:
        """Whether its transform stops a layer short, so that products are of polynomials of degree 1."""
        return self.layers == 7


@dataclass(frozen=True)
class Field:
    name: str
    offset: int
    bits: int
    most: int
    residue: bool
    type: str | None
    text: str
    feature: Feature | None  # needed for any value above `base_most`
    base_most: int
    side: str | None  # of an address: the index prefix that moves it


@dataclass(frozen=True)
class Operand:
    name: str
    kind: str
    fields: tuple[str, ...]
    access: Access
    keyword: str | None
    optional_group: int | None
    default: str | None
    range: tuple[int, int] | None
    even: bool
    choices: tuple[int, ...]
    widths: Mapping[int, int]  # by its value, the bits that it gives to IN or OUT

    @property
    def is_in_memory(self) -> bool:
        return self.kind in ("bytes", "words", "input")


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    code: int
    engine: Engine
    fields: tuple[Field, ...]
    operand_texts: Mapping[str, str]
    text: str

    @property
    def bits(self) -> int:
        return self.fields[-1].offset + self.fields[-1].bits

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)


@dataclass(frozen=True)
class Variant:
    """What differs under one modulus."""

    implies: Mapping[str, int]
    ranges: Mapping[str, tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Operation:
    mnemonic: str
    format: Format
    code: int
    syntax: str
    feature: Feature
    control: Control
    acts_if: str | None
    timing: tuple[str, ...]  # empty if its time is constant
    cost: Cost
    accesses: Mapping[str, Access]  # by the name of an operand or of other state
    unspecified: tuple[str, ...]
    bytewise: bool
    operands: tuple[Operand, ...]
    implies: Mapping[str, int]
    ranges: Mapping[str, tuple[int, int]]
    widths: Mapping[str, str | tuple[int, int]]
    widest: str | None
    requires: Mapping[str, str]  # conditions, by what they ask for
    under: Mapping[str, Variant]  # by the moduli that it is legal under; empty if it takes no modulus
    fits_any_modulus: bool
    fits_larger_modulus: bool
    unreduced: bool
    whole_words: bool
    prefix: bool
    small: bool
    domain: tuple[str, str]
    sponge: tuple[str, str] | None
    text: str

    @property
    def opcode(self) -> int:
        return self.format.code << OPERATION_BITS | self.code

    @property
    def varies_in_time(self) -> bool:
        """Whether its own time, and not the path after it, shows some data."""
        return bool(self.timing) and not self.control.decides

    @property
    def is_barrier(self) -> bool:
        """The flags are the stream engine's, so the controller touches one only once that engine is idle."""
        return self.format.engine is Engine.CONTROL and self.has_operand("flag")

    @property
    def sets_ring(self) -> bool:
        return "ring" in self.accesses

    @property
    def loads_scalar(self) -> bool:
        """Whether the controller waits for an engine to give it a scalar."""
        written = (operand.kind == "scalar" and operand.access is Access.WRITES for operand in self.operands)
        return self.format.engine is not Engine.CONTROL and any(written)

    @property
    def reads_message(self) -> bool:
        return "message" in self.accesses

    @property
    def restarts_sponge(self) -> bool:
        return self.sponge is not None and self.sponge[0] == "any"

    @property
    def absorbs(self) -> bool:
        return self.sponge is not None and self.sponge[0] != "squeezing"

    def has_operand(self, kind: str) -> bool:
        return any(operand.kind == kind for operand in self.operands)
