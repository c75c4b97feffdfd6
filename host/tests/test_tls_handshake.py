"""Every way in which a connection of the demonstration can fail, and that the server goes on after each.

These run on the model, which is fastest. test_tls_commands.py runs the handshake on the RTL.
"""

import socket
import threading
from contextlib import contextmanager, suppress
from unittest import mock

import pytest
from tls_support import PATIENCE, relay, serving

import sabrium
from sabrium._tools.tls.channel import HEADER, MAX_BODY, MAX_DATA, ConnectionFailed, Message, frame
from sabrium._tools.tls.secrecy import PROTOCOL
from sabrium.keyfiles import KeyPair, PublicKey

BAD_SIGNATURE = "signature is not valid under the pinned key"
KEMS = [name for name, scheme in sabrium.SCHEMES.items() if scheme.kind == "kem"]
SIGNERS = [name for name, scheme in sabrium.SCHEMES.items() if scheme.kind == "signature"]


@pytest.fixture(scope="module")
def model():
    with sabrium.open("model") as core:
        yield core


@pytest.fixture(scope="module")
def identity(model):
    return KeyPair.generate(model, "dilithium2")


@pytest.fixture
def rig(identity, model):
    with serving(identity, model) as rig:
        yield rig
        rig.server.timeout = PATIENCE
        rig.assert_serves()


@pytest.fixture(scope="module")
def recording(identity, model):
    """The first frame of each kind in a good connection."""
    frames = {}

    def record(kind, data):
        frames.setdefault(kind, data)
        return data

    with serving(identity, model) as rig, relay(rig.address, record) as address:
        rig.assert_serves(address=address, messages=[b"attack at dawn"])
    return frames


def failures(rig, target, change):
    """What the client and the server say when the network changes each message of one kind."""
    with (
        relay(rig.address, lambda kind, data: change(data) if kind == target else data) as address,
        pytest.raises(ConnectionFailed) as failure,
    ):
        rig.connect(address)
    return str(failure.value), rig.next_connection().ending()


def answer_to(rig, data):
    """How the server ends a connection that sends these bytes. The client is told the same."""
    with socket.create_connection(rig.address, PATIENCE) as peer:
        peer.sendall(data)
        ending = rig.next_connection().ending()
        assert peer.makefile("rb").read().endswith(frame(Message.Alert, ending.encode()))
    return ending


@pytest.mark.parametrize(("kem", "signer"), list(zip(KEMS, SIGNERS, strict=True)))
def test_every_scheme_shakes_hands(model, kem, signer):
    with serving(KeyPair.generate(model, signer), model) as rig:
        rig.assert_serves(kem=kem, messages=[b"", bytes(MAX_DATA)])


def test_data_is_encrypted(recording):
    assert len(recording[Message.Data]) > len(b"attack at dawn")
    assert b"dawn" not in b"".join(recording.values())


def test_a_wrong_key(rig, model):
    other = KeyPair.generate(model, "dilithium2")
    with pytest.raises(ConnectionFailed, match=BAD_SIGNATURE):
        rig.connect(pinned=PublicKey(other.scheme, other.public_key))
    server = rig.next_connection()
    assert BAD_SIGNATURE in server.ending()
    assert server.session is None


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (Message.ClientHello, BAD_SIGNATURE),
        (Message.ServerHello, BAD_SIGNATURE),
        (Message.ServerSignature, BAD_SIGNATURE),
        (Message.ServerFinished, "ServerFinished does not confirm the keys"),
        (Message.ClientFinished, "ClientFinished does not confirm the keys"),
        (Message.Data, "Data does not decrypt"),
        (Message.Close, "Close does not decrypt"),
    ],
)
def test_a_changed_message(rig, kind, cause):
    for said in failures(rig, kind, lambda data: data[:-1] + bytes([data[-1] ^ 1])):
        assert cause in said


def test_data_cannot_pass_for_the_end(rig):
    for said in failures(rig, Message.Data, lambda data: bytes([Message.Close]) + data[1:]):
        assert "Close does not decrypt" in said


def test_replayed_data(rig):
    for said in failures(rig, Message.Data, lambda data: data + data):
        assert "Data does not decrypt" in said


def test_a_replayed_client(rig, recording):
    replay = b"".join(recording[kind] for kind in (Message.ClientHello, Message.ClientFinished, Message.Data))
    assert "ClientFinished does not confirm the keys" in answer_to(rig, replay)


