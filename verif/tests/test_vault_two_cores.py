"""Two cores with different secrets get one random sequence from a hostile host, and must look the same to it.

SABRIUM_VAULT_SEEDS is the number of sequences of each kind.
"""

import os
from itertools import product

import pytest
from bare_core import MAP
from bare_vault import PASSED
from bare_vault import vaults as vaults
from hostile_host import APPROVED, DECLARED, DUMPS, HostileHost
from twin_vaults import TwinVaults
from vault_programs import EVERYWHERE, SHOW_SECRET, shipped

pytestmark = pytest.mark.needs("vault")
each_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("SABRIUM_VAULT_SEEDS", "1"))))

LEAST_TURNS, MOST_TURNS = 250, 2500
FAULTS = ("OUT_OF_RANGE", "SPONGE_ORDER", "CYCLE_LIMIT", "ABORTED", "MESSAGE_OVERFLOW")
WANTED = {
    *FAULTS,
    *("NOT_APPROVED", "NO_DEVICE_SECRET", "NO_KEY"),
    *((name, "passed") for name in APPROVED if name != "stray"),
    *(("make", "refused"), ("use", "refused"), ("stray", "faulted"), ("forgery", "open")),
    *(("greedy", "faulted"), ("greedy", "passed")),
    *(("dump", name) for name in DUMPS),
}


def report(twins, host):
    counts = {"cycles": twins.clock(), **twins.counts, "moves": host.met.total(), "boots": host.seen["boots"]}
    print(", ".join(f"{count} {name}" for name, count in counts.items()))


@each_seed
def test_nothing_differs_but_declared_outputs(vaults, seed):
    """The programs' time depends on no secret, so the cores must agree cycle by cycle."""
    twins = TwinVaults(vaults)
    twins.declared, host = DECLARED, HostileHost(twins, seed)
    host.boot(*APPROVED.values())

    def unreached():
        return (set(product(host.STATES, host.MOVES)) - set(+host.met)) | (WANTED - set(+host.seen))

    for turn in range(MOST_TURNS):
        host.take_a_turn()
        if turn >= LEAST_TURNS and not unreached():
            break
    report(twins, host)
    assert unreached() == set()
    assert twins.counts["declared words"] > 0


class HostOfSealedKeys(HostileHost):
    """The shipped programs declassify some of their time. So this host meddles with a run only for as long as none can
    have ended, and then lets each core finish in its own time. It leaves alone what would tie a result to that time.
    """

    SHORTEST_RUN, UNTRIED_WEIGHT = 1500, 0.1
    USES = (("ml-kem-512", "decaps"), ("ml-dsa-44", "sign"))

    def __init__(self, twins, seed):
        super().__init__(twins, seed)
        self.moves = tuple(sorted(set(self.MOVES) - {"write_message", "enable_interrupts", "access_anywhere"}))
        self.build, self.sealed = twins.cores[0].build, {}

    def meddle(self):
        began = self.twins.clock()
        while self.random.random() < 0.6 and self.twins.clock() - began < self.SHORTEST_RUN / 6:
            self.make_a_move()

    def settle(self):
        def finish(core):
            while (status := core.status()) & {"RUNNING", "WIPING"}:
                if core.read("STATUS") & MAP["STATUS_HUNGRY"]:
                    core.send(b"a message")
                core.wait(100)
            return status, core.fault()

        first, second = self.twins.apart(finish)
        assert first == second

    def pause(self):
        self.meddle()
        self.twins.wait(self.random.randint(1, self.SHORTEST_RUN // 3))
        self.meddle()
        self.settle()

    def run_step(self, slot, step):
        twins, scheme = self.twins, self.USES[slot][0]
        program, buffers = shipped(self.build, scheme, step)
        self.length, twins.declared = len(program.words), program.outputs
        twins.write("CYCLE_LIMIT", 0)
        twins.enclose(program, slot)
        if step == "open":
            keys = dict(zip(twins.cores, self.sealed[scheme][:: self.random.choice([1, 1, -1])], strict=True))
            twins.apart(lambda core: core.write_bytes(program.inputs.start, keys[core]))
        else:
            twins.write_bytes(program.inputs.start, self.random.randbytes(len(program.inputs)))
        self.pause()
        self.start()
        self.pause()
        self.seen[scheme, step, self.state()] += 1
        if "sealed" in buffers and step != "open" and self.state() == "passed":
            sealed = buffers["sealed"]
            self.sealed[scheme] = twins.apart(lambda core: core.read_bytes(sealed.address, sealed.length))
        self.pause()
        self.read_registers()
        for address in (*EVERYWHERE[4 * self.random.randrange(16) :: 64], program.outputs.stop):
            twins.read_bytes(address, 4)
        self.wipe_work()
        self.pause()

    def take_a_turn(self):
        twins = self.twins
        twins.release()
        if "HAS_SECRET" not in twins.vault_status():
            steps = [(scheme, step) for scheme, use in self.USES for step in ("keygen", "import", "open", use)]
            self.boot(*(shipped(self.build, *each)[0] for each in steps))
        possible = [
            (slot, step)
            for slot, (scheme, use) in enumerate(self.USES)
            for step in ("keygen", "import", *["open"] * (scheme in self.sealed), *[use] * (slot in twins.full_slots()))
        ]
        missing = {each[:2] for each in self.unreached()}
        weights = [20 if (self.USES[slot][0], step) in missing else 1 for slot, step in possible]
        self.run_step(*self.random.choices(possible, weights)[0])
        self.dump()

    def unreached(self):
        wanted = {(scheme, step, "passed") for scheme, use in self.USES for step in ("keygen", "import", "open", use)}
        return (wanted | {(scheme, "open", "refused") for scheme, _ in self.USES}) - set(+self.seen)


@each_seed
def test_the_shipped_programs_differ_only_in_outputs_and_declassified_time(vaults, seed):
    twins = TwinVaults(vaults)
    twins.timing_is_declassified, host = True, HostOfSealedKeys(twins, seed)
    twins.restart()
    for turn in range(MOST_TURNS // 5):
        host.take_a_turn()
        if turn >= LEAST_TURNS // 10 and not host.unreached():
            break
    report(twins, host)
    assert host.unreached() == set()
    assert min(twins.counts["declared words"], twins.counts["declassified words"]) > 0


def test_the_twins_notice_a_secret_and_its_time(vaults):
    twins = TwinVaults(vaults)
    twins.boot(SHOW_SECRET, APPROVED["make"])
    twins.enclose(SHOW_SECRET)
    assert twins.run() == PASSED
    with pytest.raises(AssertionError, match="reads"):
        twins.read_span(SHOW_SECRET.outputs)
    twins.release()
    twins.enclose(APPROVED["make"])
    twins.write("INTERRUPT_ENABLE", MAP["INTERRUPT_ENABLE_DONE"])
    vaults[0].entropy_delay = 1
    twins.command("START")
    with pytest.raises(AssertionError, match="different cycles"):
        twins.wait(10_000)
