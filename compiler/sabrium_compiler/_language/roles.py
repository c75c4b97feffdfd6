"""The directives that declare inputs and outputs, and what the vault asks of its own."""

from collections.abc import Iterable

from .._errors import AssemblyError
from .._image import VAULT_ROLES, Direction, Peer
from ..isa._tables import MACHINE
from .syntax import Declaration


def directive_for(direction: Direction, peer: Peer) -> str:
    return f".{direction.name}{f'.{peer.name}' * (peer is not Peer.HOST)}".lower()


BUFFER_ROLES = {directive_for(*role): role for role in (*((each, Peer.HOST) for each in Direction), *VAULT_ROLES)}
VAULT_DIRECTIVES = tuple(directive_for(*role) for role in VAULT_ROLES)


def leading_directives(used: Iterable[str]) -> tuple[str, ...]:
    """Those whose buffers lie first, in this order and with no gap. A vault allows the host one stretch each way."""
    return (".input",) if set(used).isdisjoint(VAULT_DIRECTIVES) else (".input", ".output")


def vault_lengths(directive: str) -> range:
    peer = BUFFER_ROLES[directive][1]
    if peer is Peer.DEVICE_SECRET:
        return range(MACHINE.device_secret_bytes, MACHINE.device_secret_bytes + 1)
    return range(1, (MACHINE.key_slot_bytes if peer is Peer.KEY else MACHINE.bytes) + 1)


def check_vault_length(directive: str, declaration: Declaration, length: int) -> None:
    if length not in (lengths := vault_lengths(directive)):
        wanted = f"{lengths[0]} to {lengths[-1]:,}" if len(lengths) > 1 else str(lengths[0])
        cause = f"'{declaration.name}' has {length:,} bytes, and {directive} takes {wanted}"
        raise AssemblyError(declaration.location, cause)
