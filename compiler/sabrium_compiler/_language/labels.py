"""Labels, whose names are looked up late, since one may follow its use."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .._image import SourceLine
from .values import BuiltIn, Label, LabelReference, Scope, Value, mismatch


@dataclass(eq=False)
class Site:
    """A label, in one expansion of the macro or loop that holds it."""

    name: str
    place: SourceLine
    scope: Scope
    label: Label


def or_label(value: Value, reference: LabelReference) -> Value:
    """A macro's argument that names something built in may yet mean a later label, which hides that name."""
    return replace(value, label=reference) if isinstance(value, BuiltIn) and not value.label else value


def resolve_label(reference: LabelReference) -> Label:
    value: Value = reference
    seen = set()
    while isinstance(value, LabelReference):
        if (value.name, value.scope) in seen:
            raise value.scope.unknown(value.name, value.location)
        seen.add((value.name, value.scope))
        location, value = value.location, value.scope.lookup(value.name, value.location)
        if isinstance(value, BuiltIn) and value.label:
            value = value.label
    if not isinstance(value, Label):
        raise mismatch(value, Label.noun, location)
    return value
