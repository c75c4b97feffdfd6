"""Plant all of a build's hardware faults at once, each behind a switch, so that bsc and Verilator run only once."""

from collections.abc import Sequence
from pathlib import Path

from bsv.generate import verilog
from sabrium_compiler import Target

from .table import Mutant

_CHOICE = "planted.hex"
_PACKAGE = """package Planted;
(* noinline *)
function Bool isPlanted(UInt#(8) number) = False;
endpackage
"""
# This takes the place of the function's module, and reads the choice as each simulation starts.
_MODULE = """module module_isPlanted (input wire [7:0] isPlanted_number, output wire isPlanted);
  reg [7:0] chosen[0:0];
  initial $readmemh("{file}", chosen);
  assign isPlanted = isPlanted_number == chosen[0];
endmodule
"""


def with_switches(faults: Sequence[Mutant]) -> dict[str, str]:
    """The text of each file that has some. They are numbered from 1."""
    texts = {fault.file: fault.source() for fault in faults}
    insertions = [(file, text.index("\nimport "), 0, "\nimport Planted :: *;") for file, text in texts.items()]
    for number, fault in enumerate(faults, 1):
        start, end = fault.span()
        # Of two that start together, the longer must open first.
        insertions.append((fault.file, start, start - end, f"(isPlanted({number}) ? ({fault.new}) : ("))
        insertions.append((fault.file, end, 0, "))"))
    for file, place, _, insertion in sorted(insertions, reverse=True):
        texts[file] = texts[file][:place] + insertion + texts[file][place:]
    return texts


def install(folder: Path, build: str, faults: Sequence[Mutant]) -> None:
    """Compiles the build in this copy of the checkout, with every switch off."""
    for file, text in {**with_switches(faults), "bsv/common/Planted.bsv": _PACKAGE}.items():
        (folder / file).write_text(text, encoding="utf-8")
    files = verilog.generate(folder / "bsv", [Target.named(build)])
    # The other builds' files stay, since some tests read them as they are imported.
    for file, text in (files | {"module_isPlanted.v": _MODULE.format(file=folder / _CHOICE)}).items():
        verilog.write(folder / "bsv/generated" / file, text)
    switch_on(folder, 0)


def switch_on(folder: Path, number: int) -> None:
    (folder / _CHOICE).write_text(f"{number:x}\n", encoding="utf-8")
