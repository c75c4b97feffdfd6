"""Many handshakes with servers that use the provider, watching their memory: python -m host.provider.soak"""

import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sabrium import Error
from sabrium._tools.provider.build import built_module, built_program
from sabrium._tools.provider.configuration import Backend, backend_setting
from sabrium._tools.provider.openssl import find_openssl
from sabrium._tools.shell.command import run
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Build

from .demo import KEM, SIGNER
from .peers import PATIENCE, Certificate, Peer, Server

_GROUP = "X25519MLKEM768"
_SAMPLES = 5
# The heap settles by a few pages. One leaked key in each handshake would pass this within 20 handshakes.
_ALLOWED_GROWTH_KIB = 128


class Sanitizer(StrEnum):
    ADDRESS = "address"
    THREAD = "thread"


def resident_kib(pid: int) -> int:
    """Counted from the page tables, since the figure in /proc/PID/status is only an estimate."""
    return sum(map(int, re.findall(r"^Rss: +(\d+) kB", Path(f"/proc/{pid}/smaps").read_text(), re.MULTILINE)))


def require_steady(samples: Sequence[int]) -> None:
    """The first sample is taken after a share of the handshakes, when the server has warmed up."""
    if (growth := max(samples) - samples[0]) > _ALLOWED_GROWTH_KIB:
        raise Error(f"the server's memory grew by {growth:,} KiB after the first sample")


@dataclass(frozen=True)
class Soak:
    on_core: Peer
    certificate: Certificate
    handshakes: int
    clients: int
    folder: Path

    def _load(self, server: Server) -> list[int]:
        """Runs the handshakes, and returns samples of the server's memory. Any failure ends it."""
        stock, samples, done = Peer(self.on_core.openssl), [], 0
        rounds = max(1, min(_SAMPLES, self.handshakes // self.clients))
        pool = ThreadPoolExecutor(self.clients)
        try:
            # Memory is sampled between rounds, when no handshake holds any.
            for mark in (self.handshakes * share // rounds for share in range(1, rounds + 1)):
                list(pool.map(lambda _: stock.connect(server.port, self.certificate, _GROUP), range(done, mark)))
                done = mark
                samples.append(resident_kib(server.process.pid))
                print(f"  after {done:>5,} handshakes: {samples[-1]:,} KiB resident", flush=True)
        except Error as error:
            raise Error(f"{error}\nThe server said:\n{server.output.read_text(errors='replace')[-4000:]}") from None
        finally:
            pool.shutdown(cancel_futures=True)
        each = [f"{KEM} encaps", f"{SIGNER} sign"]
        ran = self.on_core.require_operations([f"{SIGNER} keygen", *each * self.handshakes])
        print(f"  no failure, and {len(ran):,} operations on the core", flush=True)
        return samples

    def s_server(self) -> list[int]:
        print(f"s_server, which serves one connection at a time, with {self.clients} clients at once", flush=True)
        with self.on_core.serving(self.on_core.s_server(self.certificate, _GROUP), self.folder) as server:
            return self._load(server)

    def threaded_server(self, options: Sequence[str] = ()) -> list[int]:
        program = built_program("host/provider/threaded_server.c", self.on_core.openssl, options)
        print(f"A server of {self.clients} threads, with {self.clients} clients at once", flush=True)
        command: list[str | Path] = [program, self.certificate.path, self.certificate.key, _GROUP, str(self.clients)]
        with self.on_core.serving(command, self.folder) as server:
            samples = self._load(server)
            server.process.terminate()
            status = server.process.wait(PATIENCE)
        output = server.output.read_text(errors="replace")
        most = re.search(r"^At once: (\d+)", output, re.MULTILINE)
        if status or not most:
            raise Error(f"the server ended with status {status}:\n{output.strip()}")
        print(f"  up to {most[1]} handshakes were under way at once", flush=True)
        return samples


def soak(
    handshakes: Annotated[int, typer.Option(metavar="N", min=1, help="How many, with each server.")] = 200,
    clients: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="How many connect at once.")] = 8,
    sanitize: Annotated[
        Sanitizer | None, typer.Option(help="Run only the threaded server, with this sanitizer as the judge of memory.")
    ] = None,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Run stock clients against s_server and a threaded server, both on the core. Fail if memory grows."""
    core, openssl = backend_setting(backend, build), find_openssl()
    options = [f"-fsanitize={sanitize}"] if sanitize else []
    with tempfile.TemporaryDirectory(prefix="sabrium-") as name:
        folder = Path(name)
        on_core = Peer.on_core(openssl, folder, module=built_module(openssl, options, build), backend=core)
        trial = Soak(on_core, Peer(openssl).make_certificate(SIGNER, folder), handshakes, clients, folder)
        print(f"{openssl.version}, {_GROUP} and {SIGNER}, on the {backend} back end ({build})", flush=True)
        if sanitize:
            trial.threaded_server(options)
            print(f"The {sanitize} sanitizer found nothing.")
        else:
            require_steady(trial.s_server())
            require_steady(trial.threaded_server())
            print(f"After its first sample, neither server grew by more than {_ALLOWED_GROWTH_KIB} KiB.")


if __name__ == "__main__":
    run(soak)
