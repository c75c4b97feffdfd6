"""Rewrite the signatures that `sabrium bench` verifies where the core cannot sign: `python -m verif.recorded`."""

import base64
import hashlib
from pathlib import Path

from sabrium._bench import cases
from sabrium._schemes.catalogue import ALL_SCHEMES

from . import pqclean
from .operations import draws

TABLE = Path(cases.__file__).with_name("recorded.toml")


def _seed(scheme: str, operation: str, number: int) -> bytes:
    return hashlib.shake_256(f"{operation} {number}".encode()).digest(sum(draws(scheme, operation)))


def _quoted(data: bytes) -> str:
    return f'"""\n{base64.encodebytes(data).decode()}"""'


def _table(scheme: str) -> str:
    keys, signatures = pqclean.outputs(scheme, "keygen", seed=_seed(scheme, "keygen", 0)), []
    for number in range(cases.RECORDED_CASES):
        _, message = cases.Case(scheme, number).inputs()
        signed = pqclean.outputs(scheme, "sign", sk=keys["sk"], message=message, seed=_seed(scheme, "sign", number))
        signatures.append(_quoted(signed["signature"]))
    return f"\n[{scheme}]\npk = {_quoted(keys['pk'])}\nsignatures = [{', '.join(signatures)}]\n"


def text() -> str:
    tables = (_table(name) for name, scheme in ALL_SCHEMES.items() if scheme.operations == ("verify",))
    return "# Made with PQClean by `python -m verif.recorded`; do not edit.\n" + "".join(tables)


if __name__ == "__main__":
    TABLE.write_text(text(), encoding="utf-8")
