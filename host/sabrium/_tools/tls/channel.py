"""Messages over a socket: framing, limits, alerts and, once there are keys, encryption."""

import socket
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Protocol

from sabrium._backends.protocol import Counters
from sabrium._schemes.catalogue import Scheme
from sabrium_compiler import Error

from .secrecy import TAG_SIZE, Direction

HEADER = struct.Struct(">BI")  # the message's type, and the length of its body
MAX_DATA = 16384
MAX_BODY = MAX_DATA + TAG_SIZE

_MAX_ALERT = 300
_LINGER_SECONDS = 1.0


class ConnectionFailed(Error):
    """One connection failed. The server and the core are unharmed."""


class Message(IntEnum):
    ClientHello = 1
    ServerHello = 2
    ServerSignature = 3
    ServerFinished = 4
    ClientFinished = 5
    Data = 6
    Close = 7
    Alert = 8


class Observer(Protocol):
    """Is told what happens on one connection."""

    def message(self, kind: Message, size: int, *, sent: bool) -> None: ...
    def operation(self, scheme: Scheme, name: str, run: Counters) -> None: ...
    def established(self, kem: Scheme, signer: Scheme, session: str) -> None: ...


def frame(kind: Message, body: bytes) -> bytes:
    return HEADER.pack(kind, len(body)) + body


class Channel:
    """One end of a connection. `timeout` is the seconds that a whole message may take, however it trickles in."""

    def __init__(self, peer: socket.socket, timeout: float, observer: Observer) -> None:
        self.observer = observer
        self._peer, self._timeout = peer, timeout
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, kind: Message, body: bytes) -> None:
        with self._explaining(f"sending {kind.name}"):
            self._peer.settimeout(self._timeout)
            self._peer.sendall(frame(kind, body))
        self.observer.message(kind, HEADER.size + len(body), sent=True)

    def receive(self, *expected: Message) -> tuple[Message, bytes]:
        awaited = " or ".join(kind.name for kind in expected)
        deadline = time.monotonic() + self._timeout
        with self._explaining(f"waiting for {awaited}"):
            number, length = HEADER.unpack(self._read(HEADER.size, deadline))
            if number not in (*expected, Message.Alert):
                found = next((kind.name for kind in Message if kind == number), f"a message of unknown type {number}")
                raise ConnectionFailed(f"expected {awaited}, but got {found}")
            kind = Message(number)
            if length > MAX_BODY:
                raise ConnectionFailed(f"{kind.name} is oversized: {length:,} bytes, where the limit is {MAX_BODY:,}")
            body = self._read(length, deadline)
        self.observer.message(kind, HEADER.size + length, sent=False)
        if kind == Message.Alert:
            # Anyone on the path can write an alert, so it is quoted.
            raise ConnectionFailed(f"the peer gave up, saying {body[:_MAX_ALERT].decode(errors='replace')!r}")
        return kind, body

    def give_up(self, cause: str) -> None:
        """Tells the peer why, if it still listens."""
        deadline = time.monotonic() + _LINGER_SECONDS
        with suppress(OSError, EOFError):
            self._peer.settimeout(_LINGER_SECONDS)
            self._peer.sendall(frame(Message.Alert, cause.encode(errors="replace")[:_MAX_ALERT]))
            self._peer.shutdown(socket.SHUT_WR)
            # Closing with unread bytes resets the connection, and the alert could be lost.
            while True:
                self._read(MAX_BODY, deadline)

    def _read(self, count: int, deadline: float) -> bytes:
        data = bytearray()
        while len(data) < count:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self._peer.settimeout(left)
            if not (chunk := self._peer.recv(count - len(data))):
                raise EOFError
            data += chunk
        return bytes(data)

    @contextmanager
    def _explaining(self, activity: str) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise ConnectionFailed(f"the peer stalled: {self._timeout:g} s passed while {activity}") from None
        except (EOFError, ConnectionError):
            raise ConnectionFailed(f"the connection was dropped while {activity}") from None
        except OSError as error:
            raise ConnectionFailed(f"the connection failed while {activity}: {error.strerror or error}") from None


class Session:
    """A channel after its handshake. Its end is authenticated too, so that nobody can cut the data short unseen."""

    def __init__(self, channel: Channel, sending: Direction, receiving: Direction) -> None:
        self._channel, self._sending, self._receiving = channel, sending, receiving

    def send(self, data: bytes) -> None:
        self._channel.send(Message.Data, self._sending.seal(Message.Data, data))

    def close(self) -> None:
        self._channel.send(Message.Close, self._sending.seal(Message.Close, b""))

    def receive(self) -> bytes | None:
        """The next data, or None once the peer has closed."""
        kind, body = self._channel.receive(Message.Data, Message.Close)
        data = self._receiving.unseal(kind, body)
        if data is None:
            raise ConnectionFailed(f"{kind.name} does not decrypt: it was changed, replayed or reordered")
        return data if kind == Message.Data else None
