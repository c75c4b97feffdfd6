"""Random programs for a build with indices: wide scalars, far and indexed bytes, and rings if it has those too."""

from collections.abc import Sequence
from random import Random

from sabrium_compiler._rings import DEGREES, Ring
from sabrium_compiler.isa import MACHINE
from sabrium_compiler.isa._description import RING_BITS, Engine
from sabrium_compiler.isa._tables import ROLES

from .moduli import Modulus, directive, ring_with_transform, ring_without_transform
from .shapes import Extent
from .sources import AREAS, INPUT_BYTES, RandomSource

_ROWS = {"near": ["[0]", "[1]"], "far": [f"[{j}][{i}]" for j in range(3) for i in range(2)]}
_INDEXED_ROWS = {"near": ["[i]"], "far": ["[j - 1][i]", "[j - 1][1]", "[2][i]"]}
_SLACK = 256  # bytes of a row, beyond the longest operand
_ROOM_ABOVE = 12 * 1024  # for the other buffers, and the literals
_NAMES_PER_RING = 2
_SLOTS_OF_WORK = 48  # under rings of several slots, so that the program fits


class IndexedSource(RandomSource):
    """The index `i` is always 0 or 1, and `j` is 1 to 3. The arrays may lie low, across 16 KiB, or at the top."""

    SCALARS = ("nonce", "x", "y")
    ENGINE_WEIGHTS = (15, 4, 6)

    def __init__(self, seed: str, q: int, degree: int, length: int, features: frozenset[str]) -> None:
        random, rings = Random(f"rings {seed}"), []
        if ROLES["ring_change"].feature.name in features:
            rings = [ring_with_transform(random, degree), ring_without_transform(random, random.choice(DEGREES[:4]))]
        self._rings = {ring: f"r{number}" for number, ring in enumerate(rings)}
        self._row_bytes = max([INPUT_BYTES, *(ring.degree * RING_BITS // 8 for ring in rings)]) + _SLACK
        self._work_left = _SLOTS_OF_WORK
        self._held: Modulus | None = None
        super().__init__(seed, 4, (q,), length, features)
        for ring, name in self._rings.items():
            self._names[ring] = [f"{name}[{number}]" for number in range(_NAMES_PER_RING)]
            self._temporaries[ring] = [f"{name}[{_NAMES_PER_RING}]"]

    def _opening(self) -> list[str]:
        rows = sum(map(len, _ROWS.values())) + 2  # the twiddles take at most as much as two
        highest = MACHINE.indexed_bytes - rows * self._row_bytes - _ROOM_ABOVE
        gap = self._random.choice([0, MACHINE.bytes - 4 * INPUT_BYTES, self._random.randrange(highest), highest])
        lines = [*super()._opening(), ".scalar i, j", f".buffer gap: {gap}"]
        lines += [f".buffer near[2]: {self._row_bytes}", f".buffer far[3][2]: {self._row_bytes}"]
        lines += [f"squeeze {area}{row}" for area, rows in _ROWS.items() for row in rows]
        for ring, name in self._rings.items():
            lines += [directive(ring), f".poly {name}[{_NAMES_PER_RING + 1}]"]
            lines += [f"unpack {each}, sponge, {RING_BITS}" for each in self._names[ring]]
        return [*lines, "load x, given[:4]", "load y, given[4:8]", *self._new_indices()]

    def _new_indices(self) -> list[str]:
        first, second = self._random.choices(self.SCALARS, k=2)
        return [f"set.and i, {first}, 1", f"set.and j, {second}, 1", f"set j, j + {self._random.randint(1, 2)}"]

    def _shown(self) -> list[str]:
        lines = [f"absorb {area}{row}" for area, rows in _ROWS.items() for row in rows]
        for scalar in self.SCALARS:
            lines += [f"store near[0][:4], {scalar}", "absorb near[0][:4]"]
        for ring in self._rings:
            bits = ring.q.bit_length()
            packed = f"near[0][:{ring.degree * bits // 8}]"
            lines += [directive(ring), f"pack {packed}, {' - '.join(self._names[ring])}, {bits}", f"absorb {packed}"]
        return [*lines, *super()._shown()]

    def _block(self, length: int, counters: Sequence[str], callees: Sequence[str]) -> list[str]:
        self._held = None
        return super()._block(length, counters, callees)

    def _any_modulus(self, among: Sequence[Modulus] = ()) -> str:
        """A ring often stays, since a change of ring is a barrier."""
        affordable = [m for m in among or self._names if not isinstance(m, Ring) or m.slots == 1 or self._work_left > 0]
        stays = self._held in affordable and self._random.random() < 0.5
        line = super()._any_modulus([self._held] if self._held and stays else affordable)
        self._held = modulus = self._statements.modulus
        self._work_left -= modulus.slots if isinstance(modulus, Ring) and modulus.slots > 1 else 0
        return line

    def _work(self, engine: Engine | None = None) -> list[str]:
        return [*(self._new_indices() if self._random.random() < 0.1 else []), *super()._work(engine)]

    def _ranges(self, wanted: Sequence[Extent]) -> list[str]:
        is_short = all(length + _SLACK <= INPUT_BYTES for length, _ in wanted)
        areas = self._random.sample([*_ROWS, *(AREAS if is_short else ())], len(wanted))
        return [self._range(area, *extent) for area, extent in zip(areas, wanted, strict=True)]

    def _range(self, area: str, length: int, alignment: int) -> str:
        if area in _ROWS:
            area += self._random.choice(self._random.choice([_ROWS, _INDEXED_ROWS])[area])
        start = self._random.randrange(0, _SLACK - 8, alignment)
        moved = "j + " if alignment == 1 and self._random.random() < 0.3 else ""
        return f"{area}[{moved}{start}:{moved}{start + length}]"
