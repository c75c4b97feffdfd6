"""The handshake, from each side.

Neither side holds the core while it waits for the other, so two processes can share the one core of a board.
"""

import hmac
import os
from collections.abc import Callable
from contextlib import AbstractContextManager

from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import SCHEMES, Scheme, find_scheme
from sabrium._schemes.session import SchemeSession
from sabrium.keyfiles import KeyPair, PublicKey

from .channel import Channel, ConnectionFailed, Message, Session, frame
from .secrecy import PROTOCOL, KeySchedule

OpenCore = Callable[[], AbstractContextManager[SchemeSession]]

_RANDOM_SIZE = 32
_LONGEST_NAME = 32


def _signed_transcript(server_key: bytes, client_hello: bytes, server_hello: bytes) -> bytes:
    hellos = frame(Message.ClientHello, client_hello) + frame(Message.ServerHello, server_hello)
    return PROTOCOL + b" server signature\0" + server_key + hellos


def _after_random(body: bytes, size: int, kind: Message, what: str) -> bytes:
    if len(body) != _RANDOM_SIZE + size:
        raise ConnectionFailed(f"{kind.name} is malformed: it does not hold {what} of {size:,} bytes")
    return body[_RANDOM_SIZE:]


def _parse_client_hello(body: bytes, signer: Scheme) -> tuple[Scheme, bytes]:
    """The KEM that the client chose, and its one-time public key."""
    fields = body.split(b"\0", 3)
    if len(fields) != 4 or fields[0] != PROTOCOL:
        raise ConnectionFailed(f"ClientHello is not one of {PROTOCOL.decode()}")
    kem_name, signer_name = (name[:_LONGEST_NAME].decode(errors="replace") for name in fields[1:3])
    if signer_name != signer.name:
        raise ConnectionFailed(f"the client expects a key of {signer_name!r}, but the server's is of {signer.name}")
    try:
        kem = find_scheme(kem_name, "kem", SCHEMES)
    except InvalidInput as error:
        raise ConnectionFailed(str(error)) from None
    return kem, _after_random(fields[3], kem.public_key_size, Message.ClientHello, f"a {kem.name} public key")


def _await_confirmation(channel: Channel, kind: Message, expected: bytes) -> None:
    if not hmac.compare_digest(channel.receive(kind)[1], expected):
        raise ConnectionFailed(f"{kind.name} does not confirm the keys: a message was changed or replayed")


def as_client(channel: Channel, open_core: OpenCore, kem: Scheme, pinned: PublicKey) -> Session:
    observer, signer = channel.observer, pinned.scheme
    with open_core() as core:
        pk, sk = core.kem(kem.name).keygen()
        observer.operation(kem, "keygen", core.last_run)
    hello = b"\0".join([PROTOCOL, kem.name.encode(), signer.name.encode(), os.urandom(_RANDOM_SIZE) + pk])
    channel.send(Message.ClientHello, hello)

    _, reply = channel.receive(Message.ServerHello)
    ct = _after_random(reply, kem.ciphertext_size, Message.ServerHello, f"a {kem.name} ciphertext")
    _, signature = channel.receive(Message.ServerSignature)
    transcript = _signed_transcript(pinned.public_key, hello, reply)
    with open_core() as core:
        valid = core.signer(signer.name).verify(pinned.public_key, transcript, signature)
        observer.operation(signer, "verify", core.last_run)
        if not valid:
            raise ConnectionFailed(
                "the server's signature is not valid under the pinned key: "
                "the server has another key, or a message was changed or replayed"
            )
        keys = KeySchedule(core.kem(kem.name).decaps(sk, ct), transcript + signature)
        observer.operation(kem, "decaps", core.last_run)

    _await_confirmation(channel, Message.ServerFinished, keys.confirmation("server"))
    channel.send(Message.ClientFinished, keys.confirmation("client"))
    observer.established(kem, signer, keys.session_name())
    return Session(channel, keys.direction("client"), keys.direction("server"))


def as_server(channel: Channel, open_core: OpenCore, identity: KeyPair) -> Session:
    observer, signer = channel.observer, identity.scheme
    _, hello = channel.receive(Message.ClientHello)
    kem, pk = _parse_client_hello(hello, signer)
    with open_core() as core:
        try:
            ct, shared_secret = core.kem(kem.name).encaps(pk)
        except InvalidInput as error:
            raise ConnectionFailed(f"ClientHello's key was refused: {error}") from None
        observer.operation(kem, "encaps", core.last_run)
        reply = os.urandom(_RANDOM_SIZE) + ct
        transcript = _signed_transcript(identity.public_key, hello, reply)
        signature = core.signer(signer.name).sign(identity.secret_key, transcript)
        observer.operation(signer, "sign", core.last_run)

    keys = KeySchedule(shared_secret, transcript + signature)
    channel.send(Message.ServerHello, reply)
    channel.send(Message.ServerSignature, signature)
    channel.send(Message.ServerFinished, keys.confirmation("server"))
    _await_confirmation(channel, Message.ClientFinished, keys.confirmation("client"))
    observer.established(kem, signer, keys.session_name())
    return Session(channel, keys.direction("server"), keys.direction("client"))
