"""How the project calls bsc, for the Verilog, the Bluesim back end and the benches alike."""

import os
from collections.abc import Iterable
from pathlib import Path


def command(bsv: Path, work: Path, more_folders: Iterable[Path] = ()) -> list[str]:
    """The start of a bsc command that writes only into `work`. Run it in `bsv`.

    The search path is relative, which keeps the checkout's location out of what bsc generates.
    """
    folders = sorted({source.parent.name for source in bsv.glob("*/*.bsv")})
    search_path = ":".join([*folders, *map(str, more_folders), "+"])
    flags = (bsv / "bsc.flags").read_text(encoding="utf-8-sig").split()
    outputs = [word for option in ("-bdir", "-vdir", "-simdir", "-info-dir") for word in (option, str(work))]
    return ["bsc", *flags, "-p", search_path, *outputs]


def environment() -> dict[str, str]:
    """This process's environment, less the variable through which a user's own flags would reach bsc."""
    return {name: value for name, value in os.environ.items() if name != "BSC_OPTIONS"}
