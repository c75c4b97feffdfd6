"""Shows the TLS-style demonstration, then real TLS 1.3 through the provider: python -m host.provider.demo"""

import re
import secrets
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import sabrium
from sabrium import Error
from sabrium._backends import UIO
from sabrium._tools.provider.build import built_module, built_program
from sabrium._tools.provider.configuration import Backend, backend_setting
from sabrium._tools.provider.openssl import OpenSsl, find_openssl
from sabrium._tools.shell.command import run
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Build
from sabrium._tools.shell.terminal import console, printable
from sabrium.keyfiles import Format
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import MACHINE, VAULT

from .peers import PATIENCE, Certificate, Peer
from .queue_log import busy_cycles, queued_runs
from .remote_core import peer_of_remote_core

KEM, SIGNER = "ML-KEM-768", "ML-DSA-65"
GROUPS = ("MLKEM768", "X25519MLKEM768")
CLIENTS = 4

# The server's key is generated again from its seed, once, as a check.
_SERVER_OPERATIONS = (f"{KEM} encaps", f"{SIGNER} keygen", f"{SIGNER} sign")
_CLIENT_OPERATIONS = (f"{KEM} keygen", f"{KEM} decaps", f"{SIGNER} verify")
_SEALED_OPERATIONS = (f"{SIGNER} sealed-open", f"{SIGNER} sealed-sign")
_SUMMARY = ("Protocol version", "Negotiated TLS1.3 group", "Signature type", "Verification")


def _heading(text: str) -> None:
    console().print(f"\n{text}", style="bold", soft_wrap=True)


def _show(title: str, text: str) -> None:
    print(f"\n{title}\n{textwrap.indent(printable(text.strip()), '    ')}", flush=True)


def _show_log(title: str, ran: Sequence[str], before: Sequence[str] = (), after: Sequence[str] = ()) -> None:
    _show(title, "\n".join([*before, *(f"On the core: {line}" for line in ran), *after]))


def _show_demonstration(backend: str, build: str, folder: Path) -> None:
    tls = [sys.executable, "-m", "sabrium._cli", "tls"]
    options = ["--public-key", "server.pub", "--backend", backend, "--build", build, "--timeout", str(PATIENCE)]
    serve = [*tls, "serve", *options, "--port", "0", "--connections", "1"]
    with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            served = ""
            while not (listening := re.search(r"^Listening on \S+:(\d+)", served, re.MULTILINE)):
                if not (line := server.stdout.readline()):
                    raise Error("`sabrium tls serve` did not start")
                served += line
            connect = [*tls, "connect", *options, "--port", listening[1]]
            client = subprocess.run(connect, cwd=folder, stdout=subprocess.PIPE, text=True)
            _show("sabrium tls connect", client.stdout)
            if client.returncode:
                raise Error("`sabrium tls connect` failed")
            _show("sabrium tls serve", served + server.stdout.read())
        finally:
            server.kill()


def _show_handshake(
    server: Peer,
    client: Peer,
    certificate: Certificate,
    group: str,
    folder: Path,
    served: Sequence[str] = _SERVER_OPERATIONS,
) -> None:
    with server.serving(server.s_server(certificate, group), folder) as running:
        try:
            summary = client.connect(running.port, certificate, group)
        except Error as error:
            raise Error(f"{error}\ns_server said:\n{running.output.read_text(errors='replace').strip()}") from None
    if server.log:
        title, ran = "s_server on the core, stock s_client", server.require_operations(served)
    else:
        title, ran = "stock s_server, s_client on the core", client.require_operations(_CLIENT_OPERATIONS)
    lines = [f"{name}: {summary[name]}" for name in _SUMMARY if name in summary]
    _show_log(f"{group}: {title}", ran, before=lines)


