"""What docs/hardware/registers.md promises the host, cycle for cycle. It replays a log and judges every read."""

from collections import Counter, deque

from sabrium_compiler import Buffer, Direction, Image, Target, model

from .monitor import Access, Log
from .register_map import (
    ALL_STROBES,
    COMMAND,
    FAULT_CODE,
    IDENTITY,
    INSTRUCTION_STRIDE,
    REGISTER,
    STATUS,
    WINDOW,
    WIPE_CYCLES,
    in_window,
)

_NAMES = {address: name for name, address in REGISTER.items()}
_WRITE_ONLY = ("COMMAND", "MESSAGE_DATA", "MESSAGE_END")
_STICKY = {"MISUSE", "WAS_RESET"}
_SETTING_MASKS = {"CONFIG": 1, "ENTRY": 0x3FF, "CYCLE_LIMIT": 0xFFFF_FFFF}


class Mismatch(AssertionError):
    """The core did something else than the mirror."""


class Mirror:
    """`seen` counts the guarded accesses by kind and by moment, so a bench can tell that it has hit the edges."""

    def __init__(self, log: Log, target: Target) -> None:
        self._features = target.features
        self._pages = target.byte_count // WINDOW["BYTES_SIZE"]
        self._names = {address: name for address, name in _NAMES.items() if name != "PAGE" or self._pages > 1}
        self._masks = _SETTING_MASKS | {"KEEP": 2 * target.byte_count - 8}
        self.seen: Counter[tuple[str, str]] = Counter()
        self.runs = 0
        self._done_cycles = deque(log.done_cycles)
        self._memory = bytearray(target.byte_count)
        self._code = bytearray(WINDOW["PROGRAM_SIZE"])
        self._registers = dict.fromkeys([*self._masks, "INTERRUPT_ENABLE", "PAGE"], 0)
        self._registers |= {"CONFIG": 1, "IDENTITY": IDENTITY}
        self._message = bytearray()
        self._flags = {"WIPING", "WAS_RESET"}
        self._began, self._ends = 0, WIPE_CYCLES
        self._activity = "wipe"
        self._is_aborting = False
        for access in sorted(log.accesses, key=lambda access: access.cycle):
            if self._is_locked and access.cycle >= self._ends:
                self._finish()
            if access.strobes is None:
                self._judge_read(access)
            elif not self._takes_write(access, access.strobes):
                self._flags.add("MISUSE")

    @property
    def _is_locked(self) -> bool:
        return not self._flags.isdisjoint({"RUNNING", "WIPING"})

    def _may(self, kind: str, access: Access) -> bool:
        # A command is a write, and the slave takes the next write two cycles later at the earliest.
        earliest = self._began + (access.strobes is not None)
        moments = {earliest: "first in", self._ends - 1: "last in", self._ends: "first after"}
        moment = moments.get(access.cycle, "within" if self._is_locked else "after")
        self.seen[kind, f"{moment} a {self._activity}"] += 1
        return not self._is_locked

    def _byte_at(self, address: int) -> int:
        return self._registers["PAGE"] * WINDOW["BYTES_SIZE"] + address - WINDOW["BYTES"]

    def _judge_read(self, access: Access) -> None:
        address, name, data = access.address & ~3, self._names.get(access.address & ~3), access.data
        if in_window("BYTES", address) and self._may("read bytes", access):
            expected = int.from_bytes(self._memory[self._byte_at(address) :][:4], "little")
        elif name is None or name in _WRITE_ONLY:
            expected = 0
            self._flags.add("MISUSE")
        elif name == "STATUS":
            data &= ~STATUS["HUNGRY"]
            expected = sum(STATUS[flag] for flag in self._flags)
        elif name == "FAULT":
            data &= 0xFF
            expected = FAULT_CODE["ABORTED" if "FAULT" in self._flags else "NO_FAULT"]
        else:
            expected = self._registers.get(name, data)
        if data != expected:
            state = ", ".join(sorted(self._flags))
            raise Mismatch(f"cycle {access.cycle} ({state}): {address:#x} reads {data:#x}, not {expected:#x}")

    def _takes_write(self, access: Access, strobes: int) -> bool:
        address, data = access.address & ~3, access.data.to_bytes(4, "little")
        if in_window("BYTES", address):
            if taken := self._may("write bytes", access):
                for i in (i for i in range(4) if strobes >> i & 1):
                    self._memory[self._byte_at(address) + i] = data[i]
            return taken
        if strobes != ALL_STROBES:
            return False
        if in_window("PROGRAM", address):
            if taken := address % INSTRUCTION_STRIDE < 12 and self._may("write code", access):
                offset = address - WINDOW["PROGRAM"]
                self._code[offset : offset + 4] = data
            return taken
        match name := self._names.get(address):
            case "COMMAND":
                return self._takes_command(access)
            case "STATUS":
                self._flags -= {flag for flag in _STICKY if access.data & STATUS[flag]}
            case "INTERRUPT_ENABLE":
                self._registers[name] = access.data & 3
            case "PAGE":
                self._registers[name] = access.data % self._pages
            case "MESSAGE_DATA" | "MESSAGE_END" if "WIPING" not in self._flags:
                self._message += data if name == "MESSAGE_DATA" else data[: data[3] & 3]
            case str() if name in self._masks and self._may("write setting", access):
                self._registers[name] = access.data & self._masks[name]
            case _:
                return False
        return True

    def _takes_command(self, access: Access) -> bool:
        command = next((name for name, code in COMMAND.items() if code == access.data), None)
        if command is None or "WIPING" in self._flags or ("RUNNING" in self._flags) != (command == "ABORT"):
            return False
        self._began, self._is_aborting = access.cycle + 1, command == "ABORT"
        self._registers.pop("CYCLES", None)
        self._flags &= _STICKY | {"FAULT"} if command == "WIPE_WORK" else _STICKY
        if command == "START":
            if not self._done_cycles:
                raise Mismatch(f"the run that starts in cycle {access.cycle} never ends")
            self._activity, self._ends = "run", self._done_cycles.popleft()
            self._flags.add("RUNNING")
            return True
        if self._is_aborting and self._ends != self._began + WIPE_CYCLES:
            raise Mismatch(f"the run aborted in cycle {access.cycle} is DONE in cycle {self._ends}")
        self._activity, self._ends = "wipe", self._began + WIPE_CYCLES
        self._flags |= {"WIPING", "FAULT"} if self._is_aborting else {"WIPING"}
        kept = 0 if command == "WIPE_ALL" else self._registers["KEEP"]
        self._memory[kept:] = bytes(len(self._memory[kept:]))
        if command == "WIPE_ALL":
            self._code = bytearray(len(self._code))
        return True

    def _finish(self) -> None:
        """Nothing that a run depends on may have changed since START, so the model can run it now."""
        if "RUNNING" in self._flags:
            offsets = range(INSTRUCTION_STRIDE * self._registers["ENTRY"], len(self._code), INSTRUCTION_STRIDE)
            words = tuple(int.from_bytes(self._code[at : at + 12], "little") for at in offsets[:32])
            memory = Buffer("memory", 0, len(self._memory), Direction.INPUT, False)
            image = Image(words, (memory,), features=self._features)
            outcome = model.run(image, {memory.name: bytes(self._memory)}, bytes(self._message))
            assert outcome.passed, "the bench may start only programs that halt"
            self._memory = outcome.state.memory
            self._flags |= {"DONE", "PASS"}
            self.runs += 1
            if not self._message:
                self._registers["CYCLES"] = self._ends - self._began
        elif self._is_aborting:
            self._flags.add("DONE")
        self._flags -= {"RUNNING", "WIPING"}
        self._message.clear()
