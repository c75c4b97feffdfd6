"""Unmodified OpenSSL commands as TLS peers on loopback, with the provider or without it."""

import os
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sabrium import Error
from sabrium._tools.provider.configuration import configuration
from sabrium._tools.provider.openssl import OpenSsl

PATIENCE = 600  # seconds for any one step, since a simulator on a busy machine is slow
LOOPBACK = "127.0.0.1"

_GREETING = "sabrium"
_SUBJECT = ("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:true")


@dataclass(frozen=True)
class Certificate:
    path: Path
    key: Path


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    port: int
    output: Path


@dataclass(frozen=True)
class Peer:
    """OpenSSL under one configuration. Only a peer with the provider has a log."""

    openssl: OpenSsl
    configuration: Path = Path(os.devnull)
    log: Path | None = None
    variables: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    @classmethod
    def on_core(cls, openssl: OpenSsl, folder: Path, **settings: str | Path) -> Self:
        folder.mkdir(exist_ok=True)
        file, log = folder / "sabrium.cnf", folder / "operations.log"
        file.write_bytes(configuration(**{"log": log, **settings}))
        return cls(openssl, file, log)

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"OPENSSL_CONF": str(self.configuration), **self.variables}

    def run(self, *arguments: str | Path, stdin: str = "") -> str:
        """All that an openssl command prints. Raises Error if it fails."""
        try:
            outcome = subprocess.run(
                [self.openssl.command, *arguments],
                input=stdin.encode(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=self.environment,
                timeout=PATIENCE,
            )
        except subprocess.TimeoutExpired:
            raise Error(f"openssl {arguments[0]} did not end within {PATIENCE} s") from None
        output = outcome.stdout.decode(errors="replace")
        if outcome.returncode:
            raise Error(f"openssl {arguments[0]} failed:\n{output.strip()}")
        return output

    def take_log(self) -> list[str]:
        """The operations that have run on the core since the last call."""
        if not self.log or not self.log.exists():
            return []
        lines = self.log.read_text().splitlines()
        self.log.unlink()
        return lines

    def require_operations(self, expected: Sequence[str]) -> list[str]:
        """Takes the log, which must hold just these, such as "ML-KEM-768 encaps". Software would leave one out."""
        lines = self.take_log()
        ran = Counter(re.sub(r" [1-9]\d* cycles( \(.*\))?", "", line) for line in lines)
        if ran != Counter(expected):
            raise Error(f"the core should have run {dict(Counter(expected))}, but ran {dict(ran) or 'nothing'}")
        return lines

    def make_certificate(self, algorithm: str, folder: Path) -> Certificate:
        """A self-signed one, for localhost."""
        made = Certificate(folder / f"{algorithm}.crt", folder / f"{algorithm}.key")
        self.run("req", "-x509", "-newkey", algorithm, "-noenc", *_SUBJECT, "-keyout", made.key, "-out", made.path)
        return made

    def certify(self, key: Path) -> Certificate:
        """The same for a key that is there."""
        made = Certificate(key.with_suffix(".crt"), key)
        self.run("req", "-x509", "-key", key, *_SUBJECT, "-out", made.path)
        return made

    @contextmanager
    def serving(self, command: Sequence[str | Path], folder: Path) -> Iterator[Server]:
        """Runs a server that announces its port as s_server does."""
        output = folder / "server.out"
        with output.open("wb") as file:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, env=self.environment
            )
        try:
            yield Server(process, _announced_port(process, output), output)
        finally:
            process.kill()
            process.wait()

    def s_server(self, certificate: Certificate, group: str) -> list[str | Path]:
        """The command of a server that answers each line with its reverse."""
        identity: list[str | Path] = ["-cert", certificate.path, "-key", certificate.key]
        return [self.openssl.command, "s_server", "-accept", f"{LOOPBACK}:0", *identity, "-groups", group, "-rev"]

    def connect(self, port: int, trusted: Certificate, group: str) -> dict[str, str]:
        """One handshake by s_client, and a line each way. Returns its summary, such as the "Protocol version"."""
        checks: list[str | Path] = ["-CAfile", trusted.path, "-verify_hostname", "localhost", "-verify_return_error"]
        address = ["-connect", f"{LOOPBACK}:{port}", "-tls1_3", "-groups", group]
        output = self.run("s_client", *address, *checks, "-brief", "-ign_eof", stdin=f"{_GREETING}\nCLOSE\n")
        if _GREETING[::-1] not in output.splitlines():
            raise Error(f"the server did not answer after the handshake:\n{output.strip()}")
        return dict(re.findall(r"^([A-Z][\w. ]+): (.*)$", output, re.MULTILINE))


def _announced_port(process: subprocess.Popen[bytes], output: Path) -> int:
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if announced := re.search(rb"^ACCEPT \S+:(\d+)\n", output.read_bytes(), re.MULTILINE):
            return int(announced[1])
        time.sleep(0.01)
    raise Error(f"the server did not start:\n{output.read_text(errors='replace').strip()}")
