"""Elements and slices, at places that are constant or that a scalar chooses."""

from __future__ import annotations

from dataclasses import replace
from math import prod

from .._errors import AssemblyError, Location
from .._program import Index
from .buffers import Bytes
from .values import Given, Polynomial, PolynomialArray, Scalar, Value, mismatch

_MOST_SLICES_NAMED = 4  # or a name would grow with each slice of a slice
_MOST_INDICES = 8
_INDEX_LIMIT = 0xFFFF  # of a stride, and of a count


def element(array: Value, index: Given, at: Location) -> Value:
    if isinstance(array, Bytes) and isinstance(index.value, Scalar) and array.dimensions:
        count, scalar = array.dimensions[0], index.value
        first = _element_of(array, f"{array.name}[{scalar}]", 0, at)
        return _moved(first, Index(scalar.number, scalar.offset, first.length, count, scalar.name), at)
    if isinstance(index.value, Scalar) and isinstance(array, PolynomialArray):
        raise AssemblyError(index.location, "a scalar can index only bytes: the assembler chooses polynomials' slots")
    number = index.value if isinstance(index.value, Scalar) else index.integer()
    if isinstance(array, Bytes) and not array.dimensions:
        after = f"{number} + 1" if isinstance(number, Scalar) else number + 1
        raise AssemblyError(at, f"'{array.name}' is not an array; one byte is [{number}:{after}]")
    if not isinstance(array, Bytes | PolynomialArray) or isinstance(number, Scalar):
        raise mismatch(array, "an array", at)
    count, inner = array.dimensions[0], array.dimensions[1:]
    if not 0 <= number < count:
        raise AssemblyError(index.location, f"index {number} is outside '{array.name}', which has {count} elements")
    name = f"{array.name}[{number}]"
    if isinstance(array, Bytes):
        return _element_of(array, name, number, at)
    serial = array.first_serial + number * prod(inner)
    return replace(array, name=name, first_serial=serial, dimensions=inner) if inner else Polynomial(name, serial)


def _element_of(array: Bytes, name: str, number: int, at: Location) -> Bytes:
    count, *inner = array.dimensions
    if not count:
        raise AssemblyError(at, f"'{array.name}' has no elements")
    length = array.length // count
    return replace(array, name=name, offset=array.offset + number * length, length=length, dimensions=tuple(inner))


def _moved(first: Bytes, index: Index, at: Location) -> Bytes:
    if max(index.stride, index.count) > _INDEX_LIMIT:
        raise AssemblyError(at, f"a scalar chooses among at most {_INDEX_LIMIT:,} places, at most so many bytes apart")
    if len(first.indices) == _MOST_INDICES:
        raise AssemblyError(at, f"bytes have at most {_MOST_INDICES} scalar indices")
    return replace(first, indices=(*first.indices, index))


def slice_of(whole: Bytes, first: Given | None, limit: Given | None, at: Location) -> Bytes:
    if whole.dimensions:
        cause = f"'{whole.name}' is an array: slice one of its elements, or join elements with span(FIRST, LAST)"
        raise AssemblyError(at, cause)
    if any(bound and isinstance(bound.value, Scalar) for bound in (first, limit)):
        return _window(whole, first and first.value, limit and limit.value, at)
    start, stop = _bounds(whole.name, whole.length, first, limit, at)
    part = whole.stretch(start, stop - start)
    return part if whole.name.count(":") == _MOST_SLICES_NAMED else replace(part, name=f"{whole.name}[{start}:{stop}]")


def slice_of_literal(data: bytes, first: Given | None, limit: Given | None, at: Location) -> bytes:
    return data[slice(*_bounds("the literal", len(data), first, limit, at))]


def _bounds(name: str, length: int, first: Given | None, limit: Given | None, at: Location) -> tuple[int, int]:
    start, stop = first.integer() if first else 0, limit.integer() if limit else length
    if start < 0 or max(start, stop) > length:
        raise AssemblyError(at, f"[{start}:{stop}] overruns '{name}', which has {length} bytes")
    if stop < start:
        raise AssemblyError(at, f"[{start}:{stop}] ends before it starts")
    return start, stop


def _window(whole: Bytes, first: Value | None, limit: Value | None, at: Location) -> Bytes:
    if not (isinstance(first, Scalar) and isinstance(limit, Scalar) and first.number == limit.number):
        raise AssemblyError(at, "a slice has a constant length, so one scalar gives both of its bounds: [i:i + 4]")
    length = limit.offset - first.offset
    if not 0 <= length <= whole.length:
        raise AssemblyError(at, f"a slice of '{whole.name}' has 0 to {whole.length} bytes, not {length}")
    part = replace(whole.stretch(0, length), name=f"{whole.name}[{first}:{limit}]")
    return _moved(part, Index(first.number, first.offset, 1, whole.length - length + 1, first.name), at)
