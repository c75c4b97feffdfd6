"""The commands `tls serve` and `tls connect`."""

import functools
import os
import threading
from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium import Counters, InvalidInput, Scheme
from sabrium._schemes.catalogue import SCHEMES, find_scheme
from sabrium._schemes.programs import shipped_program
from sabrium._tools.shell.inputs import file_path
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from sabrium._tools.shell.outputs import Outputs
from sabrium._tools.shell.terminal import cost, one_line
from sabrium._tools.tls.channel import Message
from sabrium._tools.tls.endpoints import Server, address_text, converse, listen
from sabrium._tools.tls.handshake import OpenCore
from sabrium.keyfiles import KeyPair, PublicKey, read_secret_key
from sabrium.keyfiles._reading import naming

from .keys import key_output, read_signers_key, require_prehash, scheme_names, suggesting_scheme_option

_NOTICE = "This is a demonstration in the style of TLS. It is not TLS: do not protect real data with it."
_LOOPBACK = "127.0.0.1"
_PORT = 4433
_TIMEOUT = 30.0
_LONGEST_TIMEOUT = 86400
_SIGNER = "dilithium3"

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The server's address.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="How long to wait for each of the peer's messages.")]

_printing = threading.Lock()


def _say(line: str) -> None:
    with _printing:
        print(one_line(line), flush=True)


class _Narrator:
    """Prints what happens on one connection."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix

    def message(self, kind: Message, size: int, *, sent: bool) -> None:
        _say(f"{self._prefix}{'sent' if sent else 'received':<9}{kind.name:<16}{size:>6,} bytes")

    def operation(self, scheme: Scheme, name: str, run: Counters) -> None:
        _say(f"{self._prefix}{'core':<9}{cost(scheme, name, run)}")

    def established(self, kem: Scheme, signer: Scheme, session: str) -> None:
        _say(f"{self._prefix}keys confirmed: {kem.name} with {signer.name}, session {session}")

    def data(self, data: bytes) -> None:
        # Quoted, so that a peer's line break cannot forge a line of ours.
        _say(f"{self._prefix}{'data':<9}{data.decode(errors='replace')!r}")

    def ended(self, failure: sabrium.Error | None) -> None:
        _say(f"{self._prefix}failed: {failure}" if failure else f"{self._prefix}closed")


def _greet(number: int, address: str) -> _Narrator:
    _say(f"[{number}] connection from {address}")
    return _Narrator(f"[{number}] ")


def _check_timeout(seconds: float) -> None:
    if not 0 < seconds <= _LONGEST_TIMEOUT:
        raise InvalidInput(f"--timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds, not {seconds:g}")


def _stored_identity(path: Path, scheme: str | None, open_core: OpenCore) -> KeyPair:
    with suggesting_scheme_option():
        key = read_secret_key(path, scheme, "signature")
    find_scheme(key.scheme, "signature", SCHEMES)
    require_prehash(key, path, None)
    with open_core() as core, naming(path, "secret key"):
        return key.check(core)


def _new_identity(path: Path, scheme: Scheme, force: bool, open_core: OpenCore) -> KeyPair:
    file, format = key_output(path, "public key", scheme, None)
    outputs = Outputs(file, force=force)
    with open_core() as core:
        pair = KeyPair.generate(core, scheme)
    outputs.say(cost(scheme, "keygen", core.last_run))
    outputs.write(PublicKey(scheme, pair.public_key).encode(format))
    return pair


def serve(
    secret_key: Annotated[
        Path | None,
        typer.Option("--secret-key", "-k", metavar="FILE", parser=file_path, help="Sign with the key in this file."),
    ] = None,
    public_key: Annotated[
        Path | None,
        typer.Option(
            "--public-key", "-p", metavar="FILE", parser=file_path, help="Or make a key, and write its public key here."
        ),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"The signature scheme.  [default: told by the key's file, or {_SIGNER}]"),
    ] = None,
    host: Host = _LOOPBACK,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 chooses a free port.")] = _PORT,
    connections: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**9, help="Exit after this many.  [default: never]")
    ] = None,
    timeout: Timeout = _TIMEOUT,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Answer handshakes with any KEM, and echo the clients' data."""
    _check_timeout(timeout)
    open_core = functools.partial(sabrium.open, backend, build)
    if secret_key and not public_key:
        obtain_identity = functools.partial(_stored_identity, secret_key, scheme)
    elif public_key and not secret_key:
        signer = find_scheme(scheme or _SIGNER, "signature", SCHEMES)
        obtain_identity = functools.partial(_new_identity, public_key, signer, force)
    else:
        raise InvalidInput("give either --secret-key, to sign with a key that you have, or --public-key, to make one")
    # The port comes first, so that a server that cannot listen writes no key.
    with listen(host, port) as listener:
        identity = obtain_identity(open_core)
        _say(_NOTICE)
        _say(f"Listening on {address_text(*listener.getsockname()[:2])}, signing with {identity.scheme.name}")
        Server(open_core, identity, timeout).serve(listener, _greet, connections)


def connect(
    public_key: Annotated[
        Path, typer.Option("--public-key", "-p", metavar="FILE", parser=file_path, help="The server's key, to pin.")
    ],
    scheme: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="That key's scheme.  [default: told by its file, or Dilithium if raw]"),
    ] = None,
    kem: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(scheme_names('kem', SCHEMES))}.")
    ] = "saber",
    message: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What to send. May be repeated.  [default: hello]")
    ] = None,
    host: Host = _LOOPBACK,
    port: Annotated[int, typer.Option(metavar="N", min=1, max=65535, help="The server's port.")] = _PORT,
    timeout: Timeout = _TIMEOUT,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Shake hands with `sabrium tls serve`, send it data and check the echo."""
    _check_timeout(timeout)
    chosen = find_scheme(kem, "kem", SCHEMES)
    # keygen writes ML-DSA's keys as PEM, so a raw one is taken for Dilithium's.
    pinned = read_signers_key(public_key, scheme, lambda each: each.family == "dilithium")
    find_scheme(pinned.scheme, "signature", SCHEMES)
    require_prehash(pinned, public_key, None)
    open_core = functools.partial(sabrium.open, backend, build)
    # First use builds a simulator and assembles programs, which the server would take for a stall.
    with open_core() as core:
        for each, operation in (chosen, "keygen"), (pinned.scheme, "verify"), (chosen, "decaps"):
            shipped_program(each, operation, core.target)
    _say(_NOTICE)
    messages = [os.fsencode(text) for text in message or ["hello"]]
    converse((host, port), open_core, chosen, pinned, messages, timeout, _Narrator())


app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Demonstrate a TLS-style handshake. It is not TLS.")
app.command()(serve)
app.command()(connect)
