"""A mock board whose one core serves every process, and the record of what they do on its bus."""

import ctypes
import socket
import socketserver
import struct
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from provider_support import on_core, openssl
from uio_support import INCLUDE, MEMORY_SIZE, ROOT, MockBoard, simulator_library

from host.provider.peers import Peer
from sabrium import _queue_map as queue_map
from sabrium import _registers as registers
from sabrium import _vault_map as vault_map
from sabrium._native import ffi, lib
from sabrium._schemes.approvals import shipped_digests
from sabrium._tools.provider.build import built_program
from sabrium_compiler import Target

READ, WRITE, WAIT, CLOCK, LOAD, STORE = range(6)
STATUS_HUNG_UP = 71
# The layout of host/driver/queue.h. A slot holds a mirror of byte memory, the code and a part of the message.
RINGS_SIZE, CODE_SIZE, SLOT_SIZE = 10240, 12288, 45056
WIPES = (registers.COMMAND_WIPE_WORK, registers.COMMAND_WIPE_ALL)


class Access(NamedTuple):
    kind: int
    address: int
    value: int

    def commands(self, *commands):
        return self[:2] == (WRITE, registers.REG_COMMAND) and self.value in commands

    def writes(self, register):
        return self[:2] == (WRITE, register)

    def is_in(self, window, size):
        return self.kind in (READ, WRITE) and window <= self.address < window + size

    @property
    def loads_program(self):
        return self.is_in(registers.WINDOW_PROGRAM, registers.WINDOW_PROGRAM_SIZE)

    @property
    def copies_program(self):
        return self.kind == STORE and self.value != 0 and is_in_code(self.address)


class Cost(NamedTuple):
    runs: int
    wipes: int
    program_loads: int


def cost_of(accesses):
    steps = [each for each in accesses if each.loads_program or each.commands(registers.COMMAND_START)]
    loads = sum(this.loads_program and not after.loads_program for this, after in pairwise(steps))
    return Cost(sum(not each.loads_program for each in steps), sum(each.commands(*WIPES) for each in accesses), loads)


class QueueCost(NamedTuple):
    jobs: int
    starts: int
    program_copies: int  # into memory


def is_in_code(offset):
    return offset >= RINGS_SIZE and 0 <= (offset - RINGS_SIZE) % SLOT_SIZE - registers.WINDOW_BYTES_SIZE < CODE_SIZE


def queue_cost_of(accesses):
    steps = [each for each in accesses if each.copies_program or each.writes(queue_map.REG_QUEUE_SUBMITTED)]
    copies = sum(this.copies_program and not after.copies_program for this, after in pairwise(steps))
    starts = sum(each.writes(queue_map.REG_QUEUE_COMMAND) for each in accesses)
    return QueueCost(sum(not each.copies_program for each in steps), starts, copies)


def words_of_jobs(board):
    """All of the memory but the rings and the code."""
    return (board.memory[offset // 8] for offset in range(RINGS_SIZE, MEMORY_SIZE, 8) if not is_in_code(offset))


@dataclass(frozen=True)
class BoardPeer(Peer):
    board: MockBoard | None = None

    @property
    def environment(self):
        return self.board.environment | {"OPENSSL_CONF": str(self.configuration)}


class SharedBoard(MockBoard):
    """`dies_at` may pick an access. The process that makes it ends there, before the core has seen it."""

    def __init__(self, folder, address, build):
        super().__init__(folder, build)
        remote = folder / "mock_uio_remote.so"
        subprocess.run(
            ["cc", "-shared", "-fPIC", INCLUDE, ROOT / "host/tests/mock_uio_remote.c", "-o", remote], check=True
        )
        self.environment |= {"MOCK_UIO_SIMULATOR": str(remote), "MOCK_UIO_SOCKET": address}
        self.bus, self.dies_at = ffi.new("sabrium_backend *"), None
        self._accesses, self._turn = [], threading.Lock()
        assert not lib.sabrium_open_simulator(self.bus, bytes(simulator_library(build)), 0)
        self.memory = ffi.cast("uint64_t *", self.bus.memory.bytes)
        self._build = build

    def reset(self):
        context = ctypes.c_void_p(int(ffi.cast("uintptr_t", self.bus.context)))
        ctypes.CDLL(simulator_library(self._build)).sabrium_pulse_reset(context)

    def boot(self):
        """What firmware does for a vault."""
        digests = b"".join(shipped_digests(Target.named(self._build)).values())
        for (word,) in struct.iter_unpack("<I", digests):
            self.call(WRITE, vault_map.REG_VAULT_APPROVE, word)
        self.call(WRITE, vault_map.REG_VAULT_COMMAND, vault_map.VAULT_ORDER_LOCK)

    def peer(self, **settings):
        made = on_core(self._folder / "peer", backend="uio", **settings)
        return BoardPeer(made.openssl, made.configuration, made.log, self)

    def take_accesses(self):
        with self._turn:
            taken, self._accesses = self._accesses, []
        return taken

    def call(self, kind, address=0, value=0):
        bus = self.bus
        with self._turn:
            if kind == CLOCK:
                return bus.clock(bus.context)
            if kind == WAIT:
                return bus.wait(bus.context, value)
            self._accesses.append(Access(kind, address, value))
            if kind == STORE:
                self.memory[address // 8] = value
            if kind in (LOAD, STORE):
                return self.memory[address // 8]
            return bus.read32(bus.context, address) if kind == READ else bus.write32(bus.context, address, value)

    def serve(self, connection, *_):
        while batch := connection.recv(1 << 16):
            for access in map(Access._make, struct.iter_unpack("IIQ", batch)):
                if self.dies_at and self.dies_at(access):
                    self.dies_at = None
                    return
                answer = self.call(*access)
            connection.send(struct.pack("Q", answer or 0))


class _Server(socketserver.ThreadingUnixStreamServer):
    socket_type = socket.SOCK_SEQPACKET


@contextmanager
def shared_board(folder, build="compact"):
    with tempfile.TemporaryDirectory(prefix="sabrium-", dir="/tmp") as short:  # a socket's path has 107 bytes at most
        board = SharedBoard(folder, f"{short}/core", build)
        with _Server(f"{short}/core", board.serve) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield board
            finally:
                server.shutdown()
        board.bus.close(board.bus.context)


class Worker(subprocess.Popen):
    def __init__(self, peer, key=None, options=()):
        program = built_program("host/tests/provider_worker.c", openssl(), options)
        environment = peer.environment | {"SABRIUM_TEST_KEY": str(key)}
        super().__init__([program], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, line):
        """None if it died."""
        print(line, file=self.stdin, flush=True)
        answer = self.stdout.readline()
        return int(answer) if answer else None


def after(earlier, later=lambda _: True):
    seen = []
    return lambda access: later(access) if seen else earlier(access) and seen.append(access)
