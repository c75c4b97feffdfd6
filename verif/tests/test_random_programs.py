"""Seeded random programs, dense in data and bank conflicts: the interlocks must make them mean what the model says."""

import pytest
from trial import DIFFERENCE, HASHES, KEM_Q, SINGLE, SUM, UNPACKS, W1_BITS, Q, Trial, has_modulus

from sabrium_compiler import isa
from sabrium_compiler.isa._tables import OPERATIONS

# A slot keeps its modulus throughout, whichever branches are taken. The two moduli share banks.
SLOTS = {
    "dilithium": {Q: (0, 8, 16, 1, 9, 2, 63)},
    "kem": {KEM_Q: (0, 8, 16, 1, 9, 2, 63)},
    "mixed": {Q: (0, 8, 1, 63), KEM_Q: (16, 24, 9, 2)},
}
ARENA_BYTES = 2048
STEPS = 60


class RandomProgram(Trial):
    """A sequence of steps. Each step is legal by itself, so a branch may skip it and a loop may repeat it."""

    def __init__(self, seed, slots):
        super().__init__(seed)
        self.slots = slots
        places = [(q, slot) for q in slots for slot in slots[q]]
        self.arena = self.space("the shared bytes", ARENA_BYTES)
        for self.q, slot in places:
            self.load(slot, self.polynomial())
        for _ in range(STEPS):
            self.random.choices([self.step, self.branch, self.loop, self.observe], weights=[10, 1, 1, 2])[0]()
        for self.q, slot in places:
            self.show_slot(slot)
        for flag in range(4):
            self.show_flag(flag)

    def step(self):
        self.q = self.random.choice(list(self.slots))
        kinds = [self.arithmetic, self.from_polynomials, self.from_bytes, self.sponge, self.move_bytes, self.hints]
        self.random.choices(kinds, weights=[12, 6, 2, 3, 2, 1])[0]()

    def branch(self):
        mnemonic, address = self.random.choice(("branch.set", "branch.clear")), len(self.words)
        self.emit(mnemonic)
        self.step()
        skipped, self.words = self.words[address + 1 :], self.words[:address]
        self.emit(mnemonic, flag=self.flag(), value=len(skipped) + 1)
        self.words += skipped

    def loop(self):
        start = self.emit("set", scalar=1, value=self.random.randint(1, 3)) + 1
        self.step()
        self.step()
        self.emit_to(start, "loop", scalar=1)

    def observe(self):
        """Keep a trace of values that later steps may overwrite."""
        self.show_flag(self.flag())
        self.emit("pack", a=self.slot(), combine=SINGLE, target=self.packed_space("a glimpse", 2), out_bits=2)

    def arithmetic(self):
        sources = {"ntt": "a", "intt": "a", "mul": "ab", "mac": "abc", "msub": "abc", "add": "ab", "sub": "ab"}
        mnemonic, names = self.random.choice([*sources.items(), ("scale", "a"), ("scale.add", "ac")])
        constant = self.random.randrange(self.q) if mnemonic.startswith("scale") else 0
        self.emit(mnemonic, **{name: self.slot() for name in "d" + names}, constant=constant)

    def from_polynomials(self):
        bits, width, gamma = self.random.randint(1, 23), self.random.randint(1, 13), self.random.randrange(2)
        store = {"d": self.slot(), "store": 1}
        near_half = self.q // 2 - self.random.randrange(self.q // 400)  # reached about half the time
        bound = {"constant": near_half, "flag": self.flag()}
        rounding = {"shift": width, "constant": self.random.randrange(8192)}
        only_dilithium = [
            ("power2round", 0, 10, store),
            ("decompose", 0, W1_BITS[gamma], store | {"shift": gamma}),
            ("makehint", W1_BITS[gamma], 1, {"shift": gamma}),
            ("usehint", 1, W1_BITS[gamma], {"shift": gamma}),
        ]
        only_kem = [("compress", 0, self.random.randint(1, 11), {})] * 3
        mnemonic, in_bits, out_bits, fields = self.random.choice(
            [
                ("move", 0, 0, store | bound),
                ("check", 0, 0, bound),
                ("pack", 0, bits, {}),
                ("pack.signed", 0, bits, bound),
                ("pack.offset", 0, bits, {"shift": self.random.randrange(23)}),
                ("round", self.random.randint(0, width), self.random.randint(1, width), rounding),
                *(only_dilithium if self.q == Q else only_kem),
            ]
        )
        combine = self.random.choice((SINGLE, SUM, DIFFERENCE))
        x = {"a": self.slot(), "b": 0 if combine == SINGLE else self.slot(), "combine": combine}
        self.emit(mnemonic, **x, **self.paths(in_bits, out_bits), **fields)

    def from_bytes(self, sponge=0):
        if not sponge and self.random.randrange(8) == 0:
            self.emit("zero", d=self.slot(), store=1)
        widest = UNPACKS[self.q] | ({"decompress": 11} if self.q == KEM_Q else {})
        mnemonic = self.random.choice((*widest, "sample.binomial"))
        if mnemonic == "sample.binomial":
            fields = self.paths(2 * self.random.randint(1, 6), self.random.choice((0, 13)))
        else:
            fields = self.paths(self.random.randint(1, widest[mnemonic]), 0)
            fields["shift"] = self.random.randint(0, widest[mnemonic]) if mnemonic == "unpack.offset" else 0
        self.emit(mnemonic, d=self.slot(), store=1, **fields | ({"sponge": 1, "source": 0} if sponge else {}))

    def sponge(self):
        length = self.random.randrange(300)
        function, (source, target) = HASHES[self.random.choice(("shake128", "shake256"))], self.apart(length, length)
        self.emit("hash", hash=function, source=source, length=length, suffix=2, scalar=1, value=length)
        self.arithmetic()
        if self.random.randrange(2):
            self.from_bytes(sponge=1)
        endings = [
            ("squeeze", {"target": target, "length": length}),
            ("sample.uniform", {"in_bits": 24 if self.q == Q else 12}),
        ]
        if self.q == Q:
            endings.append(("sample.eta", {"in_bits": 4, "shift": self.random.randint(1, 2)}))
            endings.append(("sample.ball", {"constant": self.random.randint(1, 64)}))
        mnemonic, fields = self.random.choice(endings)
        self.emit(mnemonic, **fields | ({} if mnemonic == "squeeze" else {"d": self.slot(), "store": 1, "sponge": 1}))

    def move_bytes(self):
        mnemonic, length = self.random.choice(("copy", "cmov", "compare")), self.random.randrange(100)
        source, target = self.apart(length, length)
        self.emit(mnemonic, source=source, target=target, length=length, flag=0 if mnemonic == "copy" else self.flag())

    def hints(self):
        """Whatever the bitmap, the encoder gives a well-formed list."""
        rows, omega = self.random.randint(1, 4), self.random.randint(1, 255)
        bitmap, encoded = self.apart(32 * rows, omega + rows)
        for mnemonic in ("hint.encode", "hint.decode"):
            self.emit(mnemonic, bitmap=bitmap // 8, list=encoded, rows=rows, omega=omega, flag=self.flag())

    def paths(self, in_bits, out_bits):
        source, target = self.apart(32 * in_bits, 32 * out_bits)
        addresses = {"source": source // 8 if in_bits else 0, "target": target // 8 if out_bits else 0}
        return {"in_bits": in_bits, "out_bits": out_bits, **addresses}

    def apart(self, first, second):
        """Addresses of two ranges in the arena that share no word, even if moved down to a word boundary."""
        while True:
            a, b = (self.arena + self.random.randrange(ARENA_BYTES - length) for length in (first, second))
            if a + first + 8 <= b or b + second + 8 <= a:
                return a, b

    def slot(self):
        return self.random.choice(self.slots[self.q])

    def flag(self):
        return self.random.randrange(4)


PROGRAMS = list(enumerate(["mixed", "dilithium", "kem"] * 6))


def test_the_programs_use_every_instruction_of_the_engines_under_each_of_its_moduli():
    words = [isa.decode(word) for seed, moduli in PROGRAMS for word in RandomProgram(seed, SLOTS[moduli]).words]
    used = {(word.mnemonic, word.fields["modulus"]) for word in words if "modulus" in word.fields}
    assert used == {
        (mnemonic, code)
        for mnemonic, operation in OPERATIONS.items()
        for code, name in enumerate(isa.MODULI)
        if has_modulus(mnemonic) and name in operation.under
    }


@pytest.mark.parametrize(
    ("seed", "moduli"),
    [PROGRAMS[0], *(pytest.param(*each, marks=pytest.mark.long_on_bluesim) for each in PROGRAMS[1:])],
)
@pytest.mark.each_build
def test_a_random_program_means_the_same_with_dual_issue_on_and_off(core, seed, moduli):
    program, cycles = RandomProgram(seed, SLOTS[moduli]), {}
    for core.dual_issue in (False, True):
        assert program.check(core).passed
        cycles[core.dual_issue] = core.last_run.cycles
    assert cycles[True] < cycles[False]
