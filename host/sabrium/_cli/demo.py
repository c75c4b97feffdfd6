"""The `demo` command: a key exchange, authenticated by a signature, with each step's cycles beside the paper's."""

import hashlib
from collections.abc import Callable
from typing import Annotated, TypeVar

import typer
from rich.console import Console

import sabrium
from sabrium._backends import MODEL
from sabrium._bench.figures import PAPER_CYCLES
from sabrium._schemes.catalogue import find_scheme
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build
from sabrium._tools.shell.terminal import BUS_BOUND, UNTIMED, console, counted

from .keys import scheme_names

_Result = TypeVar("_Result")


def _columns(who: str, step: str, cycles: str, paper: str, remark: str) -> str:
    return f"{who:<7}{step:<39}{cycles:>9}{paper:>9}  {remark}".rstrip()


class _Narrator:
    """Runs the steps, and prints each as it happens."""

    def __init__(self, core: sabrium.Core, out: Console) -> None:
        self._core, self._out = core, out
        out.print(_columns("", "", "cycles", "paper", ""), style="bold")

    def step(self, who: str, scheme: str, operation: str, call: Callable[[], _Result]) -> _Result:
        with self._out.status(f"{who}: {scheme} {operation}"):
            result = call()
        run, paper = self._core.last_run, PAPER_CYCLES.get(scheme, {}).get(operation)
        share = f"{run.cycles / paper:.0%} of paper" if paper and run.cycles is not None else ""
        cycles = "-" if run.cycles is None else f"{run.cycles:,}"
        remark = counted(run.attempts, "attempt") if run.attempts else share
        line = _columns(who, f"{scheme} {operation}", cycles, f"{paper:,}" if paper else "-", remark)
        self._out.print(line, style="cyan" if who == "Client" else "magenta", soft_wrap=True)
        if run.message_wait:
            self.tell(f"{run.message_wait:,} more awaited the message; {BUS_BOUND}")
        return result

    def tell(self, text: str) -> None:
        self._out.print(_columns("", f"  {text}", "", "", ""), soft_wrap=True)


def _require(holds: bool, failure: str) -> None:
    if not holds:
        raise sabrium.Error(f"the demo failed: {failure}")


def _fingerprint(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()[:16]


def _handshake(core: sabrium.Core, kem_name: str, signer_name: str, story: _Narrator) -> None:
    kem, signer = core.kem(kem_name), core.signer(signer_name)

    identity, signing_key = story.step("Server", signer_name, "keygen", signer.keygen)
    story.tell(f"the client knows this public key beforehand ({len(identity):,} bytes)")

    pk, sk = story.step("Client", kem_name, "keygen", kem.keygen)
    story.tell(f"sends a one-time public key ({len(pk):,} bytes)")

    ct, server_secret = story.step("Server", kem_name, "encaps", lambda: kem.encaps(pk))
    story.tell(f"sends the ciphertext ({len(ct):,} bytes), keeps secret {_fingerprint(server_secret)}")

    transcript = pk + ct
    signature = story.step("Server", signer_name, "sign", lambda: signer.sign(signing_key, transcript))
    story.tell(f"signs both messages ({len(transcript):,} bytes), sends the signature ({len(signature):,} bytes)")
    if signer_name in PAPER_CYCLES:
        story.tell("the paper's figure is for one attempt; a signature averages 4 to 5")

    valid = story.step("Client", signer_name, "verify", lambda: signer.verify(identity, transcript, signature))
    _require(valid, "the server's signature was rejected")
    story.tell("the signature is valid")

    client_secret = story.step("Client", kem_name, "decaps", lambda: kem.decaps(sk, ct))
    _require(client_secret == server_secret, "the two sides hold different secrets")
    story.tell(f"recovers secret {_fingerprint(client_secret)} ({len(client_secret)} bytes)")

    tampered = transcript[:-1] + bytes([transcript[-1] ^ 1])
    forged = story.step("Client", signer_name, "verify", lambda: signer.verify(identity, tampered, signature))
    _require(not forged, "a tampered message was accepted")
    story.tell("again, with one bit of the ciphertext flipped: rejected")


def demo(
    kem: Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(scheme_names('kem'))}.")] = "saber",
    signer: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(scheme_names('signature'))}.")
    ] = "dilithium3",
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Watch an authenticated key exchange run on the core."""
    kem_name, signer_name = find_scheme(kem, "kem").name, find_scheme(signer, "signature").name
    out = console()
    with sabrium.open(backend, build) as core:
        out.print(f"\nKey exchange with {kem_name}, authenticated by a signature with {signer_name}", style="bold")
        if backend == MODEL:
            out.print(f"Every step runs {UNTIMED}. It is software, not the RTL.\n")
        else:
            out.print(f"Every step runs on Sabrium's {build} build, on the {backend} back end.\n")
        _handshake(core, kem_name, signer_name, _Narrator(core, out))
    out.print("\nBoth sides hold the same secret, and the tampered message was rejected.", style="bold green")
    out.print("The paper's cycles are from Aikata et al., who run Saber and Dilithium only.")
    out.print("Secrets are shown as fingerprints. `sabrium bench` measures every operation.")
