"""The Coefficient instructions: their operands, their check and their results."""

from operator import add, and_, sub

from ..isa import ENUMS
from ..isa._encoding import RESULT_BYTES, coefficient_count
from ..isa._tables import BASE, MACHINE, OPERATIONS
from ._lane_functions import REDUCTIONS, SAMPLERS, STEPS
from ._ring import FIELD_BITS, N, Polynomial, pack_fields, unpack_fields
from ._state import Fields, State, require_apart, specified

_CONSTANT_IS_NO_BOUND = frozenset({"round", "sample.ball", "fill", "shift.signed"})

MNEMONICS = frozenset({*STEPS, *SAMPLERS, *REDUCTIONS})


def _operand(state: State, mnemonic: str, fields: Fields) -> Polynomial:
    combine, q = ENUMS["Combine"][fields["combine"]], fields["q"]
    if combine == "none":
        return [0] * N
    a = state.polynomial(fields["a"], q)
    if combine == "single":
        return a
    function = and_ if mnemonic == "and" else add if combine == "sum" else sub
    return [x % q for x in map(function, a, state.polynomial(fields["b"], q))]


def _require_own_fields(mnemonic: str, fields: Fields) -> None:
    """An instruction outside `base` may use only the fields that its operands give."""
    operation = OPERATIONS[mnemonic]
    own = {name for operand in operation.operands for name in operand.fields} | operation.implies.keys()
    own |= {"sponge"} if "source" in own else set()
    own |= {"combine"} if "a" in own else set()
    stray = [
        name for name in ("combine", "sponge", "in_bits", "out_bits", "constant") if fields[name] and name not in own
    ]
    stray += [name for name, value in operation.implies.items() if fields[name] != value]
    stray += ["store"] * (fields["store"] != ("D" in operation.accesses))
    specified(not stray, f"it has no use for its {' and '.join(stray)}")


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    q, n = state.modulus(fields), coefficient_count(fields)
    fields = {**fields, "q": q}
    in_bits, out_bits = fields["in_bits"], fields["out_bits"]
    written = RESULT_BYTES if mnemonic in REDUCTIONS else n * out_bits // 8
    source, target = state.operands((8 * fields["source"], n * in_bits // 8), (8 * fields["target"], written))
    bound = 0 if mnemonic in _CONSTANT_IS_NO_BOUND else fields["constant"]
    if fields["sponge"] or mnemonic in SAMPLERS:
        state.sponge.require_words()
    else:
        require_apart(source, target)
    if OPERATIONS[mnemonic].feature.name not in BASE:
        _require_own_fields(mnemonic, fields)

    if mnemonic in REDUCTIONS:
        result = REDUCTIONS[mnemonic](_operand(state, mnemonic, fields)[:n], fields)
        state.write(target.start, result.to_bytes(RESULT_BYTES, "little"))
        return
    if mnemonic in SAMPLERS:
        specified(out_bits <= 8, "its output's fields are wider than 8 bits")
        values, outputs = SAMPLERS[mnemonic](state.sponge, fields)
        state.sponge.close()
    else:
        data = state.sponge.squeeze(len(source)) if fields["sponge"] else state.read(source.start, len(source))
        if not (out_bits or fields["store"] or bound or mnemonic == "twiddles"):
            return
        fs = unpack_fields(data, in_bits)
        values, outputs = STEPS[mnemonic](_operand(state, mnemonic, fields), fs, fields)
        if mnemonic == "unpack":
            state.raise_flag(fields["flag"], bound > 0 and max(fs) >= q)

    values = values[:n] + [0] * (N - n)
    largest = max(map(abs, values))
    if not (fields["ring"] and OPERATIONS[mnemonic].unreduced):
        specified(largest < q, f"a value is not between -{q} and {q}")
        values = [v % q for v in values]
    if out_bits > FIELD_BITS and not fields["ring"]:
        outputs = [output % (1 << FIELD_BITS) for output in outputs]
    if out_bits:
        state.write(target.start, pack_fields(outputs, out_bits)[: len(target)])
    if mnemonic == "twiddles":
        specified(n == N and fields["d"] < MACHINE.twiddle_tables, "it does not fill one of the tables")
        state.twiddles[fields["d"]] = values
    elif fields["store"]:
        state.slots[fields["d"]] = values
    state.raise_flag(fields["flag"], 0 < bound <= largest)
