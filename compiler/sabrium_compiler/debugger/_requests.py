"""Turns a request such as `retry: w[i]` into the data to show at each label of that name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from .._errors import AssemblyError, Error, Location
from .._language import limits
from .._language.buffers import Bytes
from .._language.expressions import Evaluator
from .._language.labels import Site
from .._language.lines import parse_statement
from .._language.spelling import suggestion
from .._language.syntax import Expression
from .._language.values import Flag, Polynomial, PolynomialArray, Scalar, mismatch
from .._text import printable

_MOST_POLYNOMIALS = 1024  # a program has no more instructions to write them with


@dataclass(frozen=True)
class Subject:
    request: str
    name: str
    value: Polynomial | Bytes | Flag | Scalar


def resolve(request: str, sites: Sequence[Site]) -> dict[Site, list[Subject]]:
    """Labels of one name may see different data, so those at which the request means nothing are left out."""
    label, _, operand = (part.strip() for part in request.partition(":"))
    if not label or not operand:
        raise Error(f"a dump is written LABEL:NAME, not {request!r}")
    if len(request) > limits.LINE_CHARACTERS:
        raise Error(f"a dump has at most {limits.LINE_CHARACTERS:,} characters")
    named = [site for site in sites if site.name == label]
    if not named:
        close = suggestion(label, (site.name for site in sites))
        raise _refusal(request, f"the program has no label '{label}'{close}")
    try:
        operands = parse_statement("instruction", Location("", 1, 1), operand, 0).operands
    except AssemblyError:
        operands = ()
    if not operands or any(each.keyword for each in operands):
        raise _refusal(request, "write the data as in an operand, such as w, w[1] or sk.rho[0:8]")
    subjects = {}
    causes: list[str] = []
    for site in named:
        # Only the first cause is shown, and each search for a misspelt name goes through all names.
        if causes and any(site.scope.find(name) is None for each in operands for name in _names(each.value)):
            continue
        try:
            subjects[site] = [subject for each in operands for subject in _subjects(request, each.value, site)]
        except AssemblyError as error:
            causes.append(error.cause)
    if not subjects:
        raise _refusal(request, causes[0])
    return subjects


def _names(node: Expression) -> list[str]:
    """Those that evaluating it surely looks up."""
    children = node.children[:1] if node.kind == "conditional" or node.text in ("and", "or") else node.children
    return [node.text] if node.kind == "name" else [name for child in children for name in _names(child)]


def _refusal(request: str, cause: str) -> Error:
    return Error(printable(f"cannot dump {request}: {cause}"))


def _subjects(request: str, node: Expression, site: Site) -> Iterator[Subject]:
    value = Evaluator().value(node, site.scope)
    if isinstance(value, PolynomialArray):
        if not 1 <= (count := prod(value.dimensions)) <= _MOST_POLYNOMIALS:
            cause = f"'{value.name}' has {count:,} polynomials, and a dump shows 1 to {_MOST_POLYNOMIALS:,}"
            raise AssemblyError(node.location, cause)
        for serial, indices in enumerate(product(*map(range, value.dimensions)), start=value.first_serial):
            name = value.name + "".join(f"[{index}]" for index in indices)
            yield Subject(request, name, Polynomial(name, serial))
    elif isinstance(value, Bytes) and value.indices:
        raise AssemblyError(node.location, "a dump takes no scalar as an index")
    elif isinstance(value, Polynomial | Bytes):
        yield Subject(request, value.name, value)
    elif isinstance(value, Flag | Scalar) and node.kind == "name":
        yield Subject(request, node.text, value)
    else:
        raise mismatch(value, "polynomials, bytes, or the name of a flag or scalar", node.location)
