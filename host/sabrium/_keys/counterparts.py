"""pyca/cryptography's abstract classes, by which its certificate builders and other code recognise a key."""

import functools
import importlib
from abc import ABCMeta
from typing import TypeVar, cast

from sabrium._arguments import bare_name
from sabrium._schemes.catalogue import Scheme

_Key = TypeVar("_Key")


@functools.cache
def counterpart(scheme: Scheme, role: str) -> ABCMeta | None:
    """Such as MLDSA65PrivateKey, if the installed release has it."""
    try:
        module = importlib.import_module(f"cryptography.hazmat.primitives.asymmetric.{bare_name(scheme.family)}")
    except ImportError:
        return None
    return getattr(module, bare_name(scheme.name).upper() + role, None)


@functools.cache
def _registered(base: type, abstract: ABCMeta) -> type:
    return abstract.register(type(base.__name__, (base,), {"__doc__": base.__doc__, "__module__": "sabrium"}))


def class_for(base: type[_Key], scheme: Scheme, prehash: str | None) -> type[_Key]:
    """A key that is marked for a pre-hash is of an algorithm that `cryptography` does not have."""
    abstract = None if prehash else counterpart(scheme, base.__name__)
    return cast(type[_Key], _registered(cast(type, base), abstract)) if abstract else base
