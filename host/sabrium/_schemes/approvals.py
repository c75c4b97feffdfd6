"""What boot firmware does for a vault: approving programs, and locking the list."""

from collections.abc import Iterable

from sabrium._arguments import Bytes
from sabrium._backends.native import Program
from sabrium._errors import BackendError, InvalidInput
from sabrium._session import Session
from sabrium._session.checks import checked_program
from sabrium._vault_map import VAULT_APPROVALS
from sabrium_compiler import Buffer, Image, Peer, Target
from sabrium_compiler.isa._tables import VAULT

from .programs import shipped_program
from .sealing import sealed_operations


def program_digest(image: Image | Bytes) -> bytes:
    """The 32 bytes by which boot firmware approves a program that uses the vault."""
    program = checked_program(image)
    if VAULT not in program.decoded.features:
        raise InvalidInput("this program takes nothing from the vault and gives it nothing, so it needs no approval")
    _require_hidden(program)
    return program.digest


def _require_hidden(program: Program) -> None:
    """The assembler makes no other image."""
    buffers = [buffer for buffer in program.decoded.buffers if buffer.length]
    for direction in {buffer.direction for buffer in buffers}:
        hosts = [buffer for buffer in buffers if (buffer.direction, buffer.peer) == (direction, Peer.HOST)]
        start, end = min((each.address for each in hosts), default=0), max(map(_end, hosts), default=0)
        for buffer in buffers:
            if buffer.peer is not Peer.HOST and buffer.address < end and start < _end(buffer):
                raise InvalidInput(f"the vault's buffer {buffer.name!r} lies where the host could reach it")


def _end(buffer: Buffer) -> int:
    return buffer.address + buffer.length


def shipped_digests(target: Target) -> dict[str, bytes]:
    """Those of the programs for sealed keys, by their names."""
    return {f"{each.name} {step}": shipped_program(each, step, target).digest for each, step in sealed_operations()}


def own_digests(approved: Iterable[Image | Bytes]) -> list[bytes]:
    if not isinstance(approved, list | tuple):
        raise InvalidInput(f"the approved programs must be a list of images, not {type(approved).__name__}")
    digests = list(dict.fromkeys(map(program_digest, approved)))
    if len(digests) > (room := VAULT_APPROVALS - len(list(sealed_operations()))):
        raise InvalidInput(f"the vault has room for {room} programs beside the shipped ones, not {len(digests)}")
    return digests


def boot(core: Session, own: list[bytes]) -> None:
    """Does nothing to a core whose firmware has done it."""
    vault = core._require_vault()
    if not vault.is_locked:
        vault.boot([*shipped_digests(core.target).values(), *own])
    elif own:
        raise BackendError("boot firmware has locked this core's list of programs, so give their digests to that")
