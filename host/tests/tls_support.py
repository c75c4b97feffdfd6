"""A demonstration server in this process, and a relay that plays a faulty network between it and a client."""

import queue
import socket
import threading
from contextlib import contextmanager, nullcontext, suppress

from sabrium import SCHEMES
from sabrium._tools.tls.channel import HEADER, Message
from sabrium._tools.tls.endpoints import Server, converse, listen
from sabrium.keyfiles import PublicKey

PATIENCE = 120  # seconds; only a failing test waits this long
LOOPBACK = "127.0.0.1"


class Record:
    """What one side saw of one connection."""

    def __init__(self):
        self.session, self.received = None, []
        self._ending = queue.Queue()

    def message(self, kind, size, *, sent):
        pass

    def operation(self, scheme, name, run):
        pass

    def established(self, kem, signer, session):
        self.session = session

    def data(self, data):
        self.received.append(data)

    def ended(self, failure):
        self._ending.put(str(failure or "closed"))

    def ending(self):
        return self._ending.get(timeout=PATIENCE)


class Rig:
    """A server, with a client for it."""

    def __init__(self, identity, open_core, listener):
        self.server = Server(open_core, identity, PATIENCE)
        self.address = listener.getsockname()
        self.pinned = PublicKey(identity.scheme, identity.public_key)
        self._open_core, self._records = open_core, queue.Queue()

    def witness(self, number, address):
        self._records.put(record := Record())
        return record

    def next_connection(self):
        return self._records.get(timeout=PATIENCE)

    def connect(self, address=None, kem="lightsaber", pinned=None, messages=(b"one", b"two"), timeout=PATIENCE):
        record = Record()
        converse(
            address or self.address, self._open_core, SCHEMES[kem], pinned or self.pinned, messages, timeout, record
        )
        return record

    def assert_serves(self, **options):
        client, server = self.connect(**options), self.next_connection()
        assert server.ending() == "closed"
        assert server.session == client.session is not None
        assert server.received == client.received == list(options.get("messages", [b"one", b"two"]))


@contextmanager
def serving(identity, core=None, open_core=None):
    with listen(LOOPBACK, 0) as listener:
        rig = Rig(identity, open_core or (lambda: nullcontext(core)), listener)

        def serve():
            with suppress(OSError):  # from the shutdown below
                rig.server.serve(listener, rig.witness)

        threading.Thread(target=serve, daemon=True).start()
        try:
            yield rig
        finally:
            listener.shutdown(socket.SHUT_RDWR)


def _forward(source, target, alter):
    with suppress(OSError), source.makefile("rb") as stream:
        while len(header := stream.read(HEADER.size)) == HEADER.size:
            kind, length = HEADER.unpack(header)
            altered = alter(Message(kind), header + stream.read(length))
            if altered is None:
                source.shutdown(socket.SHUT_RDWR)
                break
            target.sendall(altered)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


@contextmanager
def relay(address, alter):
    """Carries one connection. `alter(kind, frame)` gives the bytes to pass on, or None to drop the connection."""

    def carry():
        with listener.accept()[0] as client, socket.create_connection(address) as server:
            upstream = threading.Thread(target=_forward, args=(client, server, alter), daemon=True)
            upstream.start()
            _forward(server, client, alter)
            upstream.join()

    with listen(LOOPBACK, 0) as listener:
        thread = threading.Thread(target=carry, daemon=True)
        thread.start()
        yield listener.getsockname()
        thread.join(PATIENCE)
