"""The Hints instructions."""

from collections.abc import Callable

from ._ring import N
from ._state import Fields, State, require_apart

_CHUNK = 16  # hints


def _encode(state: State, bitmap: range, listed: range, omega: int) -> bool:
    bits = int.from_bytes(state.read(bitmap.start, len(bitmap)), "little")
    indices: list[int] = []
    counts = []
    for row in range(len(listed) - omega):
        indices += [i for i in range(N) if bits >> (N * row + i) & 1]
        counts.append(min(len(indices), omega))
    state.write(listed.start, bytes(indices[:omega]).ljust(omega, b"\0") + bytes(counts))
    return len(indices) <= omega


def _decode(state: State, bitmap: range, listed: range, omega: int) -> bool:
    """Like the core, it writes a chunk at a time and stops at the first mistake."""
    encoded, position = state.read(listed.start, len(listed)), 0
    for row, end in enumerate(encoded[omega:]):
        if not position <= end <= omega:
            return False
        for first in range(0, N, _CHUNK):
            chunk = 0
            while position < end and 0 <= (hint := encoded[position] - first) < _CHUNK:
                if chunk >> hint:
                    return False
                chunk |= 1 << hint
                position += 1
            state.write(bitmap.start + (N * row + first) // 8, chunk.to_bytes(_CHUNK // 8, "little"))
        if position != end:
            return False
    return not any(encoded[position:omega])


# Each says whether it succeeded.
_OPERATIONS: dict[str, Callable[[State, range, range, int], bool]] = {"hint.encode": _encode, "hint.decode": _decode}

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    rows, omega = fields["rows"], fields["omega"]
    bitmap, listed = state.operands((8 * fields["bitmap"], rows * N // 8), (fields["list"], omega + rows))
    require_apart(bitmap, listed)
    state.raise_flag(fields["flag"], not _OPERATIONS[mnemonic](state, bitmap, listed, omega))
