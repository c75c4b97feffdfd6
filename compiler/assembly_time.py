"""Measures how assembly time grows with a program's length: `python compiler/assembly_time.py`.

Ten copies of the largest shipped program do not fit the core, so this process raises the assembler's limit on
instructions. Its images are of no use.
"""

import shutil
import tempfile
import time
from pathlib import Path

from sabrium_compiler import assemble, isa
from sabrium_compiler._language.parser import parse

PROGRAMS = Path(__file__).resolve().parents[1] / "programs"
DEFINES = {"LEVEL": 5, "ML_DSA": 1}
TRIES = 3

# Each with the line at which its work starts, and the copies to measure. Signing is the largest program.
# Key generation has no branch, so all its copies are scheduled as one block, which is the hardest case.
CASES = {"sign": (".if EXTERNAL_MU", (1, 10)), "keygen": ("KeyGen", (1, 15))}


def repeated(source: str, first_statement: str, copies: int) -> str:
    start, end = source.index(f"\n{first_statement}"), source.rindex("\nhalt")
    return f"{source[:start]}\n.for copy_number in 0..{copies}{source[start:end]}\n.end\nhalt\n"


def measure(path: Path) -> tuple[int, float]:
    """The number of instructions, and the least CPU time."""
    seconds = []
    for _ in range(TRIES):
        parse.cache_clear()
        began = time.process_time()
        image = assemble(path, DEFINES)
        seconds.append(time.process_time() - began)
    return len(image.words), min(seconds)


def main() -> None:
    object.__setattr__(isa.MACHINE, "program_length", 8 * isa.MACHINE.program_length)
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(shutil.copytree(PROGRAMS, Path(folder, "programs")))
        print("program  copies  instructions  seconds  ms each")
        for name, (first_statement, counts) in CASES.items():
            path = programs / "dilithium" / f"{name}.sasm"
            source = path.read_text(encoding="utf-8")
            for copies in counts:
                path.write_text(repeated(source, first_statement, copies), encoding="utf-8")
                length, seconds = measure(path)
                print(f"{name:<7}{copies:>8}{length:>14,}{seconds:>9.2f}{1000 * seconds / length:>9.2f}", flush=True)


if __name__ == "__main__":
    main()
