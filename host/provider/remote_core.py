"""A simulated core with a vault that stays in this process, while the provider of another uses it over a socket."""

import socket
import socketserver
import struct
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sabrium._backends import power_up
from sabrium._backends.driver import Driver
from sabrium._schemes.approvals import shipped_digests
from sabrium._tools.provider.build import built_module, built_program
from sabrium._tools.provider.openssl import OpenSsl
from sabrium_compiler import Target

from .peers import Peer

# As in remote_core.c.
_READ, _WRITE, _WAIT = range(3)
_REQUEST, _ANSWER = struct.Struct("III"), struct.Struct("I")
_LONGEST_BATCH = 256 * _REQUEST.size
_HEADERS = ("host/backends/simulator.h", "host/driver/include/*.h")


class _BusServer(socketserver.UnixStreamServer):
    """It serves one process at a time, as a board's lock would."""

    socket_type = socket.SOCK_SEQPACKET

    def __init__(self, path: str, bus: Any) -> None:
        super().__init__(path, socketserver.BaseRequestHandler)
        self._bus = bus

    def finish_request(self, request: Any, client_address: Any) -> None:
        bus = self._bus
        with suppress(ConnectionError):  # a server is killed once it has served
            while batch := request.recv(_LONGEST_BATCH):
                for kind, address, value in _REQUEST.iter_unpack(batch):
                    if kind == _READ:
                        request.send(_ANSWER.pack(bus.read32(bus.context, address)))
                    elif kind == _WRITE:
                        bus.write32(bus.context, address, value)
                    else:
                        bus.wait(bus.context, value)


@contextmanager
def peer_of_remote_core(
    openssl: OpenSsl, folder: Path, backend: str, build: str, device_secret: bytes
) -> Iterator[Peer]:
    """This process is also the boot firmware, so the peer finds the list of programs locked."""
    stub = built_program("host/provider/remote_core.c", openssl, ["-shared", "-fPIC"], _HEADERS)
    peer = Peer.on_core(openssl, folder, module=built_module(openssl, build=build), backend=stub)
    bus = power_up(backend, build, device_secret)
    # A socket's path has 107 bytes at most, which the user's own temporary folder may exceed.
    with closing(Driver(bus)) as firmware, tempfile.TemporaryDirectory(prefix="sabrium-", dir="/tmp") as private:
        assert firmware.vault
        firmware.vault.boot(list(shipped_digests(Target.named(build)).values()))
        with _BusServer(f"{private}/core", bus) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield replace(peer, variables={"SABRIUM_CORE_SOCKET": f"{private}/core"})
            finally:
                server.shutdown()
