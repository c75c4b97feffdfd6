"""Gives an instruction the literal bytes among its operands: from its own words, or from the image's constants."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from .._errors import AssemblyError
from ..isa._description import Access
from ..isa._tables import ROLES
from .buffers import Bytes
from .operands import Argument, Step, step
from .storage import Storage
from .values import literal_bytes

_LONGEST_INLINE = 8  # bytes, on a build whose images can hold constants


def with_literals(whole: Step, storage: Storage) -> Iterator[Step]:
    arguments = dict(whole.arguments)
    for name, argument in whole.arguments.items():
        operand, data = argument.operand, literal_bytes(argument.value)
        if data is None or not operand.is_in_memory or operand.access is not Access.READS:
            continue
        if len(data) <= _LONGEST_INLINE or not storage.takes_constants:
            if whole.operation is ROLES["copying"] and isinstance(arguments["TARGET"].value, Bytes):
                yield from _writes(arguments["TARGET"].value, data, argument)
                return
            if whole.operation.absorbs:
                yield from _absorbs(whole, data, argument)
                return
        arguments[name] = replace(argument, value=storage.constant(data, argument.location))
    yield replace(whole, arguments=arguments)


def _pairs(data: bytes) -> list[bytes]:
    return [data[start : start + 2] for start in range(0, len(data), 2)]


def _writes(target: Bytes, data: bytes, source: Argument) -> Iterator[Step]:
    if len(data) != target.length:
        raise AssemblyError(
            source.location, f"this literal has {len(data)} bytes, but '{target.name}' has {target.length}"
        )
    start = 0
    for pair, run in groupby(_pairs(data)):
        length = len(pair) * len(list(run))
        yield step(
            "filling", source.location, TARGET=target.stretch(start, length), VALUE=int.from_bytes(pair, "little")
        )
        start += length


def _absorbs(whole: Step, data: bytes, source: Argument) -> Iterator[Step]:
    at, others = source.location, {name: each for name, each in whole.arguments.items() if each is not source}
    if function := others.pop("FUNCTION", None):
        yield Step(ROLES["opening"], {"FUNCTION": function})
    for pair in _pairs(data):
        yield step("absorbing", at, **{f"U{8 * len(pair)}": int.from_bytes(pair, "little")})
    if others:
        yield Step(ROLES["absorbing"], others)
    if function:
        yield Step(ROLES["closing"])
