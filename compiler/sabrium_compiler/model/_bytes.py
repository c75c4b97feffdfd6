"""The Bytes instructions."""

from collections.abc import Callable

from ._state import Fields, Phase, State, operands, require_apart, specified


def _source(state: State, fields: Fields) -> bytes:
    return state.read(fields["source"], fields["length"])


def _value(state: State, fields: Fields) -> bytes:
    return state.scalar_plus(fields["scalar"], fields["value"]).to_bytes(2, "little")


def _suffix(state: State, fields: Fields) -> bytes:
    return _value(state, fields)[: fields["suffix"]]


def _absorb(state: State, fields: Fields) -> None:
    state.sponge.absorb(_source(state, fields) + _suffix(state, fields))


def _begin(state: State, fields: Fields) -> None:
    state.sponge.begin(fields["hash"])
    _absorb(state, fields)


def _absorb_message(state: State, fields: Fields) -> None:
    state.sponge.require(Phase.ABSORBING)
    specified(fields["source"] % 8 == 0, "its source is not a multiple of 8")
    for piece in state.take_message():
        state.sponge.absorb(piece)
    state.sponge.absorb(_suffix(state, fields))


def _finish(state: State, fields: Fields) -> None:
    _absorb(state, fields)
    state.sponge.finish()


def _hash(state: State, fields: Fields) -> None:
    _begin(state, fields)
    state.sponge.finish()


def _squeeze(state: State, fields: Fields) -> None:
    state.write(fields["target"], state.sponge.squeeze(fields["length"]))


def _operands(fields: Fields) -> list[range]:
    return operands((fields["source"], fields["length"]), (fields["target"], fields["length"]))


def _copy(state: State, fields: Fields) -> None:
    if fields["source"] != fields["target"]:
        require_apart(*_operands(fields))
    state.write(fields["target"], _source(state, fields))


def _cmov(state: State, fields: Fields) -> None:
    if state.flags[fields["flag"]]:
        _copy(state, fields)


def _compare(state: State, fields: Fields) -> None:
    state.raise_flag(fields["flag"], state.read(fields["target"], fields["length"]) != _source(state, fields))


def _write(state: State, fields: Fields) -> None:
    first, length = fields["source"] % 2, fields["length"]
    state.write(fields["target"], (_value(state, fields) * length)[first : first + length])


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
}

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    _operands(fields)
    _OPERATIONS[mnemonic](state, fields)
