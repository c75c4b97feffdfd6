"""What the firmware reports of each operation, and the goals that it must meet."""

from dataclasses import dataclass

from sabrium import Error, Scheme

LEAST_GAIN = 40
# A quarter of Sapphire's cycles for Kyber-768, which also has an RV32IM host.
MOST_CYCLES = {("ml-kem-768", "keygen"): 27_881, ("ml-kem-768", "encaps"): 44_385, ("ml-kem-768", "decaps"): 47_644}
RAM_LIMIT = 2048

HEADINGS = ("Scheme", "Operation", "PQClean", "Sabrium", "Gain", "Core", "Transfers", "Wipe", "Rest", "RAM", "Bytes")


@dataclass(frozen=True)
class Result:
    """firmware/measure.c prints these."""

    scheme: str
    operation: str
    pqclean: int
    sabrium: int
    core: int
    transfers: int
    wipe: int
    ram: int
    interrupts: int
    matches: int

    @property
    def cells(self) -> tuple[str, ...]:
        rest = self.sabrium - self.core - self.transfers - self.wipe
        gain = self.pqclean // self.sabrium
        counts = (self.pqclean, self.sabrium, gain, self.core, self.transfers, self.wipe, rest, self.ram)
        return self.scheme, self.operation, *(f"{count:,}" for count in counts), "equal" if self.matches else "DIFFER"

    @property
    def faults(self) -> list[str]:
        most = MOST_CYCLES.get((self.scheme, self.operation), self.sabrium)
        checks = {
            "its result is not PQClean's": self.matches,
            f"it is less than {LEAST_GAIN} times as fast as PQClean": self.pqclean >= LEAST_GAIN * self.sabrium,
            f"it takes more than {most:,} cycles": self.sabrium <= most,
            f"it needs {RAM_LIMIT:,} bytes of RAM or more": self.ram < RAM_LIMIT,
        }
        return [f"{self.scheme} {self.operation}: {fault}" for fault, holds in checks.items() if not holds]


def faults_in(results: list[Result]) -> list[str]:
    """A run that ends just as the driver wakes to check its timeout needs no interrupt, so one for a scheme will do."""
    silent = {result.scheme for result in results} - {result.scheme for result in results if result.interrupts}
    faults = [fault for result in results for fault in result.faults]
    return faults + [f"{scheme}: the core's interrupt never came" for scheme in sorted(silent)]


def results_in(console: str, scheme: Scheme) -> list[Result]:
    lines = [line.split() for line in console.splitlines()]
    if tuple(line[0] for line in lines if line) != scheme.operations:
        raise Error(f"the firmware did not report just the operations of {scheme.name}:\n{console}")
    return [
        Result(scheme.name, operation, **{name: int(count) for name, count in (each.split("=") for each in counts)})
        for operation, *counts in lines
    ]
