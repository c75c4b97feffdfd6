"""A server that echoes what its clients send, and a client for it."""

import itertools
import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Protocol

from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import Scheme
from sabrium._schemes.session import SchemeSession
from sabrium.keyfiles import KeyPair, PublicKey
from sabrium_compiler import Error

from .channel import MAX_DATA, Channel, ConnectionFailed, Observer
from .handshake import OpenCore, as_client, as_server

MAX_CONNECTIONS = 32  # served at once; more wait to be accepted


class Witness(Observer, Protocol):
    """Is also told a connection's data, and on the server how it ended."""

    def data(self, data: bytes) -> None: ...
    def ended(self, failure: Error | None) -> None: ...


def address_text(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@contextmanager
def _explaining(action: str, host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
        raise ConnectionFailed(f"cannot {action} {address_text(host, port)}: {cause}") from None
    except UnicodeError:
        raise InvalidInput(f"{host!r} is not a host name") from None


def listen(host: str, port: int) -> socket.socket:
    with _explaining("listen on", host, port):
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)


def _accept(listener: socket.socket) -> tuple[socket.socket, tuple[str, int]]:
    while True:
        with suppress(ConnectionAbortedError):  # a client that left while it was in the queue
            peer, address = listener.accept()
            return peer, address[:2]


def _alert_for(failure: Error) -> str:
    """The core's own errors name local files, which are not the peer's business."""
    return str(failure) if isinstance(failure, ConnectionFailed) else "my core failed"


class Server:
    """Gives each connection a thread, so that a stalled peer holds up no other. They take turns on the core."""

    def __init__(self, open_core: OpenCore, identity: KeyPair, timeout: float) -> None:
        self.timeout = timeout
        self._open_core, self._identity = open_core, identity
        self._turn = threading.Lock()
        self._places = threading.Semaphore(MAX_CONNECTIONS)

    def serve(self, listener: socket.socket, witness: Callable[[int, str], Witness], limit: int | None = None) -> None:
        """Returns once `limit` connections have ended. `witness` is called with each one's number and address."""
        for number in itertools.islice(itertools.count(1), limit):
            self._places.acquire()
            peer, address = _accept(listener)
            arguments = peer, witness(number, address_text(*address))
            threading.Thread(target=self._attend, args=arguments, daemon=True).start()
        for _ in range(MAX_CONNECTIONS):
            self._places.acquire()
        self._places.release(MAX_CONNECTIONS)

    @contextmanager
    def _core_in_turn(self) -> Iterator[SchemeSession]:
        with self._turn, self._open_core() as core:
            yield core

    def _attend(self, peer: socket.socket, witness: Witness) -> None:
        try:
            with peer:
                self._echo(Channel(peer, self.timeout, witness), witness)
        finally:
            self._places.release()

    def _echo(self, channel: Channel, witness: Witness) -> None:
        try:
            session = as_server(channel, self._core_in_turn, self._identity)
            while (data := session.receive()) is not None:
                witness.data(data)
                session.send(data)
            session.close()
        except Error as failure:
            witness.ended(failure)
            channel.give_up(_alert_for(failure))
        else:
            witness.ended(None)


def converse(
    address: tuple[str, int],
    open_core: OpenCore,
    kem: Scheme,
    pinned: PublicKey,
    messages: Sequence[bytes],
    timeout: float,
    witness: Witness,
) -> None:
    """Connects, sends each message, checks its echo, and closes."""
    if (longest := max(map(len, messages), default=0)) > MAX_DATA:
        raise InvalidInput(f"a message has at most {MAX_DATA:,} bytes, not {longest:,}")
    with _explaining("connect to", *address):
        peer = socket.create_connection(address, timeout)
    with peer:
        channel = Channel(peer, timeout, witness)
        try:
            session = as_client(channel, open_core, kem, pinned)
            for message in messages:
                session.send(message)
                if session.receive() != message:
                    raise ConnectionFailed("the server did not echo the message")
                witness.data(message)
            session.close()
            if session.receive() is not None:
                raise ConnectionFailed("the server sent data after its last echo")
        except Error as failure:
            channel.give_up(_alert_for(failure))
            raise
    witness.ended(None)
