"""Small programs built word by word, run on the core and on the model, and compared byte for byte.

They bypass the assembler, so they can choose slots and addresses and can break the rules.
"""

from dataclasses import dataclass
from random import Random

import pytest

import sabrium
from sabrium_compiler import Buffer, Direction, EncodingError, Image, isa, model
from sabrium_compiler.isa._encoding import needed_features
from sabrium_compiler.isa._tables import BASE, FEATURES, MODULI_BY_CODE, OPERATIONS, SMALL, foundation
from sabrium_compiler.model._ring import pack_fields, unpack_fields
from verif.operations import difference

Q, KEM_Q = isa.MODULI["dilithium"], isa.MODULI["kem"]
HALF = Q // 2
GAMMA2 = ((Q - 1) // 88, (Q - 1) // 32)  # by the field `shift`
W1_BITS = (6, 4)
HASHES = {name: code for code, name in enumerate(isa.ENUMS["HashFunction"])}
SINGLE, SUM, DIFFERENCE = 1, 2, 3

under_each_modulus = pytest.mark.parametrize("q", [pytest.param(each.q, id=each.name) for each in MODULI_BY_CODE])

# The widest field that each instruction unpacks.
UNPACKS = {each.q: {"unpack": 22, "unpack.signed": 23, "unpack.offset": 22} for each in MODULI_BY_CODE}
UNPACKS[KEM_Q] = {"unpack": 12, "unpack.signed": 12, "unpack.offset": 11}

_FIELD_BITS, _SMALL_BITS = 23, 13
_MODULI = {modulus.q: modulus for modulus in MODULI_BY_CODE}
_SPARE_SLOT = 61  # for a modulus whose coefficients are wider than a field
_GUARD_BYTES = 8
_SHOWN = 6


def has_modulus(mnemonic):
    return any(field.name == "modulus" for field in OPERATIONS[mnemonic].format.fields)


def edges_of(q):
    return 0, 1, 2, q - 1, q // 2, q // 2 + 1


@dataclass(frozen=True)
class Region:
    name: str
    address: int
    length: int
    bits: int  # of each field, or 0 for plain bytes
    writer: int  # the address of the first instruction after the region was declared

    def of(self, memory):
        return memory[self.address : self.address + self.length]

    def fields(self, memory):
        return unpack_fields(self.of(memory), self.bits)


class Trial:
    """A program and its byte memory. Random bytes fill all the rest, so a stray write shows.

    `q` is the modulus of the instructions that follow, and may be changed at any point.
    """

    def __init__(self, seed=0, q=Q, features=BASE):
        self.q = q
        self.random = Random(str(seed))
        self.words = []
        self.message = None
        self._features = foundation(features)
        self._is_small = SMALL.feature in features
        self._memory = bytearray(self.random.randbytes(_GUARD_BYTES))
        self._regions = []
        self._unspecified = []
        self._one = self.data("a byte that is 1", b"\1")

    def emit(self, mnemonic, **fields):
        """Append an instruction and return its address."""
        if has_modulus(mnemonic):
            fields = {"modulus": _MODULI[self.q].code, **fields}
        self._features |= needed_features(OPERATIONS[mnemonic], fields, self._features)
        self.words.append(isa.encode(mnemonic, **fields))
        return len(self.words) - 1

    def emit_to(self, target, mnemonic, **fields):
        """Append a jump, branch, call or loop."""
        return self.emit(mnemonic, value=(target - len(self.words)) % 2**16, **fields)

    def data(self, name, content, *, offset=0, bits=0):
        """Place bytes at `offset` past a word boundary, and return their address."""
        self._memory += self.random.randbytes(offset)
        address = len(self._memory)
        self._memory += content
        self._memory += self.random.randbytes(-len(self._memory) % 8 + _GUARD_BYTES)
        self._regions.append(Region(name, address, len(content), bits, len(self.words)))
        return address

    def space(self, name, length, **layout):
        return self.data(name, self.random.randbytes(length), **layout)

    def packed(self, name, values, bits):
        """Place 256 fields, and return their address as a Coefficient instruction takes it."""
        return self.data(name, pack_fields(values, bits), bits=bits) // 8

    def packed_space(self, name, bits):
        return self.space(name, 32 * bits, bits=bits) // 8 if bits else 0

    def ignore(self, address, length):
        self._unspecified.append(slice(address, address + length))

    def polynomial(self, edges=None, low=0, high=None):
        """256 values: as many of the edges as fit, and random ones, in a random order."""
        edges = edges_of(self.q) if edges is None else edges
        if self._is_small and high is None:
            low, high = -(2 ** (_SMALL_BITS - 1)), 2 ** (_SMALL_BITS - 1)
        values = [*edges, *(self.random.randrange(low, high or self.q) for _ in range(256))][:256]
        self.random.shuffle(values)
        return values

    def load(self, slot, coefficients):
        half, bits = self.q // 2, _SMALL_BITS if self._is_small else self.q.bit_length()
        centred = [(value + half) % self.q - half for value in coefficients]
        if bits <= _FIELD_BITS:
            self._unpack(slot, centred, bits)
        else:
            self._unpack(slot, [value % 4 for value in centred], 3)
            self._unpack(_SPARE_SLOT, [value // 4 for value in centred], bits - 2)
            self.emit("scale.add", d=slot, a=_SPARE_SLOT, c=slot, constant=4)

    def _unpack(self, slot, values, bits):
        source = self.packed(f"the input for slot {slot}", values, bits)
        self.emit("unpack.signed", d=slot, store=1, source=source, in_bits=bits)

    def show_slot(self, slot, name=""):
        """Store all bits of a slot, not centred, so that a coefficient which is not fully reduced shows."""
        mnemonic, bits = ("pack.signed", _SMALL_BITS) if self._is_small else ("pack", _FIELD_BITS)
        target = self.packed_space(f"slot {slot} {name}".strip(), bits)
        self.emit(mnemonic, a=slot, combine=SINGLE, target=target, out_bits=bits)
        if self.q.bit_length() > _FIELD_BITS:  # the higher bits show in the low ones of a multiple
            self.emit("scale", d=_SPARE_SLOT, a=slot, constant=4)
            high = self.packed_space(f"four times slot {slot} {name}".strip(), 2)
            self.emit("pack", a=_SPARE_SLOT, combine=SINGLE, target=high, out_bits=2)
        return 8 * target

    def on_x(self, mnemonic, out_bits=0, store=0, **fields):
        """Apply a Coefficient instruction to slot 1, and show what it writes."""
        name = f"from {mnemonic} to {out_bits} bits {fields}"
        target = self.packed_space(f"the bytes {name}", out_bits)
        fields = {"a": 1, "combine": SINGLE, "d": 2 * store} | fields
        self.emit(mnemonic, target=target, out_bits=out_bits, store=store, **fields)
        if store:
            self.show_slot(fields["d"], name)

    def open_sponge(self, function):
        self.emit("hash", hash=HASHES[function], source=self.space("a seed", 32), length=32)

    def show_flag(self, flag, name=""):
        """Store a flag as a byte and clear it. Returns the byte's address."""
        target = self.data(f"flag {flag} {name}".strip(), b"\0")
        self.emit("cmov", target=target, source=self._one, length=1, flag=flag)
        self.emit("clear", flag=flag)
        return target

    def show_scalar(self, scalar):
        target = self.space(f"scalar {scalar}", 2)
        self.emit("write", target=target, length=2, scalar=scalar)
        return target

    def image(self):
        before = Buffer("before", 0, len(self._memory), Direction.INPUT, False)
        after = Buffer("after", 0, len(self._memory), Direction.OUTPUT, False)
        words = (*self.words, isa.encode("halt"))
        reasons = "first reason", "second reason"
        return Image(words, (before, after), reasons, self.message is not None, features=self._features)

    def check(self, core):
        """Fail unless the core ends as the model does, with the same memory. Returns the model's outcome."""
        __tracebackhide__ = True
        image, inputs = self.image(), {"before": bytes(self._memory)}
        outcome = model.run(image, inputs, self.message or b"", target=core.target)
        try:
            memory, ending = core.run(image, inputs, self.message)["after"], "halts"
        except sabrium.Refused as refusal:
            memory, ending = None, f"refuses with '{refusal.reason}'"
        except sabrium.Fault as fault:
            memory, ending = None, f"faults with {fault.code} at {fault.address}"
        if ending != _ending(outcome):
            self._fail(core, [f"the core {ending}, and the model {_ending(outcome)}"])
        if outcome.passed:
            if differences := list(self._differences(bytearray(memory), bytearray(outcome.outputs["after"]))):
                self._fail(core, differences)
            assert core.last_run.attempts == outcome.attempts
        return outcome

    def _differences(self, actual, expected):
        for span in self._unspecified:
            actual[span] = expected[span]
        for region in self._regions:
            if region.of(actual) != region.of(expected):
                place = f"{region.name} (at byte {region.address}, declared before instruction {region.writer})"
                yield f"{place}: {_region_difference(region, actual, expected)}"
                actual[region.address : region.address + region.length] = region.of(expected)
        if actual != expected:
            yield f"memory between the operands: {difference(actual, expected)}"

    def _fail(self, core, differences):
        __tracebackhide__ = True
        lines = [f"With dual issue {'on' if core.dual_issue else 'off'}:", *differences[:_SHOWN]]
        if len(differences) > _SHOWN:
            lines.append(f"and {len(differences) - _SHOWN} more")
        lines += ["The program:", *(f"{address:4} {_listed(word)}" for address, word in enumerate(self.words))]
        pytest.fail("\n".join(lines), pytrace=False)


def _ending(outcome):
    if outcome.fault:
        return f"faults with {outcome.fault.code.name} at {outcome.fault.address}"
    return "halts" if outcome.passed else f"refuses with '{outcome.refusal}'"


def _region_difference(region, actual, expected):
    if not region.bits:
        return difference(region.of(actual), region.of(expected))
    pairs = enumerate(zip(region.fields(actual), region.fields(expected), strict=True))
    wrong = [f"[{i}] is {got}, expected {wanted}" for i, (got, wanted) in pairs if got != wanted]
    return f"{len(wrong)} of 256 fields differ: {'; '.join(wrong[:_SHOWN])}"


def _listed(word):
    try:
        decoded = isa.decode(word, FEATURES)
    except EncodingError:
        return f"illegal {word:#x}"
    return " ".join([decoded.mnemonic, *(f"{name}={value}" for name, value in decoded.fields.items() if value)])
