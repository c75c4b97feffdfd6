"""The modules that the proofs are about: how each gets its claims, and what is cut out of it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from verif.proofs.design import GENERATED, verilog

from . import catalogue, vault_catalogue
from .catalogue import Fault, Proof

_HERE = Path(__file__).parent
_RAM = "sabrium_ram"
_VIEWS = "state_view, host_view, orders_view, written_view, answers_view, read_view"


def _listed(build: str, prefix: str) -> str:
    """The one module of a build whose name starts so."""
    (name,) = (
        each for each in (GENERATED / f"{build}.f").read_text(encoding="utf-8").split() if each.startswith(prefix)
    )
    return name.removesuffix(".v")


def _twin(design: str) -> str:
    """A copy of a top that lacks its `endmodule`, with the ports that vault/views.sv drives."""
    registers = [name for name in re.findall(r"assign (\w+)\$D_IN\b", design) if name != "vault_secret_copy"]
    copy = re.sub(r"(?m)^module \w+\(", f"module twin({_VIEWS}, ", design)
    return (
        f"`define PUBLIC_STATE {', '.join(registers)}\n"
        f'{copy}output wire [1023:0] {_VIEWS};\n`include "views.sv"\nendmodule\n'
    )


@dataclass(frozen=True)
class Subject:
    """The outputs of the modules in `cuts` are free."""

    top: str
    claims: Path
    cuts: tuple[str, ...]
    proofs: Sequence[Proof]
    preamble: Callable[[str], str] | None = None

    def with_claims(self, fault: Fault | None = None) -> str:
        text = verilog(self.top)
        design, _, _ = (fault.planted_in(text) if fault else text).rpartition("endmodule")
        return f'{self.preamble(design) if self.preamble else ""}{design}`include "{self.claims.name}"\nendmodule\n'

    def cut_modules(self) -> str:
        return "".join(verilog(f"../verilog/{name}" if name == _RAM else name) for name in self.cuts)

    def sources(self) -> list[Path]:
        return sorted({_HERE / "roles.sv", _HERE / "macros.sv", *self.claims.parent.glob("*.sv")})


_CORE = _listed("secure", "mkController")

SERVER = Subject("sabrium_server", _HERE / "claims.sv", (_listed("server", "mkController"), _RAM), catalogue.PROOFS)
VAULT = Subject("sabrium_secure", _HERE / "vault/claims.sv", (_CORE, _RAM), vault_catalogue.PROOFS, _twin)
CONTROLLER = Subject(
    _CORE, _HERE / "vault/controller.sv", (_listed("secure", "mkEngines"), _RAM), vault_catalogue.OF_THE_CONTROLLER
)
