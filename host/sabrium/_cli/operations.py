"""The commands that run one operation of a scheme on files: keygen, encaps, decaps, sign and verify."""

from pathlib import Path
from typing import Annotated, NoReturn

import typer

import sabrium

from .inputs import open_message
from .keys import WrongLength, find_any_scheme, read_key, read_part, scheme_names
from .options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from .outputs import Output, Outputs
from .terminal import counted, printable

SchemeOfKey = Annotated[
    str | None, typer.Option("--scheme", metavar="NAME", help="The key's scheme.  [default: told by its length]")
]
PublicKey = Annotated[Path, typer.Option("--public-key", "-p", metavar="FILE", help="The public key's file.")]
SecretKey = Annotated[Path, typer.Option("--secret-key", "-k", metavar="FILE", help="The secret key's file.")]
Ciphertext = Annotated[Path, typer.Option("--ciphertext", "-c", metavar="FILE", help="The ciphertext's file.")]
SharedSecret = Annotated[Path, typer.Option("--shared-secret", "-s", metavar="FILE", help="The shared secret's file.")]
Signature = Annotated[Path, typer.Option("--signature", "-s", metavar="FILE", help="The signature's file.")]
Message = Annotated[Path, typer.Argument(metavar="MESSAGE", help="A file of any length, or - for standard input.")]


def _cost(scheme: sabrium.Scheme, operation: str, core: sabrium.Core) -> str:
    run = core.last_run
    attempts = f" in {counted(run.attempts, 'attempt')}" if run.attempts else ""
    return f"{scheme.name} {operation}: {run.cycles:,} cycles{attempts}"


def keygen(
    scheme: Annotated[str, typer.Option("--scheme", metavar="NAME", help=f"One of {', '.join(scheme_names())}.")],
    public_key: PublicKey,
    secret_key: SecretKey,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write a new public key and secret key."""
    chosen = find_any_scheme(scheme)
    outputs = Outputs(Output(secret_key, "secret key", secret=True), Output(public_key, "public key"), force=force)
    with sabrium.open(backend, build) as core:
        pk, sk = (core.kem(chosen.name) if chosen.kind == "kem" else core.signer(chosen.name)).keygen()
    outputs.say(_cost(chosen, "keygen", core))
    outputs.write(sk, pk)


def encaps(
    public_key: PublicKey,
    ciphertext: Ciphertext,
    shared_secret: SharedSecret,
    scheme: SchemeOfKey = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write a new shared secret and its ciphertext for a public key."""
    chosen, pk = read_key(public_key, "public key", "kem", scheme)
    files = Output(shared_secret, "shared secret", secret=True), Output(ciphertext, "ciphertext")
    outputs = Outputs(*files, inputs=[public_key], force=force)
    with sabrium.open(backend, build) as core:
        ct, ss = core.kem(chosen.name).encaps(pk)
    outputs.say(_cost(chosen, "encaps", core))
    outputs.write(ss, ct)


def decaps(
    secret_key: SecretKey,
    ciphertext: Ciphertext,
    shared_secret: SharedSecret,
    scheme: SchemeOfKey = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write the shared secret that a ciphertext carries.

    By design, a changed ciphertext or another's key gives a different secret and no error.
    """
    chosen, sk = read_key(secret_key, "secret key", "kem", scheme)
    ct = read_part(ciphertext, "ciphertext", chosen)
    outputs = Outputs(Output(shared_secret, "shared secret", secret=True), inputs=[secret_key, ciphertext], force=force)
    with sabrium.open(backend, build) as core:
        ss = core.kem(chosen.name).decaps(sk, ct)
    outputs.say(_cost(chosen, "decaps", core))
    outputs.write(ss)


def sign(
    message: Message,
    secret_key: SecretKey,
    signature: Signature,
    scheme: SchemeOfKey = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write the signature of a message."""
    chosen, sk = read_key(secret_key, "secret key", "signature", scheme)
    outputs = Outputs(Output(signature, "signature"), inputs=[secret_key, message], force=force)
    with open_message(message) as stream, sabrium.open(backend, build) as core:
        signed = core.signer(chosen.name).sign(sk, stream)
    outputs.say(_cost(chosen, "sign", core))
    outputs.write(signed)


def verify(
    message: Message,
    public_key: PublicKey,
    signature: Signature,
    scheme: SchemeOfKey = None,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Check the signature of a message.

    Exits with 0 if it is valid, 1 if it is not, and 2 if it could not be checked.
    """
    chosen, pk = read_key(public_key, "public key", "signature", scheme)
    try:
        claimed = read_part(signature, "signature", chosen)
    except WrongLength as error:
        _reject(str(error))
    with open_message(message) as stream, sabrium.open(backend, build) as core:
        valid = core.signer(chosen.name).verify(pk, stream, claimed)
    print(_cost(chosen, "verify", core))
    if not valid:
        _reject("it was not made for this message with this key")
    print("The signature is valid")


def _reject(cause: str) -> NoReturn:
    print(f"The signature is NOT valid: {printable(cause)}")
    raise typer.Exit(1)
