"""Prove the generated Verilog's arithmetic right for every input, and check that each proof can fail."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from sabrium_compiler import Target
from sabrium_compiler.isa._tables import BASE
from vivado.yosys import YosysError

from .catalogue import Proof, proofs_of
from .design import ProofError, Verdict


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _holds(proof: Proof) -> bool:
    print(f"{proof.module} {proof.name} ({proof.method}): {proof.statement}", flush=True)
    held = True
    for subject, faulty, wanted in (("as shipped", False, Verdict.PROVED), ("with a fault", True, Verdict.REFUTED)):
        began = _cpu_seconds()
        verdict, detail = proof.attempt(faulty)
        held &= verdict == wanted
        mark = "ok" if verdict == wanted else "FAILED"
        print(
            f"  {mark:6} {subject:12} {verdict.value:9} {_cpu_seconds() - began:5.1f} s  {detail}".rstrip(), flush=True
        )
    return held


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.proofs", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help="only the proofs with these names or methods")
    reducing = [target.name for target in Target.serving(BASE)]  # the others have no prime to reduce by
    parser.add_argument("--build", choices=reducing, default=Target.default().name)
    parser.add_argument("--every-build", action="store_true", help="prove each module of each build, once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        builds = reducing if options.every_build else [options.build]
        every = proofs_of(builds, lambda: Path(tempfile.mkdtemp(dir=folder)))
        known = {word for proof in every for word in (proof.name, proof.method)}
        if unknown := set(options.only) - known:
            parser.error(f"no proof is named {', '.join(sorted(unknown))}; choose from {', '.join(sorted(known))}")
        chosen = [proof for proof in every if not options.only or {proof.name, proof.method} & set(options.only)]
        try:
            held = sum(map(_holds, chosen))
        except (ProofError, YosysError) as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
    print(f"{held} of {len(chosen)} proofs hold, and fail with a fault planted")
    return 0 if held == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
