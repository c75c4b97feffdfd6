"""The Bytes and Hints instructions."""

from collections.abc import Callable

from ._ring import N
from ._state import Fields, Phase, State


def _source(state: State, fields: Fields) -> bytes:
    return state.read(fields["source"], fields["length"])


def _value(state: State, fields: Fields) -> bytes:
    return state.scalar_plus(fields["scalar"], fields["value"]).to_bytes(2, "little")


def _begin(state: State, fields: Fields) -> None:
    state.sponge.begin(fields["hash"])


def _absorb(state: State, fields: Fields) -> None:
    state.sponge.absorb(_source(state, fields) + _value(state, fields)[: fields["suffix"]])


def _absorb_message(state: State, fields: Fields) -> None:
    state.sponge.require(Phase.ABSORBING)
    for piece in state.take_message():
        state.sponge.absorb(piece)


def _finish(state: State, fields: Fields) -> None:
    state.sponge.finish()


def _hash(state: State, fields: Fields) -> None:
    for step in (_begin, _absorb, _finish):
        step(state, fields)


def _squeeze(state: State, fields: Fields) -> None:
    state.write(fields["target"], state.sponge.squeeze(fields["length"]))


def _copy(state: State, fields: Fields) -> None:
    state.write(fields["target"], _source(state, fields))


def _cmov(state: State, fields: Fields) -> None:
    old, new = state.read(fields["target"], fields["length"]), _source(state, fields)
    state.write(fields["target"], new if state.flags[fields["flag"]] else old)


def _compare(state: State, fields: Fields) -> None:
    state.raise_flag(fields["flag"], state.read(fields["target"], fields["length"]) != _source(state, fields))


def _write(state: State, fields: Fields) -> None:
    state.write(fields["target"], (_value(state, fields) * fields["length"])[: fields["length"]])


def _hint_encode(state: State, fields: Fields) -> None:
    rows, omega = fields["rows"], fields["omega"]
    bitmap = int.from_bytes(state.read(8 * fields["bitmap"], rows * N // 8), "little")
    indices: list[int] = []
    counts = []
    for row in range(rows):
        indices += [i for i in range(N) if bitmap >> (N * row + i) & 1]
        counts.append(min(len(indices), omega))
    state.write(fields["list"], bytes(indices[:omega]).ljust(omega, b"\0") + bytes(counts))
    state.raise_flag(fields["flag"], len(indices) > omega)


def _hint_decode(state: State, fields: Fields) -> None:
    rows, omega = fields["rows"], fields["omega"]
    encoded = state.read(fields["list"], omega + rows)
    indices, counts = encoded[:omega], encoded[omega:]
    bitmap, start, malformed = 0, 0, any(indices[counts[-1] :])
    for row, end in enumerate(counts):
        in_row = list(indices[start:end])
        malformed |= not start <= end <= omega or in_row != sorted(set(in_row))
        for index in in_row:
            bitmap |= 1 << (N * row + index)
        start = end
    state.write(8 * fields["bitmap"], bitmap.to_bytes(rows * N // 8, "little"))
    state.raise_flag(fields["flag"], malformed)


_OPERATIONS: dict[str, Callable[[State, Fields], None]] = {
    "hash": _hash,
    "begin": _begin,
    "absorb": _absorb,
    "absorb.message": _absorb_message,
    "finish": _finish,
    "squeeze": _squeeze,
    "copy": _copy,
    "cmov": _cmov,
    "compare": _compare,
    "write": _write,
    "hint.encode": _hint_encode,
    "hint.decode": _hint_decode,
}

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    _OPERATIONS[mnemonic](state, fields)
