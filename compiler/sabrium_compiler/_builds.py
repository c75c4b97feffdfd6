"""Reads builds.toml, and refuses a build that the hardware cannot be."""

import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ._errors import TargetError
from .isa._tables import BASE, FEATURES, INDEXING, SMALL, VAULT

AREA_FIGURES = ("luts", "flip_flops", "dsps", "brams", "depth_ns")
AXI, SPI = PORTS = ("axi", "spi")
NTT, *SPLITTINGS = MULTIPLIERS = ("ntt", "toom-cook", "karatsuba", "schoolbook")

_RAM_TEMPLATES = ("ram", "single_port_ram")  # each is a module sabrium_<name>
_WITH_SMALL = {SMALL.feature, "strings"}

_Keys = dict[str, Any]


def _one_of(*choices: int) -> tuple[Callable[[Any], bool], str]:
    return lambda value: type(value) is int and value in choices, " or ".join(map(str, choices))


def _is_table(value: Any, holds: Callable[[Any], bool]) -> bool:
    return isinstance(value, dict) and all(map(holds, value.values()))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _figures(names: tuple[str, ...]) -> tuple[Callable[[Any], bool], str]:
    wanted = f"a table of numbers for some of {', '.join(names)}"
    return lambda value: _is_table(value, _is_number) and value.keys() <= set(names), wanted


def _are_features(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    names = set(map(str, value))
    return names <= _WITH_SMALL if SMALL.feature in names else BASE <= names <= FEATURES.keys()


_REQUIRED = ("lanes", "keccak_rounds", "features")
# Each key's test, and what it asks for.
_KEYS: Mapping[str, tuple[Callable[[Any], bool], str]] = {
    "summary": (lambda value: isinstance(value, str), "a string"),
    "lanes": _one_of(4, 8),
    "keccak_rounds": _one_of(1, 2),
    "queued_cores": (lambda value: type(value) is int and 0 <= value <= 8, "0 for no job queue, or 1 to 8"),
    "port": (lambda value: value in PORTS, " or ".join(map(repr, PORTS))),
    "multiplier": (lambda value: value in MULTIPLIERS, " or ".join(map(repr, MULTIPLIERS))),
    "features": (
        _are_features,
        f"a list of {', '.join(BASE)} and any of {', '.join(sorted(FEATURES.keys() - BASE - {SMALL.feature}))}, "
        f"or of {SMALL.feature} and perhaps {', '.join(sorted(_WITH_SMALL - {SMALL.feature}))}",
    ),
    "area_limits": _figures(AREA_FIGURES),
    "area_goals": _figures(AREA_FIGURES),
    "gate_limits": _figures(("kge", "data_bytes")),
    "caller_goals": _figures(("end_to_end_ratio", "sustained_ratio", "handshake_cycles")),
    "speedup_goal": (_is_number, "a number"),
    "sealed_goal": (_is_number, "a number"),
    "cycle_goals": (
        lambda value: _is_table(value, lambda row: _is_table(row, _is_number)),
        "a table of cycles by scheme and operation",
    ),
}


def read_builds(path: Path) -> dict[str, _Keys]:
    """Each build's keys, with those that it takes from the build that it is `like`."""
    builds: dict[str, _Keys] = {}
    try:
        for name, table in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
            builds[name] = _build(name, table, builds)
    except (OSError, ValueError) as error:
        raise TargetError(f"{path}: {error}") from None
    if not builds:
        raise TargetError(f"{path}: it describes no build")
    return builds


def _build(name: str, table: Any, earlier: Mapping[str, _Keys]) -> _Keys:
    if not isinstance(table, dict):
        raise ValueError(f"{name} stands outside any build")
    if not re.fullmatch("[a-z][a-z0-9_]*", name) or name in _RAM_TEMPLATES:
        taken = " or ".join(map(repr, _RAM_TEMPLATES))
        raise ValueError(f"{name!r} cannot name a module: use a to z, then also 0 to 9 and _, and not {taken}")
    like = table.pop("like", None)
    if like not in (None, *earlier):
        raise ValueError(f"[{name}] is like {like!r}, which is no build above it")
    for key, value in table.items():
        if key not in _KEYS:
            raise ValueError(f"[{name}] has the unknown key {key!r}; the keys are like, {', '.join(_KEYS)}")
        is_valid, wanted = _KEYS[key]
        if not is_valid(value):
            raise ValueError(f"[{name}] {key} must be {wanted}, not {value!r}")
    keys = earlier.get(like, {}) | {"summary": ""} | table
    for key in _REQUIRED:
        if key not in keys:
            raise ValueError(f"[{name}] needs {key}, or a build that it is like")
    for feature in keys["features"]:
        if lacking := [other for other in FEATURES[feature].needs if other not in keys["features"]]:
            raise ValueError(f"[{name}] has the feature {feature}, which needs {lacking[0]}")
    if keys.get("queued_cores") and INDEXING in keys["features"]:
        raise ValueError(f"[{name}] has a job queue, whose descriptors do not reach the memory of {INDEXING}")
    if keys.get("queued_cores") and keys.get("port", AXI) != AXI:
        raise ValueError(f"[{name}] has a job queue, which needs the port {AXI!r}")
    if VAULT in keys["features"] and (
        keys.get("queued_cores") or keys.get("port", AXI) != AXI or INDEXING in keys["features"]
    ):
        raise ValueError(f"[{name}] has a {VAULT}, which needs the port {AXI!r}, no job queue and no {INDEXING}")
    is_small = SMALL.feature in keys["features"]
    if is_small != (keys.get("multiplier", NTT) in SPLITTINGS):
        raise ValueError(f"[{name}] needs both or neither of the feature {SMALL.feature} and a multiplier but {NTT!r}")
    if is_small and (keys["lanes"] != 4 or keys.get("queued_cores")):
        raise ValueError(f"[{name}] has the feature {SMALL.feature}, which needs 4 lanes and no job queue")
    return keys | {"features": frozenset(keys["features"])}
