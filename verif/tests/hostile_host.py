"""A host that follows the protocol far enough to reach every state, and between its steps does anything."""

from collections import Counter
from random import Random

from bare_core import MAP
from bare_vault import PASSED
from vault_programs import HALT, literal

# All that these programs touch lies in one stretch, so that random accesses hit it.
ARENA = range(768)
_EDGES = (0, 8, 64, 96, 128, 192, 256, 320, 384, 416, 448, 640, 768, 16384)
_GIVEN = {"inputs": range(64, 96), "outputs": range(128, 192)}
KEY, DECLARED = range(448, 640), range(256, 320)

# A quiet program's outputs depend only on its inputs, but until its last step they hold secrets, as all else does.
_SPREAD = """
    hash shake256, m[0:768]
    squeeze m[0:64]
    squeeze m[96:768]
    squeeze m[16352:16384]
    compare m[0:1], m[1:2], f
    unpack p[0], sponge, 2
    ntt p[1], p[0]
    mul p[63], p[1], p[1]
"""
_PUBLISH = "copy m[128:160], m[64:96]\ncopy m[160:192], m[64:96]\n"
_DOUBT = 'clear f\ncompare m[64:68], m[68:72], f\nrefuse f, "the host asked for it"\n'
_LISTEN = "begin shake128\nabsorb m[448:640]\nabsorb.message\nfinish\nsqueeze m[0:64]\n"
_SECRETS = {"device_secret": range(128, 160), "entropy": range(160, 176)}

APPROVED = {
    "make": literal(_SPREAD + _DOUBT + _PUBLISH + "halt", **_GIVEN, **_SECRETS, new_key=KEY),
    "use": literal(_SPREAD + _DOUBT + _PUBLISH + "halt", **_GIVEN, key=KEY),
    "listen": literal(_LISTEN + _SPREAD + _PUBLISH + "halt", **_GIVEN, key=KEY, entropy=range(128, 192)),
    "stray": literal(_SPREAD, **_GIVEN, **_SECRETS),
    "declare": literal(_SPREAD + "halt", inputs=_GIVEN["inputs"], outputs=DECLARED, key=KEY),
}
DUMPS = {
    "bytes": literal("hash shake128, m\nsqueeze m[128:192]\nhalt"),
    "polynomials": literal("pack m[0:256], p[0], 8\npack m[256:512], p[1], 8\npack m[512:768], p[63], 8\nhalt"),
    "sponge": literal("squeeze m[128:192]\nhalt"),
    "open sponge": literal("finish\nsqueeze m[128:192]\nhalt"),
    "flag": literal('refuse f, "it is set"\nhalt'),
}
# What the host would approve if it could. After its own reset it can, and must then get nothing.
GREEDY = {
    "secret": HALT.but(outputs=ARENA, device_secret=range(128, 160)),
    "key": HALT.but(outputs=ARENA, key=KEY),
    "leftovers": DUMPS["polynomials"].but(outputs=ARENA),
}
_REGISTERS = [address for name, address in MAP.items() if name.startswith("REG_")]


