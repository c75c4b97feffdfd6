"""Seeded random programs, dense in data and bank conflicts: the interlocks must make them mean what the model says."""

import pytest
from trial import DIFFERENCE, HALF, HASHES, SINGLE, SUM, W1_BITS, Q, Trial

SLOTS = (0, 8, 16, 1, 9, 2, 63)
ARENA_BYTES = 2048
STEPS = 60


class RandomProgram(Trial):
    """A sequence of steps. Each step is legal by itself, so a branch may skip it and a loop may repeat it."""

    def __init__(self, seed):
        super().__init__(seed)
        self.arena = self.space("the shared bytes", ARENA_BYTES)
        for slot in SLOTS:
            self.load(slot, self.polynomial())
        for _ in range(STEPS):
            self.random.choices([self.step, self.branch, self.loop, self.observe], weights=[10, 1, 1, 2])[0]()
        for slot in SLOTS:
            self.show_slot(slot)
        for flag in range(4):
            self.show_flag(flag)

    def step(self):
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
        constant = self.random.randrange(Q) if mnemonic.startswith("scale") else 0
        self.emit(mnemonic, **{name: self.slot() for name in "d" + names}, constant=constant)

    def from_polynomials(self):
        bits, width, gamma = self.random.randint(1, 23), self.random.randint(1, 13), self.random.randrange(2)
        store = {"d": self.slot(), "store": 1}
        bound = {"constant": HALF - self.random.randrange(20_000), "flag": self.flag()}  # reached about half the time
        rounding = {"shift": width, "constant": self.random.randrange(8192)}
        mnemonic, in_bits, out_bits, fields = self.random.choice(
            [
                ("move", 0, 0, store | bound),
                ("check", 0, 0, bound),
                ("pack", 0, bits, {}),
                ("pack.signed", 0, bits, bound),
                ("pack.offset", 0, bits, {"shift": self.random.randrange(23)}),
                ("round", self.random.randint(0, width), self.random.randint(1, width), rounding),
                ("power2round", 0, 10, store),
                ("decompose", 0, W1_BITS[gamma], store | {"shift": gamma}),
                ("makehint", W1_BITS[gamma], 1, {"shift": gamma}),
                ("usehint", 1, W1_BITS[gamma], {"shift": gamma}),
            ]
        )
        combine = self.random.choice((SINGLE, SUM, DIFFERENCE))
        x = {"a": self.slot(), "b": 0 if combine == SINGLE else self.slot(), "combine": combine}
        self.emit(mnemonic, **x, **self.paths(in_bits, out_bits), **fields)

    def from_bytes(self, sponge=0):
        mnemonic = self.random.choice(("unpack", "unpack.signed", "unpack.offset", "sample.binomial"))
        if mnemonic == "sample.binomial":
            fields = self.paths(2 * self.random.randint(1, 6), self.random.choice((0, 13)))
        else:
            fields = self.paths(self.random.randint(1, 22), 0)
            fields["shift"] = self.random.randrange(23) if mnemonic == "unpack.offset" else 0
        self.emit(mnemonic, d=self.slot(), store=1, **fields | ({"sponge": 1, "source": 0} if sponge else {}))

    def sponge(self):
        length = self.random.randrange(300)
        function, (source, target) = HASHES[self.random.choice(("shake128", "shake256"))], self.apart(length, length)
        self.emit("hash", hash=function, source=source, length=length, suffix=2, scalar=1, value=length)
        self.arithmetic()
        if self.random.randrange(2):
            self.from_bytes(sponge=1)
        mnemonic, fields = self.random.choice(
            [
                ("sample.uniform", {"in_bits": 24}),
                ("sample.eta", {"in_bits": 4, "shift": self.random.randint(1, 2)}),
                ("sample.ball", {"constant": self.random.randint(1, 64)}),
                ("squeeze", {"target": target, "length": length}),
            ]
        )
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
        return self.random.choice(SLOTS)

    def flag(self):
        return self.random.randrange(4)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long_on_bluesim) for seed in range(1, 20))])
def test_a_random_program_means_the_same_with_dual_issue_on_and_off(core, seed):
    program, cycles = RandomProgram(seed), {}
    for core.dual_issue in (False, True):
        assert program.check(core).passed
        cycles[core.dual_issue] = core.last_run.cycles
    assert cycles[True] < cycles[False]
