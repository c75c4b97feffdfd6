"""Reads the directives `.modulus` and `.ring`."""

from __future__ import annotations

from .._errors import AssemblyError
from .._rings import DEGREES, Ring, RingError, checked_modulus, polynomial_ring
from ..isa._description import Modulus
from ..isa._tables import MACHINE, MODULI_BY_CODE
from .expressions import Evaluator
from .lines import FORMS
from .syntax import Statement
from .values import Scope

_POSITIONS, _KEYWORDS = ("q", "degree"), ("root", "cyclic")


def fixed_modulus(statement: Statement, scope: Scope, evaluator: Evaluator) -> Modulus:
    (written,) = statement.expressions
    q, moduli = evaluator.integer(written, scope), {modulus.q: modulus for modulus in MODULI_BY_CODE}
    if q not in moduli:
        cause = f"the modulus must be {' or '.join(map(str, moduli))}, not {q}; `.ring` sets any other"
        raise AssemblyError(written.location, cause)
    return moduli[q]


def program_ring(statement: Statement, scope: Scope, evaluator: Evaluator, literal: bool) -> Ring:
    """In a literal program, a ring says only how instructions are encoded."""
    form, positions = f"(the form is: {FORMS['.ring'][1]})", iter(_POSITIONS)
    given: dict[str, int] = {}
    for operand in statement.operands:
        name = operand.keyword or next(positions, "")
        if name in given or name not in (_KEYWORDS if operand.keyword else _POSITIONS):
            raise AssemblyError(operand.location, f"unexpected operand {form}")
        given[name] = evaluator.integer(operand.value, scope)
    if "q" not in given or ("degree" not in given and len(given) > 1):
        raise AssemblyError(statement.location, f"{'N' if 'q' in given else 'Q'} is missing {form}")
    degree = given.get("degree", MACHINE.coefficients)
    try:
        if "degree" not in given or (literal and degree in DEGREES):
            return Ring(checked_modulus(given["q"]), min(degree, MACHINE.coefficients))
        return polynomial_ring(given["q"], degree, given.get("root"), bool(given.get("cyclic")))
    except RingError as error:
        raise AssemblyError(statement.location, str(error)) from None
