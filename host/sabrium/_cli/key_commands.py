"""The commands that make keys: keygen and pubkey."""

from typing import Annotated

import typer

import sabrium
from sabrium._schemes.catalogue import any_scheme
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from sabrium._tools.shell.outputs import Outputs
from sabrium._tools.shell.terminal import cost
from sabrium.keyfiles import KeyPair, SecretForm, read_secret_key

from .keys import (
    KeyFormat,
    PublicKeyFile,
    SchemeOfKey,
    SecretKeyFile,
    checked,
    key_output,
    scheme_names,
    suggesting_scheme_option,
)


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
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write a new public key and secret key."""
    chosen = any_scheme(scheme)
    secret_file, secret_format = key_output(secret_key, "secret key", chosen, format)
    public_file, public_format = key_output(public_key, "public key", chosen, format)
    outputs = Outputs(secret_file, public_file, force=force)
    with sabrium.open(backend, build) as core:
        pair = KeyPair.generate(core, chosen)
    files = pair.encode_secret_key(secret_format, secret_form), pair.encode_public_key(public_format)
    outputs.say(cost(chosen, "keygen", core.last_run))
    outputs.write(*files)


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
        key = read_secret_key(secret_key, scheme)
    public_file, public_format = key_output(public_key, "public key", key.scheme, format)
    outputs = Outputs(public_file, inputs=[secret_key], force=force)
    with sabrium.open(backend, build) as core:
        pair = checked(key, secret_key, core)
    outputs.say(cost(key.scheme, "key check", core.last_run))
    outputs.write(pair.encode_public_key(public_format))