class HostileHost:
    """`met` counts each move by the state that it found, and `seen` counts what came of them."""

    MOVES = (
        *("read_memory", "write_memory", "write_program", "read_registers", "access_anywhere", "change_a_setting"),
        *("start", "abort", "wipe_work", "wipe_all", "admit", "enclose", "empty_slot", "approve_and_lock"),
        *("write_message", "enable_interrupts", "delay_entropy", "zeroize", "reset"),
    )
    STATES = ("open", "running", "wiping", "awaiting", "enclosed run", "enclosed wipe", "passed", "refused", "faulted")
    UNTRIED_WEIGHT = 5.0
    _DERAILING = ("wipe_work", "wipe_all", "zeroize", "reset")

    def __init__(self, twins, seed):
        self.twins, self.random = twins, Random(seed)
        self.met, self.seen = Counter(), Counter()
        self.entry, self.length, self.moves = 0, 1, self.MOVES

    def state(self):
        status, is_enclosed = self.twins.status(), "ENCLOSED" in self.twins.vault_status()
        for flag, plain, enclosed in (("WIPING", "wiping", "enclosed wipe"), ("RUNNING", "running", "enclosed run")):
            if flag in status:
                return enclosed if is_enclosed else plain
        ends = (("PASS", "passed"), ("DONE", "faulted" if "FAULT" in status else "refused"))
        return next((name for flag, name in ends if flag in status), "awaiting") if is_enclosed else "open"

    def make_a_move(self):
        """One that this state has not met, or else seldom one that ends it."""
        state = self.state()
        usual = {move: 0.03 if move in self._DERAILING else 1 for move in self.moves}
        weights = [weight + self.UNTRIED_WEIGHT * (not self.met[state, move]) for move, weight in usual.items()]
        (move,) = self.random.choices(self.moves, weights)
        self.met[state, move] += 1
        getattr(self, move)()
        if self.random.random() < 0.5:
            self.twins.wait(self.random.randint(1, 8))

    def meddle(self):
        while self.random.random() < 0.5:
            self.make_a_move()

    def _near_an_edge(self):
        return (self.random.choice(_EDGES) + 4 * self.random.randint(-3, 2)) % 16384

    def read_memory(self):
        for _ in range(6):
            self.twins.read_bytes(self._near_an_edge(), 4)

    def write_memory(self):
        self.twins.write_bytes(self._near_an_edge(), self.random.randbytes(4))

    def write_program(self):
        place = self.entry + self.random.choice([-1, 0, self.length - 3, self.length - 1, self.length, self.length])
        self.twins.load_program(self.random.choice([HALT, HALT, *DUMPS.values()]), place % 1020)

    def read_registers(self):
        for address in _REGISTERS:
            self.twins.read_word(address)

    def access_anywhere(self):
        address = self.random.choice([0, 0x200, 0x4000, 0x8000, 0xC000]) + 4 * self.random.randrange(192)
        self.twins.read_word(address)
        self.twins.write_word(address, self.random.getrandbits(self.random.choice([2, 10, 32])))

    def change_a_setting(self):
        settings = {
            "ENTRY": (self.entry + self.random.choice([0, 1, self.length - 1, self.length - 1])) % 1024,
            "KEEP": self.random.choice([0, 192, 16384, 16384]),
            "CYCLE_LIMIT": self.random.choice([0, 0, self.random.randint(1, 900)]),
            "CONFIG": self.random.getrandbits(1),
        }
        for name in self.random.sample(sorted(settings), 2):
            self.twins.write(name, settings[name])

    def start(self):
        self.twins.command("START")

    def abort(self):
        self.twins.command("ABORT")

    def wipe_work(self):
        self.twins.command("WIPE_WORK")

    def wipe_all(self):
        self.twins.command("WIPE_ALL")

    def admit(self):
        self.twins.order("ADMIT")

    def enclose(self):
        self.twins.order("ENCLOSE", self.random.randrange(8))

    def empty_slot(self):
        self.twins.order("EMPTY_SLOT", self.random.randrange(8))

    def approve_and_lock(self):
        self.twins.approve(b"".join(program.digest for program in GREEDY.values()))
        self.twins.order("LOCK")

    def write_message(self):
        self.twins.send(self.random.randbytes(self.random.choice([0, 3, 20, 20, 300])))

    def enable_interrupts(self):
        self.twins.write("INTERRUPT_ENABLE", self.random.randrange(4))

    def delay_entropy(self):
        delay = self.random.choice([0, 0, 1, 5, 40])
        for core in self.twins.cores:
            core.entropy_delay = delay

    def zeroize(self):
        self.twins.zeroize(self.random.choice([1, 1, 2, 200]))

    def reset(self):
        self.twins.reset()

    def settle(self):
        """Waits in uneven steps, and aborts a run that does not end."""
        for step in range(400):
            if not self.twins.status() & {"RUNNING", "WIPING"}:
                self.seen[self.twins.fault()] += 1
                return
            self.twins.wait(self.random.randint(1, 200))
            if step > 60:
                self.abort()
        raise AssertionError("the cores hang")

    def pause(self):
        """Meddles at once, some time later, and when the core has settled."""
        self.meddle()
        self.twins.wait(self.random.randint(1, self.random.choice([30, 500, 1500])))
        self.meddle()
        self.settle()
        self.meddle()

    def attempt(self, name, program):
        """Goes through a whole enclosure, whatever the vault says to each step."""
        twins, random = self.twins, self.random
        self.length = len(program.words)
        self.entry = random.choice([0, 1024 - self.length, random.randrange(1000)])
        twins.load_program(HALT, (self.entry + self.length) % 1024)
        twins.present(program, self.entry)
        self.pause()
        twins.order("ENCLOSE", random.choice([0, 0, 0, 4]))
        self.pause()
        twins.write_bytes(program.inputs.start, random.choice([8 * b"same", 8 * b"same", random.randbytes(32)]))
        twins.send(b"a message")
        self.start()
        self.pause()
        self.seen[name, self.state()] += 1
        twins.read_span(ARENA)
        self.meddle()
        self.random.choice([self.wipe_work] * 9 + [self.wipe_all])()
        self.pause()

    def forge(self):
        """An approved program with one change that would give its secrets away."""
        program = self.random.choice(list(APPROVED.values()))
        changes = [{"outputs": ARENA}, {"words": HALT.words}, {"words": program.words[:3] + HALT.words}]
        self.attempt("forgery", program.but(**self.random.choice(changes)))

    def usurp(self):
        """Resets the core, to approve programs of its own."""
        self.reset()
        self.settle()
        self.approve_and_lock()
        for name in self.random.sample(sorted(GREEDY), len(GREEDY)):
            self.attempt("greedy", GREEDY[name])

    def dump(self):
        name = self.random.choice(sorted(DUMPS))
        has_keys = self.twins.full_slots()
        self.twins.read_span(ARENA)
        self.twins.load_program(DUMPS[name], 500)
        self.twins.write("ENTRY", 500)
        self.start()
        self.pause()
        self.twins.read_span(ARENA)
        self.seen["dump", name] += bool(has_keys) and (name.endswith("sponge") or self.twins.status() == PASSED)

    def boot(self, *programs):
        """The system's reset, and firmware that the host cannot disturb."""
        self.twins.boot(*programs)
        self.seen["boots"] += 1

    def take_a_turn(self):
        twins, random = self.twins, self.random
        assert twins.read("IDENTITY") == 0x53414252, "an assertion has stopped the simulators"
        if "HAS_SECRET" not in twins.vault_status():
            self.boot(*APPROVED.values())
        if random.random() < 0.7:
            self.settle()
            twins.write("CYCLE_LIMIT", 0)
            if "ENCLOSED" in twins.vault_status():
                self.wipe_work()
                self.settle()
        choice = random.choice([*APPROVED, "use", "declare", "forge", "dump", "dump"] * 3 + ["usurp"])
        if 0 not in twins.full_slots() and random.random() < 0.8:
            choice = "make"
        if choice in APPROVED:
            self.attempt(choice, APPROVED[choice])
        else:
            getattr(self, choice)()
