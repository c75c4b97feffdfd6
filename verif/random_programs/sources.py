"""Seeded random assembly programs, dense in dependences of every kind, that always end."""

import random
from collections.abc import Sequence

from sabrium_compiler.isa import MACHINE, MODULI

INPUT_BYTES = 1024
Q, KEM_Q = MODULI["dilithium"], MODULI["kem"]

_AREAS = ("given", "kept", "scratch")
_FLAGS = ("f0", "f1", "f2")
_TEMPORARIES = 3
_CROWDED_BANKS = 3
# About half of all uniform polynomials have a coefficient this large.
_EVEN_ODDS = {Q: 4_179_000, KEM_Q: 1660}
_LONG_ODDS = {Q: 4_190_000, KEM_Q: 1664}
_HIGH_BITS = {95232: 6, 261888: 4}  # by GAMMA2


class RandomSource:
    """With `names` near 64 it also fills the slots. Temporaries are always written just before they are read.

    Each name keeps one of the `moduli`. Under `.literal`, up to 21 names crowd into three banks.
    """

    def __init__(self, seed: int | str, names: int, moduli: Sequence[int] = (Q,), length: int = 12) -> None:
        self._random = random.Random(seed)
        self._length = length
        self._labels = 0
        crowded = [slot for slot in range(MACHINE.slots) if slot % MACHINE.banks < _CROWDED_BANKS]
        wanted = names + _TEMPORARIES
        slots = self._random.sample(crowded if wanted <= len(crowded) else range(MACHINE.slots), wanted)
        chosen = [f"p[{slot}]" for slot in slots]
        self._temporaries, kept = chosen[:_TEMPORARIES], chosen[_TEMPORARIES:]
        self._names = {q: kept[index :: len(moduli)] for index, q in enumerate(moduli)}
        self._q = moduli[0]

    def text(self) -> str:
        lines = [
            ".domains off",
            f".input given: {INPUT_BYTES}",
            f".output kept: {INPUT_BYTES}",
            ".output digest: 32",
            f".buffer scratch: {INPUT_BYTES}",
            f".poly p[{MACHINE.slots}]",
            f".flag {', '.join(_FLAGS)}, fatal",
            ".scalar nonce, inner, outer",
            *("copy kept, given", "hash shake128, given[:8]", "squeeze scratch"),
        ]
        for q, names in self._names.items():
            bits = q.bit_length()
            lines.append(f".modulus {q}")
            lines += [f"unpack.signed {n}, scratch[{8 * (i % 36)}:][:{32 * bits}], {bits}" for i, n in enumerate(names)]
        lines += self._block(self._length, ("outer", "inner"), ("first", "second"))
        lines += [*self._digest(), "halt"]
        lines += ["first:", *self._block(2, (), ("second",)), "return"]
        lines += ["second:", *self._block(1, (), ()), "return"]
        return "\n".join(lines)

    def _digest(self) -> list[str]:
        """It leaves out some names, and often the scratch bytes, so that some writes are dead."""
        lines = ["begin sha3_256", *(["absorb scratch"] if self._random.random() < 0.5 else [])]
        for q, names in self._names.items():
            shown = self._random.sample(names, min(len(names), 4 // len(self._names)))
            lines.append(f".modulus {q}")
            lines += [f"add {shown[0]}, {shown[0]}, {name}" for name in names if len(names) > 32]
            for name in shown:
                packed = f"scratch[:{32 * q.bit_length()}]"
                lines += [f"pack {packed}, {name}, {q.bit_length()}", f"absorb {packed}"]
        return [*lines, "finish", "squeeze digest"]

    def _block(self, length: int, counters: Sequence[str], callees: Sequence[str]) -> list[str]:
        pick = self._random.choice
        lines: list[str] = []
        for _ in range(length):
            self._labels += 1
            label, kind, flag = f"L{self._labels}", self._random.random(), pick(_FLAGS)
            if kind < 0.1 and length > 1:
                lines += [*self._test(flag, _EVEN_ODDS), f"branch.{pick(['set', 'clear'])} {flag}, {label}"]
                lines += self._block(length // 3, counters, callees)
                if self._random.random() < 0.5:
                    lines += [f"jump {label}_end", f"{label}:", *self._work(), f"{label}_end:"]
                else:
                    lines.append(f"{label}:")
            elif kind < 0.2 and counters:
                lines += self._retry_loop(label, flag, counters, callees)
            elif kind < 0.27 and callees:
                lines.append(f"call {pick(callees)}")
            elif kind < 0.3:
                lines += [*self._test("fatal", _LONG_ODDS), f'refuse fatal, "{label}"']
            else:
                lines += self._work() + self._work() + self._arithmetic()
        return lines

    def _retry_loop(self, label: str, flag: str, counters: Sequence[str], callees: Sequence[str]) -> list[str]:
        """Signing's shape: each failed check abandons the rest of an attempt."""
        lines = [f"set {counters[0]}, 3", f"{label}:", "attempt", f"clear {flag}"]
        for _ in range(2):
            lines += [*self._block(1, counters[1:], callees), *self._test(flag, _EVEN_ODDS)]
            lines.append(f"branch.set {flag}, {label}_next")
        return [*lines, *self._work(), f"{label}_next:", f"loop {counters[0]}, {label}"]

    def _any_modulus(self) -> str:
        self._q = self._random.choice(list(self._names))
        return f".modulus {self._q}"

    def _test(self, flag: str, bounds: dict[int, int]) -> list[str]:
        return [self._any_modulus(), f"check {self._source()}, below={bounds[self._q]}, flag={flag}"]

    def _source(self) -> str:
        first, second = self._random.choices(self._names[self._q], k=2)
        return self._random.choice([first, f"{first} + {second}", f"{first} - {second}"])

    def _ranges(self, *lengths: int, alignment: int = 8) -> list[str]:
        """Ranges in different buffers."""
        ranges = []
        for area, size in zip(self._random.sample(_AREAS, len(lengths)), lengths, strict=True):
            start = self._random.randrange(0, min(200, INPUT_BYTES - size), alignment)
            ranges.append(f"{area}[{start}:{start + size}]")
        return ranges

    def _work(self) -> list[str]:
        kinds = (self._arithmetic, self._from_polynomials, self._from_bytes, self._from_sponge, self._on_bytes)
        return self._random.choice(kinds)()

    def _arithmetic(self) -> list[str]:
        modulus, pick = self._any_modulus(), self._random.choice
        (d, a, b, c), t = self._random.choices(self._names[self._q], k=4), pick(self._temporaries)
        check = f"below={_EVEN_ODDS[self._q]}, flag={pick(_FLAGS)}"
        choices = [
            [f"{pick(['ntt', 'intt'])} {d}{pick(['', f', {a}'])}"],
            [f"{pick(['mul', 'add', 'sub', 'mac', 'msub'])} {d}, {a}, {b}"],
            [f"{pick(['mac', 'msub'])} {d}, {a}, {b}, {c}"],
            [f"{pick(['scale', 'scale.add'])} {d}, {a}, {self._random.randrange(self._q)}"],
            [f"mul {t}, {a}, {b}", f"intt {t}", f"move {d}, {c} - {t}, {check}"],
        ]
        return [modulus, *pick(choices)]

    def _from_polynomials(self) -> list[str]:
        modulus, pick, x = self._any_modulus(), self._random.choice, self._source()
        (d, a), t = self._random.choices(self._names[self._q], k=2), pick(self._temporaries)
        bits, gamma2 = self._random.randint(1, 23), pick(list(_HIGH_BITS))
        (packed,), (wide, narrow) = self._ranges(32 * bits), self._ranges(320, 128)
        high, hints = self._ranges(32 * _HIGH_BITS[gamma2], 32)
        choices = [
            [f"{pick(['pack', 'pack.signed'])} {packed}, {x}, {bits}"],
            [f"pack.offset {packed}, {x}, {bits}, {1 << self._random.randrange(23)}"],
            [f"round {wide}, {x}, 10, from=13, add={self._random.randrange(8192)}, minus={narrow}"],
        ]
        if self._q == KEM_Q:
            choices.append([f"compress {wide}, {x}, 10"])
        else:
            choices += [
                [f"power2round {t}, {wide}, {x}", f"add {d}, {t}, {a}"],
                [f"decompose {t}, {high}, {x}, {gamma2}", f"mac {d}, {t}, {a}"],
                [pick([f"makehint {hints}, {x}, {high}, {gamma2}", f"usehint {high}, {x}, {hints}, {gamma2}"])],
            ]
        return [modulus, *pick(choices)]

    def _from_bytes(self) -> list[str]:
        modulus, pick = self._any_modulus(), self._random.choice
        (d, a), t = self._random.choices(self._names[self._q], k=2), pick(self._temporaries)
        bits = self._random.randint(1, self._q.bit_length() - 1)
        (packed,), (wide, narrow) = self._ranges(32 * bits), self._ranges(320, 128)
        choices = [
            f"unpack {t}, {wide}, 10, below=1022, flag={pick(_FLAGS)}",
            f"{pick(['unpack.signed', 'decompress' if self._q == KEM_Q else 'unpack'])} {t}, {packed}, {bits}",
            f"unpack.offset {t}, {packed}, {bits}, {1 << self._random.randint(0, bits)}",
            f"sample.binomial {t}, {narrow}, 4, packed={wide}",
            f"zero {t}",
        ]
        return [modulus, pick(choices), f"sub {d}, {a}, {t}"]

    def _from_sponge(self) -> list[str]:
        modulus, pick = self._any_modulus(), self._random.choice
        (d, a), t = self._random.choices(self._names[self._q], k=2), pick(self._temporaries)
        length, function = self._random.randrange(200), pick(["shake128", "shake256"])
        (target, source), (narrow,) = self._ranges(length, length, alignment=1), self._ranges(128)
        choices = [
            [f"sample.uniform {t}", f"mac {d}, {t}, {a}"],
            [f"unpack {t}, sponge, {self._q.bit_length() - 1}", f"squeeze {target}", f"ntt {d}, {t}"],
        ]
        if self._q == Q:
            choices.append([f"sample.eta {t}, 4, packed={narrow}", f"scale.add {d}, {t}, 77"])
            choices.append([f"sample.ball {t}, {self._random.randint(1, 64)}", f"add {d}, {a}, {t}"])
        opening = [
            [f"hash {function}, {source}, u16=nonce + 1"],
            [f"begin {function}", f"absorb {source}", f"absorb {target}, u8=nonce", "finish"],
        ]
        return [modulus, *pick(opening), *pick(choices)]

    def _on_bytes(self) -> list[str]:
        pick, length = self._random.choice, self._random.randrange(100)
        flag, (target, source) = pick(_FLAGS), self._ranges(length, length, alignment=1)
        bitmap, hints = self._ranges(32, 121)
        return pick(
            [
                # Whatever the bitmap, the encoder gives a well-formed list.
                [f"hint.encode {hints}, {bitmap}, {flag}", f"hint.decode {bitmap}, {hints}, {flag}"][: pick([1, 2])],
                [f"copy {target}, {source}"],
                [f"cmov {target}, {source}, {flag}"],
                [f"compare {target}, {source}, {flag}"],
                [f"write {target}, nonce"],
                ["set nonce, nonce + 5"],
                [f"clear {flag}"],
            ]
        )
