"""Seeded random assembly programs, dense in dependences of every kind, that always end."""

import random

INPUT_BYTES = 1024

_AREAS = ("given", "kept", "scratch")
_FLAGS = ("f0", "f1", "f2")
# About half of all uniform polynomials have a coefficient this large.
_EVEN_ODDS = 4_179_000


class RandomSource:
    """With `names` near 64 it also fills the slots. Names t0 to t2 are always written just before they are read."""

    def __init__(self, seed, names):
        self._random = random.Random(seed)
        self._names = [f"p{index}" for index in range(names)]
        self._labels = 0

    def text(self):
        shown = self._random.sample(self._names, 4)
        lines = [
            ".domains off",
            f".input given: {INPUT_BYTES}",
            ".output kept: 1024",
            ".output shown[4]: 736",
            ".output digest: 32",
            ".buffer scratch: 1024",
            f".poly {', '.join(self._names)}, t0, t1, t2",
            f".flag {', '.join(_FLAGS)}, fatal",
            ".scalar nonce, inner, outer",
            *(f"unpack.signed {name}, given[{8 * (i % 36)}:][:736], 23" for i, name in enumerate(self._names)),
            *self._block(12, ("outer", "inner"), ("first", "second")),
            *(f"add {shown[0]}, {shown[0]}, {name}" for name in self._names if len(self._names) > 32),
            *(f"pack shown[{index}], {name}, 23" for index, name in enumerate(shown)),
            *(["hash sha3_256, scratch", "squeeze digest"] if self._random.random() < 0.5 else []),
            "halt",
            *("first:", *self._block(2, (), ("second",)), "return"),
            *("second:", *self._block(2, (), ()), "return"),
        ]
        return "\n".join(lines)

    def _block(self, length, counters, callees):
        pick, lines = self._random.choice, []
        for _ in range(length):
            self._labels += 1
            label, kind, flag = f"L{self._labels}", self._random.random(), pick(_FLAGS)
            if kind < 0.1 and length > 1:
                lines += [self._test(flag), f"branch.{pick(['set', 'clear'])} {flag}, {label}"]
                lines += [*self._block(length // 3, counters, callees), f"{label}:"]
            elif kind < 0.2 and counters:
                lines += self._retry_loop(label, flag, counters, callees)
            elif kind < 0.27 and callees:
                lines.append(f"call {pick(callees)}")
            elif kind < 0.3:
                lines += [f"check {self._source()}, below=4190000, flag=fatal", f'refuse fatal, "{label}"']
            else:
                lines += self._work() + self._work()
        return lines

    def _retry_loop(self, label, flag, counters, callees):
        """Signing's shape: each failed check abandons the rest of an attempt."""
        lines = [f"set {counters[0]}, 3", f"{label}:", "attempt", f"clear {flag}"]
        for _ in range(2):
            lines += [*self._block(1, counters[1:], callees), self._test(flag), f"branch.set {flag}, {label}_next"]
        return [*lines, *self._work(), f"{label}_next:", f"loop {counters[0]}, {label}"]

    def _test(self, flag):
        return f"check {self._source()}, below={_EVEN_ODDS}, flag={flag}"

    def _source(self):
        first, second = self._random.choices(self._names, k=2)
        return self._random.choice([first, f"{first} + {second}", f"{first} - {second}"])

    def _ranges(self, length, other_length=None, alignment=8):
        """Two ranges in different buffers."""
        ranges = []
        for area, size in zip(self._random.sample(_AREAS, 2), (length, other_length or length), strict=True):
            start = self._random.randrange(0, min(200, INPUT_BYTES - size), alignment)
            ranges.append(f"{area}[{start}:{start + size}]")
        return ranges

    def _work(self):
        pick = self._random.choice
        d, a, b, c = self._random.choices(self._names, k=4)
        t, flag, x = pick(["t0", "t1", "t2"]), pick(_FLAGS), self._source()
        target, source = self._ranges(self._random.randrange(100), alignment=1)
        wide, narrow = self._ranges(320, 128)
        bitmap, hints = self._ranges(32, 121)
        return pick(
            [
                [f"{pick(['ntt', 'intt'])} {d}{pick(['', f', {a}'])}"],
                [f"{pick(['mul', 'add', 'sub', 'mac', 'msub'])} {d}, {a}, {b}"],
                [f"mac {d}, {a}, {b}, {c}"],
                [f"mul {t}, {a}, {b}", f"intt {t}", f"move {d}, {c} - {t}, below={_EVEN_ODDS}, flag={flag}"],
                [f"hash shake128, {source}, u16=nonce + 1", f"sample.uniform {t}", f"mac {d}, {t}, {a}"],
                [f"hash shake256, {source}", f"unpack {t}, sponge, 22", f"squeeze {target}", f"ntt {d}, {t}"],
                ["begin shake256", f"absorb {source}", f"absorb {target}", "finish", f"squeeze {source}"],
                [f"hash shake256, {source}", f"sample.eta {t}, 4, packed={narrow}", f"scale.add {d}, {t}, 77"],
                [f"unpack {t}, {wide}, 10, below=1022, flag={flag}", f"sub {d}, {a}, {t}"],
                [f"round {wide}, {x}, 10, from=13, add=4, minus={narrow}"],
                [f"decompose {t}, {narrow}, {x}, 261888", f"mac {d}, {t}, {a}"],
                [f"hint.encode {hints}, {bitmap}, {flag}"],
                [f"copy {target}, {source}"],
                [f"cmov {target}, {source}, {flag}"],
                [f"compare {target}, {source}, {flag}"],
                [f"write {target}, nonce"],
                ["set nonce, nonce + 5"],
                [f"clear {flag}"],
            ]
        )
