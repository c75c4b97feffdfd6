"""The commands sign and verify."""

import os
from pathlib import Path
from typing import Annotated, NoReturn

import typer

import sabrium
from sabrium import InvalidInput
from sabrium._tools.shell.inputs import STANDARD_STREAM, file_path, open_message
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from sabrium._tools.shell.outputs import Outputs
from sabrium._tools.shell.terminal import cost, one_line
from sabrium.keyfiles._reading import read_secret_or_sealed_key

from .keys import (
    Hex,
    PublicKeyFile,
    SchemeOfKey,
    SecretKeyFile,
    WrongLength,
    checked,
    encoded,
    plain_output,
    read_plain,
    read_signers_key,
    require_length,
    require_prehash,
    suggesting_scheme_option,
)

Signature = Annotated[
    Path, typer.Option("--signature", "-s", metavar="FILE", parser=file_path, help="The signature's file.")
]
Message = Annotated[
    Path, typer.Argument(metavar="MESSAGE", parser=file_path, help="A file of any length, or - for standard input.")
]
Context = Annotated[
    str | None, typer.Option("--context", metavar="TEXT", help="ML-DSA's or SLH-DSA's context, up to 255 bytes.")
]
ContextHex = Annotated[str | None, typer.Option("--context-hex", metavar="HEX", help="The context, in hex.")]
Prehash = Annotated[
    str | None,
    typer.Option("--prehash", metavar="HASH", help=f"Use HashML-DSA or HashSLH-DSA: {', '.join(sabrium.PREHASHES)}."),
]
ExternalMu = Annotated[
    bool, typer.Option("--external-mu", help="MESSAGE holds ML-DSA's 64-byte mu, raw or in hex, computed elsewhere.")
]


def _context(text: str | None, digits: str | None) -> bytes:
    if digits is None:
        return os.fsencode(text or "")
    if text is not None:
        raise InvalidInput("give either --context or --context-hex")
    try:
        return bytes.fromhex(digits)
    except ValueError:
        raise InvalidInput(f"--context-hex takes pairs of hex digits, not {digits!r}") from None


def _read_mu(path: Path, context: bytes, prehash: str | None) -> bytes:
    if context or prehash is not None:
        raise InvalidInput("--external-mu takes no context or pre-hash, since mu already covers them")
    return read_plain(Path("/dev/stdin") if path == STANDARD_STREAM else path, "mu")


def sign(
    message: Message,
    secret_key: SecretKeyFile,
    signature: Signature,
    scheme: SchemeOfKey = None,
    context: Context = None,
    context_hex: ContextHex = None,
    prehash: Prehash = None,
    external_mu: ExternalMu = False,
    deterministic: Annotated[
        bool, typer.Option("--deterministic", help="Use no randomness with ML-DSA or SLH-DSA. Dilithium never does.")
    ] = False,
    as_hex: Hex = False,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write the signature of a message."""
    with suggesting_scheme_option():
        key = read_secret_or_sealed_key(secret_key, scheme, "signature")
    context_bytes = _context(context, context_hex)
    mu = _read_mu(message, context_bytes, prehash) if external_mu else None
    if mu is None:
        require_prehash(key, secret_key, prehash)
    file = plain_output(signature, "signature", as_hex)
    outputs = Outputs(file, inputs=[secret_key, message], force=force)
    with open_message(None if external_mu else message) as stream, sabrium.open(backend, build) as core:
        signer, (_, sk) = core.signer(key.scheme), checked(key, secret_key, core)
        if mu is None:
            signed = signer.sign(sk, stream, context_bytes, prehash=prehash, deterministic=deterministic)
        else:
            signed = signer.sign_mu(sk, mu, deterministic=deterministic)
    outputs.say(cost(key.scheme, "sign", core.last_run))
    outputs.write(encoded(file, signed))


def verify(
    message: Message,
    public_key: PublicKeyFile,
    signature: Signature,
    scheme: SchemeOfKey = None,
    context: Context = None,
    context_hex: ContextHex = None,
    prehash: Prehash = None,
    external_mu: ExternalMu = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Check the signature of a message.

    Exits with 0 if it is valid, 1 if it is not, and 2 if it could not be checked.
    """
    claimed, context_bytes = read_plain(signature, "signature"), _context(context, context_hex)
    key = read_signers_key(public_key, scheme, lambda each: each.signature_size == len(claimed))
    mu = _read_mu(message, context_bytes, prehash) if external_mu else None
    if mu is None:
        require_prehash(key, public_key, prehash)
    try:
        require_length(claimed, signature, "signature", key.scheme)
    except WrongLength as error:
        _reject(str(error))
    with open_message(None if external_mu else message) as stream, sabrium.open(backend, build) as core:
        signer = core.signer(key.scheme)
        if mu is None:
            valid = signer.verify(key.public_key, stream, claimed, context_bytes, prehash=prehash)
        else:
            valid = signer.verify_mu(key.public_key, mu, claimed)
    print(cost(key.scheme, "verify", core.last_run))
    if not valid:
        options = ", context and pre-hash" if "pre-hash" in key.scheme._traits.interfaces and mu is None else ""
        _reject(f"it was not made for this message with this key{options}")
    print("The signature is valid")


def _reject(cause: str) -> NoReturn:
    print(f"The signature is NOT valid: {one_line(cause)}")
    raise typer.Exit(1)
