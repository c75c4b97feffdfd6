"""Peers for the provider's tests."""

import functools
import os

import pytest

from host.provider.peers import Peer
from sabrium._tools.conda import from_conda_forge
from sabrium._tools.provider.build import built_module
from sabrium._tools.provider.configuration import backend_setting
from sabrium._tools.provider.openssl import find_openssl

openssl = functools.cache(find_openssl)


@functools.cache
def _working_settings():
    return {"module": built_module(openssl()), "backend": backend_setting("verilator")}


def conda_prefix(name, *packages):
    """A user's machine may have no way to get them. CI must not skip their tests unnoticed."""
    prefix = from_conda_forge(name, *packages)
    if not prefix:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"micromamba is needed to fetch {' '.join(packages)}")
    return prefix


def stock():
    return Peer(openssl())


def on_core(folder, **settings):
    return Peer.on_core(openssl(), folder, **_working_settings() | settings)
