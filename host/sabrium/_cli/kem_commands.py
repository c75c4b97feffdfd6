"""The commands of a key exchange: encaps and decaps."""

from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium._tools.shell.inputs import file_path
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build, Force
from sabrium._tools.shell.outputs import Outputs
from sabrium._tools.shell.terminal import cost
from sabrium.keyfiles import read_public_key
from sabrium.keyfiles._reading import naming, read_secret_or_sealed_key

from .keys import (
    Hex,
    PublicKeyFile,
    SchemeOfKey,
    SecretKeyFile,
    checked,
    encoded,
    plain_output,
    read_plain,
    require_length,
    suggesting_scheme_option,
)

Ciphertext = Annotated[
    Path, typer.Option("--ciphertext", "-c", metavar="FILE", parser=file_path, help="The ciphertext's file.")
]
SharedSecret = Annotated[
    Path, typer.Option("--shared-secret", "-s", metavar="FILE", parser=file_path, help="The shared secret's file.")
]


def encaps(
    public_key: PublicKeyFile,
    ciphertext: Ciphertext,
    shared_secret: SharedSecret,
    scheme: SchemeOfKey = None,
    as_hex: Hex = False,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write a new shared secret and its ciphertext for a public key."""
    with suggesting_scheme_option():
        key = read_public_key(public_key, scheme, "kem")
    files = plain_output(ciphertext, "ciphertext", as_hex), plain_output(shared_secret, "shared secret", as_hex)
    outputs = Outputs(*files, inputs=[public_key], force=force)
    with sabrium.open(backend, build) as core, naming(public_key, "public key"):
        results = core.kem(key.scheme).encaps(key.public_key)
    outputs.say(cost(key.scheme, "encaps", core.last_run))
    outputs.write(*map(encoded, files, results))


def decaps(
    secret_key: SecretKeyFile,
    ciphertext: Ciphertext,
    shared_secret: SharedSecret,
    scheme: SchemeOfKey = None,
    as_hex: Hex = False,
    force: Force = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Write the shared secret that a ciphertext carries.

    By design, a changed ciphertext or another's key gives a different secret and no error.
    """
    with suggesting_scheme_option():
        key = read_secret_or_sealed_key(secret_key, scheme, "kem")
    ct = require_length(read_plain(ciphertext, "ciphertext"), ciphertext, "ciphertext", key.scheme)
    file = plain_output(shared_secret, "shared secret", as_hex)
    outputs = Outputs(file, inputs=[secret_key, ciphertext], force=force)
    with sabrium.open(backend, build) as core:
        kem, (_, sk) = core.kem(key.scheme), checked(key, secret_key, core)
        ss = kem.decaps(sk, ct)
    outputs.say(cost(key.scheme, "decaps", core.last_run))
    outputs.write(encoded(file, ss))
