"""Peers for the provider's tests."""

import functools

from host.provider.build import built_module
from host.provider.configuration import backend_setting
from host.provider.openssl import find_openssl
from host.provider.peers import Peer

openssl = functools.cache(find_openssl)


@functools.cache
def _working_settings():
    return {"module": built_module(openssl()), "backend": backend_setting("verilator")}


def stock():
    return Peer(openssl())


def on_core(folder, **settings):
    return Peer.on_core(openssl(), folder, **_working_settings() | settings)
