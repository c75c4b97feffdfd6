"""Seeded random programs, dense in data and bank conflicts: the interlocks must make them mean what the model says."""

from itertools import pairwise

import pytest
from trial import KEM_Q, SINGLE, Q, Trial, has_modulus

from sabrium_compiler import isa
from sabrium_compiler._assembler import assemble_in_order
from sabrium_compiler.isa._description import Control, Engine
from sabrium_compiler.isa._tables import BASE, OPERATIONS
from verif.random_programs.statements import Places, Statements

# A slot keeps its modulus throughout, whichever branches are taken. The two moduli share banks.
SLOTS = {
    "dilithium": {Q: (0, 8, 16, 1, 9, 2, 63)},
    "kem": {KEM_Q: (0, 8, 16, 1, 9, 2, 63)},
    "mixed": {Q: (0, 8, 1, 63), KEM_Q: (16, 24, 9, 2)},
}
ARENA_BYTES = 2048
STEPS = 60
FLAGS = ("f0", "f1", "f2", "f3")


class RandomProgram(Trial):
    """A sequence of steps. Each step is legal by itself, so a branch may skip it and a loop may repeat it."""

    def __init__(self, seed, slots):
        super().__init__(seed)
        self.slots = slots
        places = [(q, slot) for q in slots for slot in slots[q]]
        self.arena = self.space("the shared bytes", ARENA_BYTES)
        names = {q: [f"p[{slot}]" for slot in slots[q]] for q in slots}
        self.statements = Statements(self.random, Places(names, FLAGS, ["n"], self.apart))
        for self.q, slot in places:
            self.load(slot, self.polynomial())
        for _ in range(STEPS):
            if self.random.randrange(7):
                self.assemble(self.random.choices([self.step, self.branch, self.loop], weights=[10, 1, 1])[0]())
            else:
                self.observe()
        for self.q, slot in places:
            self.show_slot(slot)
        for flag in range(4):
            self.show_flag(flag)

    def assemble(self, lines):
        declarations = [f".buffer before: {self.arena}", f".buffer arena: {ARENA_BYTES}", ".poly p[64]", ".scalar n"]
        self.words += assemble_in_order(
            "\n".join([".literal", *declarations, f".flag {', '.join(FLAGS)}", *lines])
        ).words

    def step(self):
        self.q = self.statements.modulus = self.random.choice(list(self.slots))
        operation = self.statements.any_operation(self.random.choice([Engine.STREAM, Engine.ARITHMETIC]))
        return [f".modulus {self.q}", *self.statements.lines(operation)]

    def branch(self):
        return [self.statements.steer(Control.BRANCHES, LABEL="past"), *self.step(), "past:"]

    def loop(self):
        body = [f"set n, {self.random.randint(1, 3)}", "again:", *self.step(), *self.step()]
        return [*body, self.statements.steer(Control.LOOPS, LABEL="again")]

    def observe(self):
        """Keep a trace of values that later steps may overwrite."""
        self.show_flag(self.flag())
        self.emit("pack", a=self.slot(), combine=SINGLE, target=self.packed_space("a glimpse", 2), out_bits=2)

    def apart(self, wanted):
        """Ranges of the arena that share no word."""
        while True:
            spans = [
                (start := self.random.randrange(0, ARENA_BYTES - size, step), start + size) for size, step in wanted
            ]
            if all(stop + 8 <= start for (_, stop), (start, _) in pairwise(sorted(spans))):
                return [f"arena[{start}:{stop}]" for start, stop in spans]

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
        if has_modulus(mnemonic) and name in operation.under and operation.feature.name in BASE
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
