"""The commands that make keys: keygen, seal and pubkey."""

from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium._backends import BOARDS
from sabrium._schemes.catalogue import any_scheme
from sabrium._tools.shell.inputs import file_path
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, DEFAULT_VAULT_BUILD, Backend, Build, Force
from sabrium._tools.shell.outputs import Outputs
from sabrium._tools.shell.terminal import cost
from sabrium.keyfiles import KeyPair, SecretForm, read_secret_key
from sabrium.keyfiles._reading import read_secret_or_sealed_key

from .keys import (
    KeyFormat,
    PublicKeyFile,
    SchemeOfKey,
    SecretKeyFile,
    checked,
    key_output,
    scheme_names,
    sealed_output,
    suggesting_scheme_option,
)


def _caution(backend: str) -> list[str]:
    return [] if backend in BOARDS else ["A simulated core's device secret is no secret, so this seal protects nothing"]


def keygen(
    scheme: Annotated[str, typer.Option("--scheme", metavar="NAME", help=f"One of {', '.join(scheme_names())}.")],
    public_key: PublicKeyFile,
    secret_key: SecretKeyFile,
    format: KeyFormat = None,
    secret_form: Annotated[
        SecretForm | None,
        typer.Option(
            case_sensitive=False,
            help="What an ML-DSA or ML-KEM secret key's file holds.  [default: seed in pem and der, else expanded]",
        ),
    ] = None,
    sealed: Annotated[
        bool, typer.Option("--sealed", help="Seal the secret key, so that only this core can use it. Needs a vault.")
    ] = False,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write a new public key and secret key."""
    if sealed and secret_form:
        raise sabrium.InvalidInput("a sealed key has one form, so --sealed takes no --secret-form")
    chosen = any_scheme(scheme)
    if sealed:
        secret_file, secret_format = sealed_output(secret_key, chosen, format)
    else:
        secret_file, secret_format = key_output(secret_key, "secret key", chosen, format)
    public_file, public_format = key_output(public_key, "public key", chosen, format)
    outputs = Outputs(secret_file, public_file, force=force)
    with sabrium.open(backend, build) as core:
        if sealed:
            key = core.generate_key(chosen, sealed=True)
            files = key.sealed_bytes(secret_format), key.public_key().encode(public_format)
        else:
            pair = KeyPair.generate(core, chosen)
            files = pair.encode_secret_key(secret_format, secret_form), pair.encode_public_key(public_format)
    outputs.say(cost(chosen, "keygen", core.last_run))
    outputs.write(*files, then=_caution(backend) if sealed else ())


def seal(
    secret_key: SecretKeyFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", parser=file_path, help="The sealed key's file.")
    ],
    scheme: SchemeOfKey = None,
    format: KeyFormat = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_VAULT_BUILD,
) -> None:
    """Seal a secret key, so that only this core can use it.

    It must be of ML-DSA or ML-KEM, and hold its seed. Its file stays as it is: keep that elsewhere, or destroy it.
    """
    with suggesting_scheme_option():
        key = read_secret_key(secret_key, scheme)
    file, sealed_format = sealed_output(output, key.scheme, format)
    outputs = Outputs(file, inputs=[secret_key], force=force)
    with sabrium.open(backend, build) as core:
        sealed = core._imported(key).sealed_bytes(sealed_format)
    outputs.say(cost(key.scheme, "seal", core.last_run))
    outputs.write(sealed, then=_caution(backend))


def pubkey(
    secret_key: SecretKeyFile,
    public_key: PublicKeyFile,
    scheme: SchemeOfKey = None,
    format: KeyFormat = None,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Check a secret key, and write its public key."""
    with suggesting_scheme_option():
        key = read_secret_or_sealed_key(secret_key, scheme)
    public_file, public_format = key_output(public_key, "public key", key.scheme, format)
    outputs = Outputs(public_file, inputs=[secret_key], force=force)
    with sabrium.open(backend, build) as core:
        public, _ = checked(key, secret_key, core)
    outputs.say(cost(key.scheme, "key check", core.last_run))
    outputs.write(public.encode(public_format))
