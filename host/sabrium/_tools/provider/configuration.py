"""The OpenSSL configuration file that loads the provider."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sabrium._backends import SIMULATORS, UIO, check_names, simulator_library
from sabrium._errors import InvalidInput
from sabrium._tools.shell.options import DEFAULT_BUILD

BACKENDS = (*SIMULATORS, UIO)
Backend = Annotated[str, typer.Option("--backend", metavar="NAME", help=f"What runs the core: {', '.join(BACKENDS)}.")]

_TEMPLATE = """\
openssl_conf = openssl_init
# Makes the first step of openssl_init that fails the last.
config_diagnostics = 1
# OpenSSL 4's x509 would otherwise take these lines for a certificate's extensions.
extensions = key_identifiers

# The order matters. OpenSSL skips a provider that does not load, and many programs go on after an error here. So all
# algorithms are withheld, and given back only once the provider's file has loaded.
[openssl_init]
alg_section.withheld = withheld_section
sabrium_load_check = sabrium_load_check_section
providers = provider_section
alg_section = algorithm_section

[withheld_section]
# No provider has this name. It shows in OpenSSL's errors.
default_properties = provider=sabrium_did_not_load

[algorithm_section]
# Prefers the core for whatever it offers, within hybrid groups too.
default_properties = ?provider=sabrium

[provider_section]
default = default_section
sabrium = sabrium_section

[default_section]
activate = 1

[sabrium_section]
activate = 1
{settings}
[sabrium_load_check_section]
path = $sabrium_section::module

# This file takes the place of OpenSSL's own, so the rest gives req and x509 their usual defaults.
[req]
distinguished_name = subject_prompts
x509_extensions = v3_ca
default_keyfile = privkey.pem
string_mask = utf8only

[subject_prompts]
commonName = Common name

[v3_ca]
subjectKeyIdentifier = hash
authorityKeyIdentifier = keyid, issuer
basicConstraints = critical, CA:true

[key_identifiers]
subjectKeyIdentifier = hash
authorityKeyIdentifier = keyid, issuer
"""


def backend_setting(backend: str, build: str = DEFAULT_BUILD) -> str | Path:
    """What the provider's `backend` is set to: uio, or a simulator's library, which is built if need be."""
    if backend not in BACKENDS:
        raise InvalidInput(f"the provider has no back end named {backend!r}; choose from {', '.join(BACKENDS)}")
    check_names(backend, build)
    return UIO if backend == UIO else simulator_library(backend, build)


def _quoted(value: str | Path) -> str:
    text = str(value)
    if "\n" in text or "\r" in text:
        raise InvalidInput(f"OpenSSL's configuration cannot hold {text!r}, which has a line break")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def configuration(**settings: str | Path) -> bytes:
    """The whole file. The settings are those of the provider's section, such as `module` and `backend`."""
    lines = "".join(f"{name} = {_quoted(value)}\n" for name, value in settings.items())
    return os.fsencode(_TEMPLATE.format(settings=lines))
