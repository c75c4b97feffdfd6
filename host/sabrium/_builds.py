"""The hardware builds."""

from typing import NamedTuple


class Shape(NamedTuple):
    """A build's type parameters, in the order of the fields of its BUILD register."""

    butterflies: int
    lanes: int
    keccak_rounds: int


SHAPES = {"compact": Shape(4, 4, 1), "fast": Shape(8, 8, 2)}
