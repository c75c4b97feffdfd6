"""Typed access to the members of a JSON object, with errors that say where the object is."""

from collections import ChainMap
from collections.abc import MutableMapping
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from sabrium._errors import InvalidInput

from .limits import RUN_MB, Allowance

_Value = TypeVar("_Value")
_Choice = TypeVar("_Choice", bound=str)

_JSON_TYPES = {
    str: "a string",
    int: "an integer",
    float: "a number with a fraction or an exponent",
    bool: "true or false",
    list: "an array",
    dict: "an object",
    type(None): "null",
}
_LONGEST_QUOTE = 40
_LARGEST_NUMBER = 2**63 - 1
_NO_SPACES = {code: None for code in range(ord("\N{IDEOGRAPHIC SPACE}") + 1) if chr(code).isspace()}


class Unsupported(Exception):
    """A well-formed case asks for something that the core does not do."""


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


@dataclass(frozen=True)
class Fields:
    place: str
    members: MutableMapping[str, object]
    allowance: Allowance

    def __contains__(self, name: str) -> bool:
        return self.members.get(name) is not None

    def error(self, cause: str) -> InvalidInput:
        return InvalidInput(f"{self.place}: {cause}")

    def get(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        """A member, which must be there unless it has a default."""
        value = self.members[name] if name in self else default
        if value is None:
            raise self.error(f"{name} is missing")
        if type(value) is not kind or not isinstance(value, kind):
            raise self.error(f"{name} must be {_JSON_TYPES[kind]}, not {_JSON_TYPES[type(value)]}")
        if isinstance(value, str):
            self.allowance.characters -= len(value)
            if self.allowance.characters < 0:
                raise self.error(
                    f"the cases take over {RUN_MB} MB, the limit for one run (a group's members count in each case)"
                )
        return value

    def choice(self, name: str, *supported: _Choice, default: str | None = None) -> _Choice:
        """The supported value that a member names, in any letter case."""
        value = self.get(name, str, default)
        for choice in supported:
            if choice.lower() == value.lower():
                return choice
        raise Unsupported(f"{name} {quoted(value)} is not supported")

    def hex(self, name: str, size: int | None = None, default: str | None = None) -> bytes:
        digits = self.get(name, str, default).translate(_NO_SPACES)
        try:
            data = bytes.fromhex(digits)
        except ValueError:
            stray = digits.lstrip("0123456789abcdefABCDEF")[:1]
            cause = f"it contains {stray!r}" if stray else "it has an odd number of digits"
            raise self.error(f"{name} is not hex: {cause}") from None
        if size is not None and len(data) != size:
            raise self.error(f"{name} must have {size:,} bytes, not {len(data):,}")
        return data

    def numbered(self, name: str, number_name: str) -> dict[int, Self]:
        """The objects of an array, by the number that each carries."""
        found: dict[int, Self] = {}
        for position, item in enumerate(self.get(name, list), 1):
            if not isinstance(item, dict):
                raise self.error(f"item {position} of {name} must be an object, not {_JSON_TYPES[type(item)]}")
            unnumbered = replace(self, place=f"{self.place}, item {position} of {name}", members=item)
            number = unnumbered.get(number_name, int)
            if abs(number) > _LARGEST_NUMBER:
                raise unnumbered.error(f"{number_name} is too large")
            if number in found:
                raise self.error(f"{number_name} {number} occurs more than once")
            found[number] = replace(unnumbered, place=f"{self.place}, {number_name} {number}")
        return found

    def within(self, outer: Self) -> Self:
        """These members, and behind them the outer object's: a group may hold the key that its cases share."""
        return replace(self, members=ChainMap(self.members, outer.members))
