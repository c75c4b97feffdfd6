"""Runs the directives: declarations, conditions, loops, macros and includes give a flat list of instructions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from .._errors import IN_MACRO, INCLUDED, AssemblyError, AssemblyWarning, Expansion, Location
from .._program import Declassification, Program
from ..isa._tables import BASE, OPERATIONS
from . import limits
from .emitter import Emitter
from .includes import neighbouring_file, shipped_file
from .lowering import resolve_label
from .parser import Sources
from .spelling import suggestion
from .syntax import Declaration, Expression, Statement
from .values import Bytes, Label, LabelReference, Macro, Scope, Value


class Expander:
    """Expands one program. A statement of kind `.x` is run by the method `_x`."""

    def __init__(self, emitter: Emitter, defines: Mapping[str, int]) -> None:
        self._emitter = emitter
        self._evaluator = emitter.evaluator
        self._storage = emitter.storage
        self._defines = defines
        self._defaults: list[str] = []
        self._sources = Sources()
        self._open_files: dict[Path, Path] = {}
        self._depth = 0
        # An error leaves this as it was at the failing statement.
        self._expansions: tuple[Expansion, ...] = ()
        self._label_arguments: list[tuple[LabelReference, tuple[Expansion, ...]]] = []

    def expand_file(self, path: Path) -> Program:
        identity, statements = self._sources.load(path, Location(str(path), 0, 0))
        self._open_files[identity] = path
        return self.expand(statements, str(path))

    def expand(self, statements: list[Statement], file: str) -> Program:
        whole_file = Location(file, 0, 0)
        for name, value in self._defines.items():
            if not isinstance(value, int) or value.bit_length() > limits.INTEGER_BITS:
                raise AssemblyError(whole_file, f"'{name}' must be an integer of at most {limits.INTEGER_BITS} bits")
        self._storage.literal = bool(statements) and statements[0].kind == ".literal"
        try:
            self._block(statements[self._storage.literal :], Scope.of_program(), whole_file)
            for reference, expansions in self._label_arguments:
                self._expansions = expansions
                resolve_label(reference)
        except AssemblyError as error:
            raise AssemblyError(error.location, error.cause, self._expansions) from None
        for name in self._defines:
            if name not in self._defaults:
                close = suggestion(name, self._defaults)
                raise AssemblyError(whole_file, f"the program has no .default '{name}'{close}")
        return replace(self._emitter.finish(file), files=self._sources.files)

    def _block(self, statements: list[Statement], scope: Scope, location: Location, description: str = "") -> None:
        if self._depth > limits.NESTING_DEPTH:
            raise AssemblyError(location, f"blocks, macros and includes nest more than {limits.NESTING_DEPTH} deep")
        self._evaluator.step(location)
        outer = self._expansions
        if description:
            self._expansions = (Expansion(description, location), *outer)
        self._depth += 1
        timing: Declassification | None = None
        for statement in statements:
            self._evaluator.step(statement.location, 1 + len(statement.declarations))
            if timing and statement.kind not in ("instruction", "label"):
                break
            opened = getattr(self, f"_{statement.kind.removeprefix('.')}")(statement, scope)
            if timing and statement.kind == "instruction":
                self._emitter.declassify_timing(timing)
                timing = None
            elif timing:
                timing.can_be_missed = True
            timing = timing or opened
        if timing:
            cause = "`.declassify timing` must stand just before an instruction or a macro call"
            raise AssemblyError(timing.mention.location, cause)
        self._depth -= 1
        self._expansions = outer

    def _include(self, statement: Statement, scope: Scope) -> None:
        written = statement.expressions[0]
        if written.kind == "shipped":
            path = shipped_file(written.text[1:-1], written.location)
        else:
            path = neighbouring_file(self._evaluator.string(written, scope), written.location)
        self._evaluator.step(statement.location, limits.STEPS_PER_INCLUDE)
        identity, statements = self._sources.load(path, written.location)
        if identity in self._open_files:
            cycle = [*list(self._open_files.values())[list(self._open_files).index(identity) :], path]
            raise AssemblyError(written.location, f"include cycle: {' -> '.join(file.name for file in cycle)}")
        # Passing over the file instead would silently drop its instructions, or its .modulus.
        if first := scope.declaring_files.get(identity):
            cause = f"{path.name} is included twice, first at {first}, and would declare its names again"
            raise AssemblyError(written.location, cause)
        self._open_files[identity], names = path, scope.name_count
        self._block(statements, scope, statement.location, INCLUDED)
        del self._open_files[identity]
        if scope.name_count > names:
            scope.declaring_files[identity] = statement.location

    def _const(self, statement: Statement, scope: Scope) -> None:
        scope.declare(statement.declarations[0], self._evaluator.value(statement.expressions[0], scope))

    def _default(self, statement: Statement, scope: Scope) -> None:
        (declaration,) = statement.declarations
        # A file may fix a parameter with .const and then include one that has a default for it.
        if isinstance(scope.find(declaration.name), int):
            return
        value = self._evaluator.integer(statement.expressions[0], scope)
        scope.declare(declaration, int(self._defines.get(declaration.name, value)))
        self._defaults.append(declaration.name)

    def _assert(self, statement: Statement, scope: Scope) -> None:
        condition, message = statement.expressions
        holds, cause = self._evaluator.integer(condition, scope), self._evaluator.string(message, scope)
        if not holds:
            raise AssemblyError(statement.location, cause)

    def _chosen(self, statement: Statement, scope: Scope) -> list[Statement]:
        return statement.body if self._evaluator.integer(statement.expressions[0], scope) else statement.otherwise

    def _if(self, statement: Statement, scope: Scope) -> None:
        self._block(self._chosen(statement, scope), scope, statement.location)

    def _for(self, statement: Statement, scope: Scope) -> None:
        (counter,) = statement.declarations
        for value in range(*(self._evaluator.integer(bound, scope) for bound in statement.expressions)):
            inner = Scope(scope)
            inner.declare(counter, value)
            self._block(statement.body, inner, statement.location, f"in the loop, with {counter.name} = {value}")

    def _macro(self, statement: Statement, scope: Scope) -> None:
        name = statement.word
        # An instruction that came later must not take a name from a source that has it already.
        if name.lower() in OPERATIONS and OPERATIONS[name.lower()].feature.name in BASE:
            raise AssemblyError(statement.location, f"a macro cannot be named '{name}': that is an instruction")
        if name in scope.macros:
            earlier = scope.macros[name].definition.location
            raise AssemblyError(statement.location, f"macro '{name}' is already defined at {earlier}")
        scope.macros[name] = Macro(statement, scope)

    def _modulus(self, statement: Statement, scope: Scope) -> None:
        self._emitter.set_modulus(statement, scope)

    def _domains(self, statement: Statement, _: Scope) -> None:
        self._emitter.set_domains(statement)

    def _declassify(self, statement: Statement, scope: Scope) -> Declassification | None:
        """Returns a declassification of timing, which waits for the next statement."""
        return self._emitter.declassifier.add(statement, scope, self._expansions, self._emitter.address)

    def _literal(self, statement: Statement, _: Scope) -> None:
        raise AssemblyError(statement.location, ".literal must be the program's first statement")

    def _word(self, statement: Statement, scope: Scope) -> None:
        self._emitter.word(statement, scope, self._expansions)

    def _label(self, statement: Statement, scope: Scope) -> None:
        scope.declare(statement.declarations[0], Label(self._emitter.address, self._emitter.declassifier.count))

    def _counts(self, nodes: tuple[Expression, ...], scope: Scope) -> tuple[int, ...]:
        counts = tuple(self._evaluator.integer(node, scope) for node in nodes)
        for value, node in zip(counts, nodes, strict=True):
            if value < 0:
                raise AssemblyError(node.location, f"a size cannot be negative: {value}")
        return counts

    def _poly(self, statement: Statement, scope: Scope) -> None:
        for declaration in statement.declarations:
            shape = self._counts(declaration.dimensions, scope)
            scope.declare(declaration, self._storage.new_polynomials(declaration, shape))

    def _flag(self, statement: Statement, scope: Scope) -> None:
        new = self._storage.new_flag if statement.kind == ".flag" else self._storage.new_scalar
        for declaration in statement.declarations:
            if declaration.dimensions:
                raise AssemblyError(declaration.location, f"{statement.kind} declares no arrays")
            scope.declare(declaration, new(declaration))

    _scalar = _flag

    def _buffer(self, statement: Statement, scope: Scope) -> None:
        (whole,) = statement.declarations
        allocation = self._storage.allocate(statement.kind, whole)
        if whole.size is not None:
            scope.declare(whole, self._extend(whole.name, whole, scope))
            self._warn_of_name(whole.name, whole)
            return
        members: dict[str, Bytes] = {}
        is_all_secret = True
        for member in self._fields(statement.body, scope):
            if member.name in members:
                raise AssemblyError(member.location, f"'{whole.name}' already has a field '{member.name}'")
            members[member.name] = self._extend(f"{whole.name}.{member.name}", member, scope)
            is_all_secret &= member.secret
            if not whole.secret:
                self._warn_of_name(f"{whole.name}.{member.name}", member)
        if not is_all_secret:
            self._warn_of_name(whole.name, whole)
        scope.declare(whole, Bytes(whole.name, allocation, 0, allocation.length, members=members))

    _input = _output = _buffer

    def _warn_of_name(self, name: str, declaration: Declaration) -> None:
        if declaration.name.lower() == "secret" and not declaration.secret:
            cause = f"'{name}' is public, as `{declaration.name}` is its name here: a secret is declared `secret NAME`"
            self._emitter.warn(AssemblyWarning(declaration.location, cause, self._expansions))

    def _fields(self, statements: list[Statement], scope: Scope) -> Iterator[Declaration]:
        pending = statements[::-1]
        while pending:
            statement = pending.pop()
            if statement.kind == ".if":
                pending += reversed(self._chosen(statement, scope))
            else:
                yield statement.declarations[0]

    def _extend(self, name: str, declaration: Declaration, scope: Scope) -> Bytes:
        assert declaration.size, "the parser gives every field a size"
        *dimensions, size = self._counts((*declaration.dimensions, declaration.size), scope)
        return self._storage.extend(name, declaration, tuple(dimensions), size)

    def _instruction(self, statement: Statement, scope: Scope) -> None:
        name = statement.word
        if macro := next((outer.macros[name] for outer in scope.chain() if name in outer.macros), None):
            self._call(macro, statement, scope)
        elif name.lower() in OPERATIONS:
            self._emitter.instruction(statement, scope, self._expansions)
        else:
            known = [*OPERATIONS, *(known for outer in scope.chain() for known in outer.macros)]
            raise AssemblyError(statement.location, f"unknown instruction or macro '{name}'{suggestion(name, known)}")

    def _call(self, macro: Macro, statement: Statement, scope: Scope) -> None:
        name = statement.word
        parameters = macro.definition.declarations
        if len(statement.operands) != len(parameters):
            form = f"{name} {', '.join(parameter.name for parameter in parameters)}".strip()
            raise AssemblyError(statement.location, f"wrong number of arguments (the form is: {form})")
        inner = Scope(macro.scope)
        for parameter, operand in zip(parameters, statement.operands, strict=True):
            if operand.keyword:
                raise AssemblyError(operand.location, "a macro takes its arguments in order, without names")
            inner.declare(parameter, self._macro_argument(operand.value, scope))
        self._block(macro.definition.body, inner, statement.location, f"{IN_MACRO} '{name}', called here")

    def _macro_argument(self, node: Expression, scope: Scope) -> Value:
        if node.kind == "name" and isinstance(scope.find(node.text), Label | None):
            reference = LabelReference(node.text, scope, node.location)
            self._label_arguments.append((reference, self._expansions))
            return reference
        return self._evaluator.value(node, scope)
