"""Collects the `.declassify` directives. They emit nothing, and stand between instructions."""

from __future__ import annotations

from .._errors import AssemblyError, Expansion
from .._image import SourceLine
from .._program import SPONGE, Declassification, Mention, Place, Register
from . import limits
from .buffers import Bytes
from .expressions import Evaluator
from .lines import FORMS
from .storage import Storage
from .syntax import Expression, Statement
from .values import Flag, Polynomial, PolynomialArray, Scalar, Scope, Sponge, Timing, Value, mismatch


class Declassifier:
    def __init__(self, evaluator: Evaluator, storage: Storage) -> None:
        self._evaluator = evaluator
        self._storage = storage
        self._declassifications: list[Declassification] = []
        self._bytes: list[tuple[Declassification, Bytes]] = []

    @property
    def count(self) -> int:
        return len(self._declassifications)

    def add(
        self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...], index: int
    ) -> Declassification | None:
        """Returns the declassification of timing, if the statement has one."""
        *subjects, last = statement.expressions
        if not subjects:
            cause = f"say what is declassified, and why (the form is: {FORMS['.declassify'][1]})"
            raise AssemblyError(statement.location, cause)
        if self._storage.literal:
            raise AssemblyError(statement.location, "needless declassification: a .literal program is not checked")
        if not self._evaluator.string(last, scope).strip():
            raise AssemblyError(last.location, "a declassification needs a reason")
        source, timing = SourceLine(statement.location, statement.line.strip(), expansions), None
        for subject in subjects:
            value = self._evaluator.value(subject, scope)
            for name, place in self._subjects(value, subject):
                declassification = Declassification(index, place, Mention(name, subject.location), source)
                self._declassifications.append(declassification)
            if self.count > limits.DECLASSIFICATIONS:
                cause = f"a program has at most {limits.DECLASSIFICATIONS:,} declassifications"
                raise AssemblyError(subject.location, cause)
            if isinstance(value, Bytes) and value.allocation.data is None:  # a literal is public, and may lie nowhere
                self._bytes.append((declassification, value))
            elif place is None:
                timing = timing or declassification
        return timing

    def _subjects(self, value: Value, node: Expression) -> list[tuple[str, Place | None]]:
        if isinstance(value, PolynomialArray) and value.is_one_polynomial:
            slots = range(value.first_serial, value.first_serial + value.dimensions[0])
            return [self._subject(Polynomial(value.name, serial), node) for serial in slots]
        return [self._subject(value, node)]

    def _subject(self, value: Value, node: Expression) -> tuple[str, Place | None]:
        match value:
            case Bytes(indices=[_, *_]):
                raise AssemblyError(node.location, f"'{value.name}' has an index: declassify all that it can reach")
            case Scalar(is_sum=False):
                return value.name, Register("scalar", value.number)
            case Bytes():
                return value.name, range(0)  # until it has an address
            case Polynomial():
                return value.name, self._storage.polynomial_number(value)
            case Flag():
                return value.name, Register("flag", value.number)
            case Sponge():
                return "sponge", SPONGE
            case Timing():
                return "timing", None
        raise mismatch(value, "bytes, a polynomial, a flag, a scalar, `sponge` or `timing`", node.location)

    def finish(self) -> tuple[Declassification, ...]:
        """Call it once the buffers are placed."""
        for declassification, value in self._bytes:
            declassification.place = value.addresses
        return tuple(self._declassifications)
