"""Collects a program's instructions, under the directives that bear on those that follow."""

from __future__ import annotations

from collections.abc import Collection

from .._errors import AssemblyError, AssemblyWarning, Expansion, Location
from .._image import SourceLine
from .._program import Declassification, Instruction, Program
from ..isa._description import WORD_BITS, Control
from ..isa._tables import BASE, MACHINE, MODULI_BY_CODE, OPERATIONS
from .declassifying import Declassifier
from .expressions import Evaluator
from .lowering import Lowering
from .operands import evaluate_arguments
from .storage import Storage
from .syntax import Statement
from .values import Scope

_STAND_IN = next(operation for operation in OPERATIONS.values() if operation.control is Control.HALTS)


class Emitter:
    def __init__(self, features: Collection[str] = BASE) -> None:
        self.evaluator = Evaluator(features)
        self.storage = Storage()
        self.declassifier = Declassifier(self.evaluator, self.storage)
        self._lowerings: list[Lowering] = []
        self._warnings: list[AssemblyWarning] = []
        self._words: dict[int, int] = {}
        self._modulus = MODULI_BY_CODE[0]
        self._checks_domains = True

    @property
    def address(self) -> int:
        return len(self._lowerings)

    def set_modulus(self, statement: Statement, scope: Scope) -> None:
        (written,) = statement.expressions
        q, moduli = self.evaluator.integer(written, scope), {modulus.q: modulus for modulus in MODULI_BY_CODE}
        if q not in moduli:
            raise AssemblyError(written.location, f"the modulus must be {' or '.join(map(str, moduli))}, not {q}")
        self._modulus = moduli[q]

    def set_domains(self, statement: Statement) -> None:
        first, *others = statement.declarations
        if first.name.lower() not in ("on", "off") or first.dimensions or others:
            raise AssemblyError(first.location, ".domains takes 'on' or 'off'")
        self._checks_domains = first.name.lower() == "on"

    def instruction(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> None:
        if self.address == MACHINE.program_length:
            cause = f"program memory is exhausted: it holds {MACHINE.program_length} instructions"
            raise AssemblyError(statement.location, cause)
        operation = OPERATIONS[statement.word.lower()]
        arguments = evaluate_arguments(operation, statement, scope, self.evaluator)
        source = SourceLine(statement.location, statement.line.strip(), expansions)
        instruction = Instruction(operation, source, checks_domains=self._checks_domains)
        self._lowerings.append(Lowering(instruction, arguments, self.storage, self._modulus))

    def declassify_timing(self, declassification: Declassification) -> None:
        """Covers the variable-time instructions since the directive."""
        for lowering in self._lowerings[declassification.index :]:
            if lowering.instruction.operation.varies_in_time:
                lowering.instruction.timing_declassifications.append(declassification)

    def warn(self, warning: AssemblyWarning) -> None:
        self._warnings.append(warning)

    def word(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> None:
        if not self.storage.literal:
            raise AssemblyError(statement.location, ".word needs .literal, as the optimiser cannot see what it does")
        word = self.evaluator.integer(statement.expressions[0], scope)
        if word >> WORD_BITS:
            raise AssemblyError(statement.expressions[0].location, f"a word is 0 to 2^{WORD_BITS} - 1, not {word}")
        self._words[self.address] = word
        self.hold_place(statement, scope, expansions)

    def hold_place(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> None:
        """Takes an address for a statement whose word comes from elsewhere."""
        stand_in = Statement("instruction", statement.location, statement.line, _STAND_IN.mnemonic)
        self.instruction(stand_in, scope, expansions)

    def finish(self, file: str) -> Program:
        if not self._lowerings:
            raise AssemblyError(Location(file, 1, 1), "the program has no instructions; it needs at least a halt")
        buffers = self.storage.place_buffers()
        for lowering in self._lowerings:
            try:
                lowering.finish()
            except AssemblyError as error:
                raise lowering.instruction.error(error.cause, error.location) from None
        instructions = [lowering.instruction for lowering in self._lowerings]
        fields, declassifications = self.storage.fields(), self.declassifier.finish()
        literal, warnings = self.storage.literal, tuple(self._warnings)
        return Program(instructions, buffers, literal, self._words, fields, declassifications, warnings)
