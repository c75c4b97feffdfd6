"""Inputs that random testing almost never reaches, such as a coefficient exactly at a bound.

Each entry of corners.json.xz has a `why` that says what it reaches. Its results are PQClean's, except
`"error": true`, which marks a key that must be refused although PQClean takes it.
"""

import json
import lzma
from collections.abc import Collection
from pathlib import Path

from .operations import Case


def load(schemes: Collection[str]) -> list[Case]:
    entries = json.loads(lzma.decompress(Path(__file__).with_name("corners.json.xz").read_bytes()))
    return [
        Case(
            entry["scheme"],
            entry["op"],
            entry["kind"],
            {name: bytes.fromhex(value) for name, value in entry["in"].items()},
            {name: bytes.fromhex(value) if isinstance(value, str) else value for name, value in entry["out"].items()},
        )
        for entry in entries
        if entry["scheme"] in schemes
    ]


def find(scheme: str, kind: str) -> Case:
    (case,) = (case for case in load([scheme]) if case.name == kind)
    return case