def show_concurrent_handshakes(server: Peer, certificate: Certificate, folder: Path) -> None:
    program, group = built_program("host/provider/threaded_server.c", server.openssl), GROUPS[-1]
    command: list[str | Path] = [program, certificate.path, certificate.key, group, str(CLIENTS)]
    with server.serving(command, folder) as running, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda _: Peer(server.openssl).connect(running.port, certificate, group), range(CLIENTS)))
    ran = server.require_operations([f"{SIGNER} keygen", *[f"{KEM} encaps", f"{SIGNER} sign"] * CLIENTS])
    if len(runs := queued_runs(ran)) != len(ran):
        raise Error("the operations ran, but not through the job queue; docs/use/board.md says what it needs")
    cycles, busy = sum(each.cycles for each in runs), busy_cycles(runs)
    summary = f"The cores ran for {cycles:,} cycles within {busy:,} of the clock: {cycles / busy:.2f} cores at work"
    title = f"{group}: a server of {CLIENTS} threads on the cores, {CLIENTS} stock s_clients at once"
    _show_log(title, ran, after=[summary])


def _peer_apart_from_core(
    openssl: OpenSsl, folder: Path, backend: str, build: str, device_secret: bytes | None
) -> AbstractContextManager[Peer]:
    """A simulator in the server's own process would put the open key, and the device secret, into its memory."""
    if device_secret:
        return peer_of_remote_core(openssl, folder, backend, build, device_secret)
    return nullcontext(Peer.on_core(openssl, folder, module=built_module(openssl, build=build), backend=backend))


def show_sealed_key(openssl: OpenSsl, backend: str, build: str, folder: Path) -> None:
    device_secret = None if backend == UIO else secrets.token_bytes(MACHINE.device_secret_bytes)
    file = folder / "sealed.pem"
    with sabrium.open(backend, build, device_secret=device_secret) as core:
        file.write_bytes(core.generate_key(SIGNER.lower(), sealed=True).sealed_bytes(Format.PEM))
    _show(f"The core makes an {SIGNER} key, and gives out only this", file.read_text())
    if device_secret:
        print("\nThe simulated core and its device secret stay in this process. OpenSSL reaches only its bus.")

    with _peer_apart_from_core(openssl, folder, backend, build, device_secret) as server:
        certificate = server.certify(file)
        _show_log("openssl req signs its certificate", server.require_operations(_SEALED_OPERATIONS))
        _show_handshake(server, Peer(openssl), certificate, GROUPS[-1], folder, [*_SEALED_OPERATIONS, f"{KEM} encaps"])
        try:
            server.run("pkey", "-in", file)
        except Error as error:
            _show("openssl pkey asks for the key itself", str(error).rpartition(":")[2])
        else:
            raise Error("openssl pkey should have been refused the sealed key")


def demo(backend: Backend = DEFAULT_BACKEND, build: Build = DEFAULT_BUILD) -> None:
    """Show a TLS-style handshake with Saber and Dilithium, then real TLS 1.3 with ML-KEM and ML-DSA."""
    core = backend_setting(backend, build)
    with tempfile.TemporaryDirectory(prefix="sabrium-") as name:
        folder = Path(name)
        _heading(f"1. A TLS-style handshake between two processes, on the {backend} back end ({build})")
        _show_demonstration(backend, build, folder)

        _heading(f"2. Real TLS 1.3 through the OpenSSL provider, on the {backend} back end ({build})")
        openssl = find_openssl()
        stock = Peer(openssl)
        on_core = Peer.on_core(openssl, folder, module=built_module(openssl, build=build), backend=core)
        certificate = on_core.make_certificate(SIGNER, folder)
        ran = on_core.require_operations([f"{SIGNER} keygen", f"{SIGNER} sign"])
        _show_log(f"{openssl.version} makes an {SIGNER} certificate", ran)
        for group in GROUPS:
            _show_handshake(on_core, stock, certificate, group, folder)
            _show_handshake(stock, on_core, certificate, group, folder)
        if Target.named(build).queued_cores:
            _heading("3. Concurrent handshakes through the job queue")
            show_concurrent_handshakes(on_core, certificate, folder)
        if VAULT in Target.named(build).features:
            _heading("3. A certificate key that the server's memory never holds")
            show_sealed_key(openssl, backend, build, folder)
    _heading("Every handshake completed. docs/use/tls.md shows how to put the provider under your own server.")


if __name__ == "__main__":
    run(demo)
