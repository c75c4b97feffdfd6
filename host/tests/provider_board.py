"""A mock board whose one core serves every process, and the record of what they do on its bus."""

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

from provider_support import on_core
from uio_support import INCLUDE, ROOT, MockBoard, simulator_library

from host.provider.peers import Peer
from sabrium import _registers as registers
from sabrium._native import ffi, lib

READ, WRITE, WAIT, CLOCK = range(4)
STATUS_HUNG_UP = 71
WIPES = (registers.COMMAND_WIPE_WORK, registers.COMMAND_WIPE_ALL)


class Access(NamedTuple):
    kind: int
    address: int
    value: int

    def commands(self, *commands):
        return self[:2] == (WRITE, registers.REG_COMMAND) and self.value in commands

    def is_in(self, window, size):
        return window <= self.address < window + size

    @property
    def loads_program(self):
        return self.is_in(registers.WINDOW_PROGRAM, registers.WINDOW_PROGRAM_SIZE)


class Cost(NamedTuple):
    runs: int
    wipes: int
    program_loads: int


def cost_of(accesses):
    steps = [each for each in accesses if each.loads_program or each.commands(registers.COMMAND_START)]
    loads = sum(this.loads_program and not after.loads_program for this, after in pairwise(steps))
    return Cost(sum(not each.loads_program for each in steps), sum(each.commands(*WIPES) for each in accesses), loads)


@dataclass(frozen=True)
class BoardPeer(Peer):
    board: MockBoard | None = None

    @property
    def environment(self):
        return self.board.environment | {"OPENSSL_CONF": str(self.configuration)}


class SharedBoard(MockBoard):
    """`dies_at` may pick an access. The process that makes it ends there, before the core has seen it."""

    def __init__(self, folder, address):
        super().__init__(folder)
        remote = folder / "mock_uio_remote.so"
        subprocess.run(
            ["cc", "-shared", "-fPIC", INCLUDE, ROOT / "host/tests/mock_uio_remote.c", "-o", remote], check=True
        )
        self.environment |= {"MOCK_UIO_SIMULATOR": str(remote), "MOCK_UIO_SOCKET": address}
        self.bus, self.dies_at = ffi.new("sabrium_backend *"), None
        self._accesses, self._turn = [], threading.Lock()
        assert not lib.sabrium_open_simulator(self.bus, bytes(simulator_library()), 0)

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
            return bus.read32(bus.context, address) if kind == READ else bus.write32(bus.context, address, value)

    def serve(self, connection, *_):
        while request := connection.recv(12):
            access = Access(*struct.unpack("3I", request))
            if self.dies_at and self.dies_at(access):
                self.dies_at = None
                return
            connection.send(struct.pack("Q", self.call(*access) or 0))


class _Server(socketserver.ThreadingUnixStreamServer):
    socket_type = socket.SOCK_SEQPACKET


@contextmanager
def shared_board(folder):
    with tempfile.TemporaryDirectory(prefix="sabrium-", dir="/tmp") as short:  # a socket's path has 107 bytes at most
        board = SharedBoard(folder, f"{short}/core")
        with _Server(f"{short}/core", board.serve) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield board
            finally:
                server.shutdown()
        board.bus.close(board.bus.context)
