"""Runs the directives: declarations, conditions, loops, macros and includes give a flat list of instructions."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from .._errors import IN_MACRO, INCLUDED, AssemblyError, Expansion, Location
from .._image import SourceLine
from .._program import Declassification, Program
from .._rings import Ring
from ..isa._description import Modulus
from ..isa._tables import BASE, OPERATIONS
from . import limits
from .declarations import Declarer
from .emitter import Emitter
from .includes import neighbouring_file, shipped_file
from .labels import Site, or_label, resolve_label
from .members import find_macro, macro_names
from .parser import Sources
from .spelling import suggestion
from .syntax import Expression, Statement
from .values import Label, LabelReference, Macro, Namespace, Scope, Value


class Expander:
    """Expands one program. A statement of kind `.x` is run by the method `_x`, or by the Declarer."""

    def __init__(self, emitter: Emitter, defines: Mapping[str, int], sources: Sources | None = None) -> None:
        self.emitter = emitter
        self.sites: list[Site] = []
        self._evaluator = emitter.evaluator
        self._storage = emitter.storage
        self._declarer = Declarer(emitter)
        self._program = Namespace("", defines)
        self._reading = self._program  # the namespace whose file is open
        self._sources = sources or Sources()
        self._open_files: dict[Path, Path] = {}
        self._depth = 0
        # An error leaves this as it was at the failing statement.
        self._expansions: tuple[Expansion, ...] = ()
        self._label_arguments: list[tuple[LabelReference, tuple[Expansion, ...]]] = []

    def expand_file(self, path: Path) -> Program:
        identity, statements = self._sources.load(path, Location(str(path), 0, 0))
        self._open_files[identity] = path
        return self.expand(statements, str(path))

    def expand_text(self, text: str, name: str) -> Program:
        return self.expand(self._sources.load_text(text, name), name)

    def expand(self, statements: list[Statement], file: str) -> Program:
        whole_file = Location(file, 0, 0)
        for name, value in self._program.parameters.items():
            if not isinstance(value, int) or value.bit_length() > limits.INTEGER_BITS:
                raise AssemblyError(whole_file, f"'{name}' must be an integer of at most {limits.INTEGER_BITS} bits")
        self._storage.literal = bool(statements) and statements[0].kind == ".literal"
        try:
            self._block(statements[self._storage.literal :], self._program.scope, whole_file)
            for reference, expansions in self._label_arguments:
                self._expansions = expansions
                resolve_label(reference)
        except AssemblyError as error:
            raise AssemblyError(error.location, error.cause, error.expansions or self._expansions) from None
        for name in self._program.parameters:
            _require_default(self._program, name, "the program", whole_file)
        return replace(self.emitter.finish(file), files=self._sources.files)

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
            opened = self._run(statement, scope)
            if timing and statement.kind == "instruction":
                self.emitter.declassify_timing(timing)
                timing = None
            elif timing:
                timing.can_be_missed = True
            timing = timing or opened
        if timing:
            cause = "`.declassify timing` must stand just before an instruction or a macro call"
            raise AssemblyError(timing.mention.location, cause)
        self._depth -= 1
        self._expansions = outer

    def _run(self, statement: Statement, scope: Scope) -> Declassification | None:
        name = statement.kind.split(".")[statement.kind.startswith(".")]
        if statement.kind in Declarer.KINDS:
            getattr(self._declarer, name)(statement, scope, self._expansions)
            return None
        opened: Declassification | None = getattr(self, f"_{name}")(statement, scope)
        return opened

    def _include(self, statement: Statement, scope: Scope) -> None:
        written = statement.expressions[0]
        if written.kind == "shipped":
            path = shipped_file(written.text[1:-1], written.location)
        elif _ends_in(written) == ("member", "sasm"):
            raise AssemblyError(written.location, 'write "FILE" in quotes, or <FILE> for a shipped source')
        else:
            path = neighbouring_file(self._evaluator.string(written, scope), written.location)
        self._evaluator.step(statement.location, limits.STEPS_PER_INCLUDE)
        identity, statements = self._sources.load(path, written.location)
        if identity in self._open_files:
            cycle = [*list(self._open_files.values())[list(self._open_files).index(identity) :], path]
            raise AssemblyError(written.location, f"include cycle: {' -> '.join(file.name for file in cycle)}")
        self._open_files[identity] = path
        if statement.declarations:
            self._include_as(statement, statements, scope, path)
        elif first := scope.declaring_files.get(identity):
            # Passing over the file instead would silently drop its instructions, or its .modulus.
            cause = f"{path.name} is included twice, first at {first}, and would declare its names again"
            raise AssemblyError(written.location, cause)
        else:
            names = scope.name_count
            self._block(statements, scope, statement.location, INCLUDED)
            if scope.name_count > names:
                scope.declaring_files[identity] = statement.location
        del self._open_files[identity]

    def _include_as(self, statement: Statement, statements: list[Statement], scope: Scope, path: Path) -> None:
        parameters: dict[str, int] = {}
        for operand in statement.operands:
            if operand.keyword in parameters:
                raise AssemblyError(operand.location, f"'{operand.keyword}=' is given twice")
            parameters[str(operand.keyword)] = self._evaluator.integer(operand.value, scope)
        (declaration,) = statement.declarations
        namespace = Namespace(declaration.name, parameters)
        scope.declare(declaration, namespace)
        outer, self._reading = self._reading, namespace
        with self.emitter.inside(namespace):
            self._block(statements, namespace.scope, statement.location, INCLUDED)
        self._reading = outer
        for operand in statement.operands:
            _require_default(namespace, str(operand.keyword), path.name, operand.location)

    def _const(self, statement: Statement, scope: Scope) -> None:
        scope.declare(statement.declarations[0], self._evaluator.value(statement.expressions[0], scope))

    def _default(self, statement: Statement, scope: Scope) -> None:
        (declaration,) = statement.declarations
        # A file may fix a parameter with .const and then include one that has a default for it.
        if isinstance(scope.find(declaration.name), int):
            return
        value = self._evaluator.integer(statement.expressions[0], scope)
        scope.declare(declaration, int(scope.namespace.parameters.get(declaration.name, value)))
        scope.namespace.defaults.append(declaration.name)

    def _assert(self, statement: Statement, scope: Scope) -> None:
        condition, message = statement.expressions
        holds, cause = self._evaluator.integer(condition, scope), self._evaluator.string(message, scope)
        if not holds:
            raise AssemblyError(statement.location, cause)

    def _if(self, statement: Statement, scope: Scope) -> None:
        self._block(self._evaluator.branch(statement, scope), scope, statement.location)

    def _for(self, statement: Statement, scope: Scope) -> None:
        (counter,) = statement.declarations
        for value in range(*(self._evaluator.integer(bound, scope) for bound in statement.expressions)):
            inner = Scope(scope)
            inner.declare(counter, value)
            with self.emitter.expansion():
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
        self._keep(self.emitter.set_modulus(statement, scope), scope)

    def _ring(self, statement: Statement, scope: Scope) -> None:
        self._keep(self.emitter.set_ring(statement, scope, self._expansions), scope)

    def _keep(self, modulus: Modulus | Ring, scope: Scope) -> None:
        if scope.namespace is self._reading:
            self._reading.modulus = modulus

    def _domains(self, statement: Statement, _: Scope) -> None:
        self.emitter.set_domains(statement)

    def _declassify(self, statement: Statement, scope: Scope) -> Declassification | None:
        """Returns a declassification of timing, which waits for the next statement."""
        return self.emitter.declassifier.add(statement, scope, self._expansions, self.emitter.address)

    def _literal(self, statement: Statement, _: Scope) -> None:
        raise AssemblyError(statement.location, ".literal must be the program's first statement")

    def _word(self, statement: Statement, scope: Scope) -> None:
        self.emitter.word(statement, scope, self._expansions)

    def _label(self, statement: Statement, scope: Scope) -> None:
        (declaration,), label = statement.declarations, self.emitter.new_label()
        scope.declare(declaration, label)
        place = SourceLine(statement.location, statement.line.strip(), self._expansions)
        self.sites.append(Site(declaration.name, place, scope, label))

    def _instruction(self, statement: Statement, scope: Scope) -> None:
        name = statement.word
        if macro := find_macro(name, scope):
            self._call(macro, statement, scope)
        elif name.lower() in OPERATIONS:
            self.emitter.instruction(statement, scope, self._expansions)
        else:
            known = [*OPERATIONS, *macro_names(scope)]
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
            value = self._macro_argument(operand.value, scope)
            if parameter.size:
                value = self._declarer.view(value, operand.location, parameter, inner, self._expansions)
            inner.declare(parameter, value)
        home = macro.scope.namespace
        with self.emitter.expansion(), nullcontext() if home is scope.namespace else self.emitter.inside(home):
            self._block(macro.definition.body, inner, statement.location, f"{IN_MACRO} '{name}', called here")

    def _macro_argument(self, node: Expression, scope: Scope) -> Value:
        reference = LabelReference(node.text, scope, node.location)
        if node.kind == "name" and isinstance(scope.find(node.text), Label | None):
            self._label_arguments.append((reference, self._expansions))
            return reference
        value = self._evaluator.value(node, scope)
        return or_label(value, reference) if node.kind == "name" else value


def _ends_in(node: Expression) -> tuple[str, str]:
    """The kind and the text of its last term."""
    return _ends_in(node.children[-1]) if node.kind == "binary" else (node.kind, node.text)


def _require_default(namespace: Namespace, name: str, owner: str, location: Location) -> None:
    if name not in namespace.defaults:
        raise AssemblyError(location, f"{owner} has no .default '{name}'{suggestion(name, namespace.defaults)}")
