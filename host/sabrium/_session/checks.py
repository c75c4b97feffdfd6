"""Checks that what a caller gives suits the program."""

from collections.abc import Mapping
from typing import BinaryIO

from sabrium._arguments import Bytes, Message, checked_bytes, checked_message, is_buffer
from sabrium._backends.native import Program
from sabrium._backends.vault import key_uses
from sabrium._errors import InvalidInput
from sabrium_compiler import Direction, Image

from .slots import NamedKey, SlotKey


def checked_program(image: Image | Bytes) -> Program:
    if not (isinstance(image, Image) or is_buffer(image)):
        raise InvalidInput(f"the image must be an Image or bytes, not {type(image).__name__}")
    return Program(image.to_bytes() if isinstance(image, Image) else bytes(image))


def message_for(program: Program, message: Message | None) -> BinaryIO | None:
    if program.reads_message != (message is not None):
        problem = "a message, but none" if program.reads_message else "no message, but one"
        raise InvalidInput(f"the program reads {problem} was given")
    return None if message is None else checked_message(message)


def check_cycle_limit(cycle_limit: int) -> None:
    if not isinstance(cycle_limit, int) or not 0 <= cycle_limit < 2**32:
        raise InvalidInput(f"the cycle limit must be from 0 (none) to {2**32 - 1}, not {cycle_limit!r}")


def check_key_use(program: Program, key: SlotKey | None) -> None:
    uses = key_uses(program.decoded)
    if bool(uses) != (key is not None):
        problem = "a key in the vault, but none" if uses else "no key in the vault, but one"
        raise InvalidInput(f"the program takes or makes {problem} was given")
    if Direction.OUTPUT in uses and not isinstance(key, NamedKey):
        raise InvalidInput("the program makes a key, which would replace the sealed one; give it a name instead")


def checked_inputs(program: Program, inputs: Mapping[str, Bytes]) -> dict[str, memoryview]:
    sizes = program.input_sizes
    if not isinstance(inputs, Mapping):
        raise InvalidInput(f"the inputs must be a mapping from names to bytes, not {type(inputs).__name__}")
    for name in inputs:
        if name not in sizes:
            raise InvalidInput(f"the program has no input named {name!r}; it takes {', '.join(sizes) or 'none'}")
    for name in sizes:
        if name not in inputs:
            raise InvalidInput(f"the input {name!r} ({sizes[name]} bytes) is missing")
    return {name: checked_bytes(f"the input {name!r}", inputs[name], size) for name, size in sizes.items()}
