"""Collects a program's instructions, under the directives that bear on those that follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .._errors import AssemblyError, AssemblyWarning, Expansion, Location
from .._image import SourceLine
from .._program import Declassification, Instruction, Program
from .._rings import Ring
from .._room import program_too_long
from ..isa._description import WORD_BITS, Control, Modulus
from ..isa._tables import MACHINE, OPERATIONS, ROLES
from ..target import Target
from . import limits
from .declassifying import Declassifier
from .expressions import Evaluator
from .literal_steps import with_literals
from .lowering import Lowering
from .moduli import fixed_modulus, program_ring
from .operands import Step, evaluate_arguments, step
from .registers import Registers
from .ring_steps import steps_of, table_loads
from .storage import Storage
from .syntax import Declaration, Expression, Operand, Statement
from .values import Flag, Label, Namespace, Scalar, Scope

_STAND_IN = next(operation for operation in OPERATIONS.values() if operation.control is Control.HALTS)


class Emitter:
    def __init__(self, target: Target | None = None) -> None:
        self.storage = Storage(target)
        self.evaluator = Evaluator((target or Target.default()).features, self.storage)
        self.declassifier = Declassifier(self.evaluator, self.storage)
        self.lowerings: list[Lowering] = []
        self._warnings: list[AssemblyWarning] = []
        self._words: dict[int, int] = {}
        self._checks_domains = True
        self._registers = Registers()
        self._runs_once = True  # whether no jump or return can lead to the next instruction

    @property
    def address(self) -> int:
        return len(self.lowerings)

    def new_label(self) -> Label:
        self._runs_once = False
        return Label(self.address, self.declassifier.count)

    @contextmanager
    def expansion(self) -> Iterator[None]:
        """Takes back the flags, scalars and buffers that are declared within. A literal program keeps them."""
        if self.storage.literal:
            yield
            return
        held = self._registers.held
        self.storage.open_expansion()
        yield
        self.storage.close_expansion(self.address)
        self._registers.give_back(held, self.address)

    @contextmanager
    def inside(self, namespace: Namespace) -> Iterator[None]:
        """Works under the namespace's modulus, if it has one, and keeps its directives from what follows."""
        outer = self.evaluator.modulus, self._checks_domains
        self.evaluator.modulus = namespace.modulus or self.evaluator.modulus
        yield
        self.evaluator.modulus, self._checks_domains = outer

    def declare_register(
        self, statement: Statement, declaration: Declaration, scope: Scope, expansions: tuple[Expansion, ...]
    ) -> None:
        """Declares a flag or a scalar, and clears it if it may not be zero."""
        kind, name, at = statement.kind.removeprefix("."), declaration.name, declaration.location
        number, was_used = self._registers.take(kind, declaration, self.address)
        scope.declare(declaration, Flag(name, number) if kind == "flag" else Scalar(name, number))
        if was_used or (declaration.fresh and not self._runs_once):
            named, zero = (Operand(None, Expression(*node, at), at) for node in (("name", name), ("number", "0")))
            word, operands = ROLES[f"fresh_{kind}"].mnemonic, (named,) if kind == "flag" else (named, zero)
            self.instruction(Statement("instruction", at, statement.line, word, operands=operands), scope, expansions)

    def set_modulus(self, statement: Statement, scope: Scope) -> Modulus:
        self.evaluator.modulus = modulus = fixed_modulus(statement, scope, self.evaluator)
        return modulus

    def set_ring(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> Ring:
        """Also writes the instructions that make the core hold it, except in a literal program."""
        at, first = statement.location, self.address
        self.evaluator.modulus = ring = program_ring(statement, scope, self.evaluator, self.storage.literal)
        if not self.storage.literal:
            self.evaluator.step(at, limits.STEPS_PER_RING * ring.slots)
            self._emit([step("ring_change", at, Q=ring.q), *table_loads(ring, self.storage, at)], statement, expansions)
            for lowering in self.lowerings[first:]:
                lowering.instruction.is_implicit = True
        return ring

    @property
    def _ring(self) -> Ring | None:
        return modulus if isinstance(modulus := self.evaluator.modulus, Ring) else None

    @property
    def ring_slots(self) -> int:
        return self._ring.slots if self._ring else 1

    def set_domains(self, statement: Statement) -> None:
        first, *others = statement.declarations
        if first.name.lower() not in ("on", "off") or first.dimensions or others:
            raise AssemblyError(first.location, ".domains takes 'on' or 'off'")
        self._checks_domains = first.name.lower() == "on"

    def instruction(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> None:
        operation, at = OPERATIONS[statement.word.lower()], statement.location
        if operation.prefix and not self.storage.literal:
            raise AssemblyError(at, f"{operation.mnemonic} is a prefix, and needs .literal")
        if operation.sets_ring and not self.storage.literal:
            raise AssemblyError(at, f"write `.ring`, with a dot: the instruction {operation.mnemonic} needs .literal")
        self._runs_once &= operation.control is not Control.CALLS
        arguments = evaluate_arguments(operation, statement, scope, self.evaluator)
        for argument in arguments.values():
            self.evaluator.charge(argument.value, argument.location)
        written = Step(operation, arguments)
        if self.storage.literal:
            self._emit([written], statement, expansions)
        else:
            for whole in with_literals(written, self.storage):
                self._emit(steps_of(whole, self._ring, self.storage, at), statement, expansions)

    def _emit(self, steps: Iterable[Step], statement: Statement, expansions: tuple[Expansion, ...]) -> None:
        has_domains = self._checks_domains and (self._ring is None or self._ring.root is not None)
        for each in steps:
            if self.address == limits.PROGRAMS_COUNTED * MACHINE.program_length:
                raise program_too_long([lowering.instruction for lowering in self.lowerings], at_least="more than ")
            source = SourceLine(statement.location, statement.line.strip(), expansions)
            instruction = Instruction(each.operation, source, checks_domains=has_domains)
            self.lowerings.append(Lowering(instruction, each, self.storage, self.evaluator.modulus))

    def _drop_unused_twiddles(self) -> None:
        instructions = [lowering.instruction for lowering in self.lowerings]
        wanted = {item for each in instructions for item in each.expects.items()}
        for each in instructions:
            if each.is_implicit and not each.operation.sets_ring and wanted.isdisjoint(each.provides.items()):
                each.is_dropped, each.provides = True, {}

    def declassify_timing(self, declassification: Declassification) -> None:
        """Covers the variable-time instructions since the directive."""
        for lowering in self.lowerings[declassification.index :]:
            if lowering.instruction.varies_in_time:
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
        if not self.lowerings:
            raise AssemblyError(Location(file, 1, 1), "the program has no instructions; it needs at least a halt")
        self._drop_unused_twiddles()
        kept = [lowering for lowering in self.lowerings if not lowering.instruction.is_dropped]
        # What `.ring` wrote may yet be dropped, so it counts only once the program is linked.
        written = [lowering.instruction for lowering in kept if not lowering.instruction.is_implicit]
        if len(written) > MACHINE.program_length:
            raise program_too_long(written)
        constants = self.storage.place_constants({each for lowering in kept for each in lowering.allocations})
        buffers = self.storage.place_buffers()
        for lowering in kept:
            try:
                lowering.finish()
            except AssemblyError as error:
                raise lowering.instruction.error(error.cause, error.location) from None
        instructions = [lowering.instruction for lowering in self.lowerings]
        fields, declassifications = self.storage.fields(), self.declassifier.finish()
        literal, warnings = self.storage.literal, tuple(self._warnings)
        tenancies = (*self._registers.tenancies(self.address), *self.storage.tenancies())
        return Program(
            instructions, buffers, literal, self._words, fields, declassifications, warnings, tenancies, constants
        )
