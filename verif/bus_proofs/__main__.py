"""Prove the rules of the server's ports and manager, or those of the vault, and that each proof can fail."""

import argparse
import os
import sys
from pathlib import Path

from verif.proofs.design import ProofError
from vivado.yosys import YosysError

from .catalogue import Fault, Proof
from .subjects import CONTROLLER, SERVER, VAULT, Subject
from .symbiyosys import attempt, witness

_FOLDER = Path(__file__).resolve().parents[2] / "build/bus-proofs"


def _is_as_wanted(subject: Subject, proof: Proof, folder: Path, fault: Fault | None = None) -> bool:
    began = sum(os.times()[:4])
    outcome = attempt(subject, proof.name, folder, fault)
    held = outcome.proved == (fault is None)
    verdict = "proved" if outcome.proved else f"fails at {', '.join(outcome.failed)}"
    case = f"if {fault.summary}" if fault else "as shipped"
    print(f"  {'ok' if held else 'FAILED':6} {sum(os.times()[:4]) - began:5.1f} s  {case}: {verdict}", flush=True)
    return held


def _is_witnessed(subject: Subject) -> bool:
    outcome = witness(subject, _FOLDER / f"{subject.top}-witnesses")
    verdict = "each claim can apply" if outcome.proved else f"FAILED: {', '.join(outcome.failed)} can never apply"
    print(f"{subject.top}: {verdict}", flush=True)
    return outcome.proved


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.bus_proofs", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help="only these proofs")
    parser.add_argument("--vault", action="store_true", help="the vault's proofs, in place of the server's")
    parser.add_argument("--no-faults", action="store_true", help="leave out the planted faults")
    options = parser.parse_args()
    subjects = (CONTROLLER, VAULT) if options.vault else (SERVER,)
    proofs = [(subject, proof) for subject in subjects for proof in subject.proofs]
    names = [proof.name for _, proof in proofs]
    if unknown := sorted(set(options.only) - set(names)):
        parser.error(f"no proof is named {unknown[0]}; choose from {', '.join(names)}")
    chosen, held = [each for each in proofs if each[1].name in (options.only or names)], 0
    try:
        for subject, proof in chosen:
            print(f"{proof.name}: {proof.statement}", flush=True)
            faults = () if options.no_faults else proof.faults
            held += _is_as_wanted(subject, proof, _FOLDER / proof.name) and all(
                _is_as_wanted(subject, proof, _FOLDER / "faulty", fault) for fault in faults
            )
        witnessed = [_is_witnessed(subject) for subject in subjects if options.vault and not options.only]
    except (ProofError, YosysError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    assumed = "" if len(chosen) == len(proofs) else ", given the lemmas"
    print(f"{held} of {len(chosen)} proofs hold{assumed}. Logs and traces are in {_FOLDER}")
    return 0 if held == len(chosen) and all(witnessed) else 1


if __name__ == "__main__":
    sys.exit(main())
