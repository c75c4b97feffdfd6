"""Rewrites what derives from instruction_set.toml and programs/.

Run `python -m sabrium_compiler.generate` at the root.
"""

from __future__ import annotations

import sys
from pathlib import Path

from . import _library_manual
from .isa._generators import bluespec, header, manual


def generated_files() -> dict[Path, str]:
    """Each generated file's path from the root of the repository, with the text that it should hold."""
    return {
        Path("bsv/isa/Isa.bsv"): bluespec.render(),
        Path("host/driver/include/sabrium_isa.h"): header.render(),
        Path("docs/program/instructions.md"): manual.render(),
        Path("docs/program/library.md"): _library_manual.render(),
    }


def main() -> None:
    files = generated_files()
    for path in files:
        if not path.parent.is_dir():
            sys.exit(f"there is no folder {path.parent} here: run this at the root of the repository")
    for path, text in files.items():
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"wrote {path}")


if __name__ == "__main__":
    main()
