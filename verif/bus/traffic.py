"""Small programs, and random accesses aimed at the bytes, the code and the settings that they use."""

import random

from sabrium_compiler.isa import ENUMS, encode

from .host import Write
from .register_map import ALL_STROBES, COMMAND, INSTRUCTION_STRIDE, REGISTER, STATUS, WINDOW, in_window

HOT_BYTES = 32
RESULT, RESULT_BYTES = 64, 32

_HALT = encode("halt")
SHORT_ENTRIES, LONG_ENTRY, ENDLESS_ENTRY = (0, 3), 8, 1023


def _stamp(entry: int, value: int) -> int:
    """The instruction that the traffic rewrites. Any mixture of the words of two of these is legal."""
    return encode("write", target=2 * entry, length=2, value=value)


PROGRAMS = {
    **{
        entry: (encode("copy", source=8, target=20 + entry, length=7), _stamp(entry, 0), _HALT)
        for entry in SHORT_ENTRIES
    },
    LONG_ENTRY: (
        encode("begin", hash=ENUMS["HashFunction"].index("shake128")),
        encode("absorb", source=0, length=HOT_BYTES),
        encode("absorb.message"),
        encode("finish"),
        encode("unpack", d=0, store=1, sponge=1, in_bits=4),
        encode("ntt", d=1, a=0),
        encode("pack", a=1, combine=ENUMS["Combine"].index("single"), target=RESULT // 8, out_bits=1),
        _HALT,
    ),
    ENDLESS_ENTRY: (encode("jump", value=0),),
}

# A stray write to one of these would end the bench's runs, or hide their ends.
_SPARED = {REGISTER[name] for name in ("COMMAND", "ENTRY", "CYCLE_LIMIT", "KEEP", "INTERRUPT_ENABLE")}
_SPARED |= {REGISTER["MESSAGE_DATA"], REGISTER["MESSAGE_END"]}


def _any_address(rng: random.Random) -> int:
    """Often a register's address with one more bit set, which a decoder that skips bits would take for it."""
    alias = rng.choice(list(REGISTER.values())) | 1 << rng.randrange(2, 16)
    return rng.choice((alias, rng.randrange(0x80), rng.randrange(0x1_0000), WINDOW["PROGRAM"] + rng.randrange(64)))


def setting_write(rng: random.Random) -> Write:
    values = {
        "CONFIG": rng.getrandbits(32),
        "ENTRY": rng.choice(SHORT_ENTRIES),
        "CYCLE_LIMIT": rng.getrandbits(32) | 1 << 20,
        "KEEP": rng.randrange(8, HOT_BYTES),
    }
    name = rng.choice(list(values))
    return Write(REGISTER[name], values[name])


def _stray(rng: random.Random) -> Write:
    address, strobes = _any_address(rng) & ~3, rng.choice((ALL_STROBES, rng.randrange(16)))
    if address in _SPARED or (in_window("PROGRAM", address) and address % INSTRUCTION_STRIDE < 12):
        return Write(address, rng.choice(list(COMMAND.values())), rng.randrange(ALL_STROBES))
    return Write(address, rng.getrandbits(32), strobes)


def code_write(rng: random.Random) -> Write:
    entry, part = rng.choice(SHORT_ENTRIES), rng.choice((1, 2))
    address = WINDOW["PROGRAM"] + INSTRUCTION_STRIDE * (entry + 1) + 4 * part
    return Write(address, _stamp(entry, rng.getrandbits(16)) >> 32 * part & 0xFFFF_FFFF)


def writes(rng: random.Random, count: int, commands: tuple[str, ...] = ()) -> list[Write]:
    """Some of them give one of the `commands`, and some a command that does not exist."""

    def one() -> Write:
        no_command = rng.choice((0, 5, COMMAND["START"] | 1 << rng.randrange(3, 32)))
        choices = [
            (4, Write(WINDOW["BYTES"] + rng.randrange(0, HOT_BYTES, 4), rng.getrandbits(32), rng.randrange(16))),
            (4, code_write(rng)),
            (4, setting_write(rng)),
            (2, _stray(rng)),
            (2, Write(REGISTER["STATUS"], rng.getrandbits(32) | STATUS["MISUSE"])),
            (0.5, Write(REGISTER["COMMAND"], no_command)),
            *((4 / len(commands), Write(REGISTER["COMMAND"], COMMAND[name])) for name in commands),
        ]
        (write,) = rng.choices([write for _, write in choices], [weight for weight, _ in choices])
        return write._replace(address=write.address + rng.randrange(4))

    return [one() for _ in range(count)]


def reads(rng: random.Random, count: int) -> list[int]:
    def one() -> int:
        register = REGISTER[rng.choice(("CONFIG", "ENTRY", "CYCLE_LIMIT", "KEEP", "CYCLES", "FAULT"))]
        addresses = (WINDOW["BYTES"] + rng.randrange(HOT_BYTES), REGISTER["STATUS"], register, _any_address(rng))
        return rng.choices(addresses, (5, 2, 2, 1))[0] | rng.randrange(4)

    return [one() for _ in range(count)]


def message(rng: random.Random, words: int) -> list[Write]:
    pieces = [Write(REGISTER["MESSAGE_DATA"], rng.getrandbits(32)) for _ in range(words)]
    return [*pieces, Write(REGISTER["MESSAGE_END"], rng.getrandbits(26))]
