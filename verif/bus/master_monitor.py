"""Watches m_axi: holds it to AXI4's rules and to the window, and logs each burst."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import Any

from cocotb.simtime import get_sim_time
from cocotb.triggers import Event, First, RisingEdge

from .host import PERIOD

_ADDRESS = ("id", "addr", "len", "size", "burst", "cache", "prot")
_PAYLOADS = {"ar": _ADDRESS, "aw": _ADDRESS, "w": ("data", "strb", "last")}
_INCR, _EIGHT_BYTES, _PAGE, _LINE = 1, 3, 4096, 128


def cycle() -> int:
    return int(get_sim_time()) // PERIOD


@dataclass
class Burst:
    """`place` counts bytes from the window's start. A write begins when its address or its data is first offered."""

    writes: bool
    place: range
    began: int
    answered: int | None = None
    beats_read: int = 0


class MasterMonitor:
    """Reading a port that is X or Z raises."""

    def __init__(self, dut: Any) -> None:
        self.window = range(0)
        self.attributes = (0, 0)
        self.bursts: list[Burst] = []
        self.seen: Counter[str] = Counter()
        self.busy = Event()
        self._dut = dut
        self._ports = {handle._name.removeprefix("m_axi_"): handle for handle in dut if handle._name[:6] == "m_axi_"}
        self._forget()

    def _forget(self) -> None:
        self._offers: dict[str, tuple[int, dict[str, int]]] = {}
        self._addresses: deque[tuple[int, Burst]] = deque()
        self._data: deque[tuple[int, bool]] = deque()
        self._unanswered: dict[tuple[str, int], deque[Burst]] = defaultdict(deque)

    @property
    def is_quiet(self) -> bool:
        return not (self._offers or self._addresses or self._data or any(self._unanswered.values()))

    async def watch(self) -> None:
        """It sleeps while the port does, which is most of the time."""
        edge, valids = RisingEdge(self._dut.CLK), [self._ports[f"{channel}valid"] for channel in _PAYLOADS]
        while True:
            await edge
            if not self._dut.RST_N.value:
                self.seen["reset in a burst"] += not self.is_quiet
                self._forget()
                continue
            self._follow_responses()
            moved = [self._follow(channel) for channel in _PAYLOADS]
            self._match_data()
            if self.is_quiet and not any(moved):
                self.busy.clear()
                await First(*map(RisingEdge, valids))
            self.busy.set()

    def _follow(self, channel: str) -> bool:
        held = self._offers.pop(channel, None)
        if not self._ports[f"{channel}valid"].value:
            assert held is None, f"{channel}valid fell before {channel}ready"
            return False
        payload = {name: int(self._ports[channel + name].value) for name in _PAYLOADS[channel]}
        began, first = held or (cycle(), payload)
        assert payload == first, f"{channel} changed from {first} to {payload} before {channel}ready"
        if not self._ports[f"{channel}ready"].value:
            self._offers[channel] = began, payload
            self.seen[f"{channel} stalled"] += 1
        elif channel == "w":
            assert payload["strb"] == 0xFF
            self.seen["data before its address"] += not self._addresses and "aw" in self._offers
            self._data.append((began, bool(payload["last"])))
        else:
            self._begin(channel, began, payload)
        return True

    def _begin(self, channel: str, began: int, payload: dict[str, int]) -> None:
        first, last = payload["addr"], payload["addr"] + 8 * payload["len"] + 7
        assert (payload["burst"], payload["size"], first % 8) == (_INCR, _EIGHT_BYTES, 0), payload
        assert (payload["cache"], payload["prot"]) == self.attributes, payload
        assert first // _LINE == last // _LINE, f"a burst crosses a boundary: {first:#x} to {last:#x}"
        assert first in self.window and last in self.window, f"a burst leaves the window: {first:#x} to {last:#x}"
        self.seen[f"{channel} ends a page"] += (last + 1) % _PAGE == 0
        self.seen[f"{channel} ends the window"] += last == self.window[-1]
        burst = Burst(channel == "aw", range(first - self.window.start, last + 1 - self.window.start), began)
        self.bursts.append(burst)
        if burst.writes:
            self._addresses.append((payload["id"], burst))
        else:
            self._unanswered["r", payload["id"]].append(burst)

    def _match_data(self) -> None:
        while self._addresses and len(self._data) >= len(self._addresses[0][1].place) // 8:
            identifier, burst = self._addresses.popleft()
            offers, lasts = zip(*(self._data.popleft() for _ in burst.place[::8]), strict=True)
            assert lasts[-1] and not any(lasts[:-1]), f"WLAST disagrees with AWLEN in {burst}"
            burst.began = min(burst.began, offers[0])
            self._unanswered["b", identifier].append(burst)

    def _follow_responses(self) -> None:
        for channel in ("r", "b"):
            if not (self._ports[f"{channel}valid"].value and self._ports[f"{channel}ready"].value):
                continue
            waiting = self._unanswered[channel, int(self._ports[f"{channel}id"].value)]
            self.seen[f"{channel}resp {int(self._ports[f'{channel}resp'].value)}"] += 1
            if channel == "r":
                others = (bursts[0] for bursts in self._unanswered.values() if bursts and bursts is not waiting)
                self.seen["interleaved reads"] += any(other.beats_read for other in others)
                waiting[0].beats_read += 1
            if channel == "b" or self._ports["rlast"].value:
                waiting.popleft().answered = cycle()
