"""The Bytes instructions."""

from collections.abc import Callable
from operator import xor

from ._state import Fields, Phase, State, require_apart, specified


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


def _operands(state: State, fields: Fields) -> list[range]:
    return state.operands((fields["source"], fields["length"]), (fields["target"], fields["length"]))


def _copy(state: State, fields: Fields) -> None:
    if fields["source"] != fields["target"]:
        require_apart(*_operands(state, fields))
    state.write(fields["target"], _source(state, fields))


def _cmov(state: State, fields: Fields) -> None:
    if state.flags[fields["flag"]]:
        _copy(state, fields)


def _compare(state: State, fields: Fields) -> None:
    state.raise_flag(fields["flag"], state.read(fields["target"], fields["length"]) != _source(state, fields))


def _write(state: State, fields: Fields) -> None:
    first, length = fields["source"] % 2, fields["length"]
    state.write(fields["target"], (_value(state, fields) * length)[first : first + length])


def _xor(state: State, fields: Fields) -> None:
    source, target = _operands(state, fields)
    require_apart(source, target)
    state.write(target.start, bytes(map(xor, state.read(target.start, len(target)), _source(state, fields))))


def _scalar_length(fields: Fields) -> int:
    specified(1 <= fields["length"] <= 4 and not fields["value"], "it has a value, or its length is not 1 to 4")
    return fields["length"]


def _load(state: State, fields: Fields) -> None:
    specified(not fields["target"], "it has a target")
    state.set_scalar(fields["scalar"], int.from_bytes(state.read(fields["source"], _scalar_length(fields)), "little"))


def _store(state: State, fields: Fields) -> None:
    specified(not fields["source"], "it has a source")
    state.write(fields["target"], state.scalars[fields["scalar"]].to_bytes(4, "little")[: _scalar_length(fields)])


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
    "xor": _xor,
    "load": _load,
    "store": _store,
}

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    _operands(state, fields)
    _OPERATIONS[mnemonic](state, fields)
