"""Prove that the server's bus ports keep AXI's rules and that its manager cannot hang, and that each proof can fail."""

import argparse
import os
import sys
from pathlib import Path

from verif.proofs.design import ProofError
from vivado.yosys import YosysError

from .catalogue import PROOFS, Fault, Proof
from .symbiyosys import attempt

_FOLDER = Path(__file__).resolve().parents[2] / "build/bus-proofs"


def _is_as_wanted(proof: Proof, folder: Path, fault: Fault | None = None) -> bool:
    began = sum(os.times()[:4])
    outcome = attempt(proof.name, folder, fault)
    held = outcome.proved == (fault is None)
    verdict = "proved" if outcome.proved else f"fails at {', '.join(outcome.failed)}"
    subject = f"if {fault.summary}" if fault else "as shipped"
    print(f"  {'ok' if held else 'FAILED':6} {sum(os.times()[:4]) - began:5.1f} s  {subject}: {verdict}", flush=True)
    return held


def main() -> int:
    names = [proof.name for proof in PROOFS]
    parser = argparse.ArgumentParser(prog="python -m verif.bus_proofs", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help=f"only these proofs, of {', '.join(names)}")
    parser.add_argument("--no-faults", action="store_true", help="leave out the planted faults")
    options = parser.parse_args()
    if unknown := sorted(set(options.only) - set(names)):
        parser.error(f"no proof is named {unknown[0]}; choose from {', '.join(names)}")
    chosen, held = [proof for proof in PROOFS if proof.name in (options.only or names)], 0
    try:
        for proof in chosen:
            print(f"{proof.name}: {proof.statement}", flush=True)
            faults = () if options.no_faults else proof.faults
            held += _is_as_wanted(proof, _FOLDER / proof.name) and all(
                _is_as_wanted(proof, _FOLDER / "faulty", fault) for fault in faults
            )
    except (ProofError, YosysError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    assumed = "" if len(chosen) == len(PROOFS) else ", given the lemmas"
    print(f"{held} of {len(chosen)} proofs hold{assumed}. Logs and traces are in {_FOLDER}")
    return 0 if held == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