def test_a_replayed_server(rig, recording):
    flight = b"".join(recording[kind] for kind in (Message.ServerHello, Message.ServerSignature))
    for said in failures(rig, Message.ServerHello, lambda _: flight):
        assert BAD_SIGNATURE in said


@pytest.mark.parametrize(("kind", "length"), [(Message.ClientHello, 2**32 - 1), (Message.ServerHello, MAX_BODY + 1)])
def test_an_oversized_frame_is_refused_by_its_header(rig, kind, length):
    for said in failures(rig, kind, lambda _: HEADER.pack(kind, length)):
        assert f"{kind.name} is oversized: {length:,} bytes" in said


def hello(kem, signer, key):
    return frame(Message.ClientHello, b"\0".join([PROTOCOL, kem, signer, bytes(32) + key]))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GET / HTTP/1.0\r\n\r\n", "expected ClientHello, but got a message of unknown type 71"),
        (frame(Message.Data, b"early"), "expected ClientHello, but got Data"),
        (frame(Message.ClientHello, b""), "ClientHello is not one of"),
        (hello(b"rsa", b"dilithium2", b""), "there is no KEM named 'rsa'"),
        (hello(b"saber", b"ml-dsa-44", b""), "expects a key of 'ml-dsa-44', but the server's is of dilithium2"),
        (hello(b"saber", b"dilithium2", bytes(991)), "does not hold a saber public key of 992 bytes"),
        (hello(b"ml-kem-512", b"dilithium2", b"\xff" * 800), "not a valid ml-kem-512 public key"),
    ],
    ids=["foreign", "early", "empty", "kem", "signer", "short", "unreduced"],
)
def test_a_bad_opening(rig, data, cause):
    assert cause in answer_to(rig, data)


@pytest.mark.parametrize("kind", [Message.ServerSignature, Message.Close])
def test_a_dropped_connection(rig, kind):
    for said in failures(rig, kind, lambda _: None):
        assert "the connection was dropped" in said


def test_a_client_that_left_before_it_was_accepted(identity: KeyPair, model: sabrium.Core) -> None:
    """Systems differ in when they report this, so the first accept is made to."""
    errors, accept = [ConnectionAbortedError()], socket.socket.accept

    def failing_once(listener: socket.socket) -> tuple[socket.socket, object]:
        if errors:
            raise errors.pop()
        return accept(listener)

    with mock.patch.object(socket.socket, "accept", failing_once), serving(identity, model) as rig:
        rig.assert_serves()
    assert not errors


def test_a_stalled_client(rig):
    rig.server.timeout = 0.1
    assert answer_to(rig, b"\x01") == "the peer stalled: 0.1 s passed while waiting for ClientHello"


def test_trickling_bytes_do_not_extend_the_timeout(rig):
    rig.server.timeout = 0.1
    over = threading.Event()

    def trickle():
        with suppress(OSError):
            while not over.wait(0.02):
                peer.sendall(b"\0")

    with socket.create_connection(rig.address) as peer:
        peer.sendall(HEADER.pack(Message.ClientHello, MAX_BODY))
        threading.Thread(target=trickle, daemon=True).start()
        ending = rig.next_connection().ending()
        over.set()
    assert "stalled" in ending


def test_a_stalled_client_holds_up_no_other(rig):
    rig.server.timeout = 2 * PATIENCE
    with socket.create_connection(rig.address):
        stalled = rig.next_connection()
        rig.assert_serves()
    assert "dropped while waiting for ClientHello" in stalled.ending()


def test_a_stalled_server(rig):
    with relay(rig.address, lambda *_: b"") as address, pytest.raises(ConnectionFailed) as failure:
        rig.connect(address, timeout=0.2)
    assert str(failure.value) == "the peer stalled: 0.2 s passed while waiting for ServerHello"
    assert "dropped" in rig.next_connection().ending()


def test_both_sides_can_share_one_exclusive_core(identity, model):
    held = threading.Lock()

    @contextmanager
    def exclusive():
        if not held.acquire(blocking=False):
            raise sabrium.BackendError("the other side holds the core")
        yield model
        held.release()

    with serving(identity, open_core=exclusive) as rig:
        rig.assert_serves()
