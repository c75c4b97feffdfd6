"""Finds what follows a dot: a field of some bytes, or a name or a macro of a namespace."""

from __future__ import annotations

from .._errors import AssemblyError
from .buffers import Bytes
from .spelling import suggestion
from .syntax import Expression
from .values import Macro, Namespace, Scope, Value, mismatch


def member(whole: Value, node: Expression) -> Value:
    name = node.text
    if isinstance(whole, Namespace):
        names = whole.scope.own_names
        if name not in names:
            raise AssemblyError(node.location, f"'{whole.name}' declares no '{name}'{suggestion(name, names)}")
        return names[name]
    if not isinstance(whole, Bytes):
        raise mismatch(whole, "bytes or a namespace", node.children[0].location)
    fields = whole.layout.fields if whole.layout and not whole.dimensions else {}
    if name not in fields:
        raise AssemblyError(node.location, f"'{whole.name}' has no field '{name}'{suggestion(name, fields)}")
    field = fields[name]
    start = whole.offset + field.offset
    name = f"{whole.name}.{name}"
    return Bytes(name, whole.allocation, start, field.length, field.dimensions, field.layout, whole.indices)


def find_macro(name: str, scope: Scope) -> Macro | None:
    """A macro's own name may have dots, and such a macro comes before one in a namespace."""
    for outer in scope.chain():
        if name in outer.macros:
            return outer.macros[name]
    first, dot, rest = name.partition(".")
    namespace = scope.find(first) if dot else None
    return find_macro(rest, namespace.scope) if isinstance(namespace, Namespace) else None


def macro_names(scope: Scope) -> list[str]:
    """Those that the scope sees, and those of the namespaces that it sees."""
    names: list[str] = []
    for outer in scope.chain():
        names += outer.macros
        for prefix, value in outer.own_names.items():
            if isinstance(value, Namespace):
                names += (f"{prefix}.{name}" for name in value.scope.macros)
    return names
