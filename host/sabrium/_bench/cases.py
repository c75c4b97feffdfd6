"""The benchmark's numbered cases, and what one of them costs on the core."""

import base64
import hashlib
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import resources
from typing import TypeVar

import sabrium
from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium._schemes.loaded_key import Key

MESSAGE_SIZE = 32
RECORDED_CASES = 3  # of a scheme that the core only verifies
LONGEST_REPEATED = 2_000_000  # cycles; a longer operation is run only once

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Case:
    scheme: str
    number: int
    compared: frozenset[str] = frozenset()  # the operations to run also with dual issue off, and with the key loaded

    def _draws(self) -> tuple[bytes, bytes, bytes]:
        scheme = ALL_SCHEMES[self.scheme]
        first, second = scheme.keygen_seed_size, scheme.keygen_seed_size + scheme.sign_seed_size
        total = second + (scheme.encaps_seed_size or MESSAGE_SIZE)
        stream = hashlib.shake_256(self.number.to_bytes(4, "little")).digest(total)
        return stream[:first], stream[first:second], stream[second:]

    def inputs(self) -> tuple[bytes, bytes]:
        """The seed of key generation, and the seed of encapsulation or the message."""
        key_seed, _, data = self._draws()
        return key_seed, data

    def signing_seed(self) -> bytes:
        """Drawn between those two; empty but for ML-DSA and SLH-DSA."""
        return self._draws()[1]

    def recorded(self) -> tuple[bytes, bytes]:
        """A public key and the message's signature, for a scheme that the core only verifies."""
        if self.number >= RECORDED_CASES:
            raise sabrium.InvalidInput(f"{self.scheme} has only the cases 0 to {RECORDED_CASES - 1}")
        record = tomllib.loads(resources.files(__package__).joinpath("recorded.toml").read_text("utf-8"))[self.scheme]
        return base64.b64decode(record["pk"]), base64.b64decode(record["signatures"][self.number])


@dataclass(frozen=True)
class Sample:
    """The last five are measured only for a compared operation that is not too long, and are otherwise 0."""

    cycles: int
    attempts: int
    single_issue_cycles: int = 0
    bus_cycles: int = 0
    wipe_cycles: int = 0
    end_to_end_cycles: int = 0
    key_loaded_cycles: int = 0  # also 0 for key generation


Samples = dict[str, Sample]  # by operation


def _total(*counts: int | None) -> int:
    if None in counts:
        raise sabrium.BackendError("this back end counts no cycles")
    return sum(count for count in counts if count is not None)


class _Sampler:
    def __init__(self, core: sabrium.Core, case: Case) -> None:
        self._core, self._case = core, case
        self.samples: Samples = {}

    def _wipe_before_result(self, counters: sabrium.Counters) -> int:
        """A job queue writes the completion first."""
        return 0 if self._core.target.queued_cores else _total(counters.wipe_cycles)

    def run(
        self,
        operation: str,
        call: Callable[[Key], _Result],
        key: bytes = b"",
        load: Callable[[bytes], sabrium.LoadedKey] | None = None,
    ) -> _Result:
        core = self._core
        result = call(key)
        sample = Sample(_total(core.last_run.cycles), core.last_run.attempts)

        def again(given: Key, dual_issue: bool) -> sabrium.Counters:
            core.dual_issue = dual_issue
            repeated = call(given)
            core.dual_issue = True
            if repeated != result:
                raise sabrium.Error(f"{operation} gives another result with dual issue off or the key loaded")
            return core.last_run

        # Only a signature from the first attempt counts towards the signing row.
        if operation in self._case.compared and sample.attempts <= 1 and sample.cycles <= LONGEST_REPEATED:
            # These runs always find the program loaded, so their bus cycles do not depend on earlier cases.
            single = again(key, dual_issue=False)
            bus, wipe = _total(single.bus_cycles, single.message_wait), self._wipe_before_result(single)
            sample = Sample(
                sample.cycles, sample.attempts, _total(single.cycles), bus, wipe, sample.cycles + bus + wipe
            )
            if load:
                with load(key) as loaded:
                    if core.target.queued_cores:  # its first job fetches the key
                        call(loaded)
                    kept = again(loaded, dual_issue=True)
                total = _total(kept.cycles, kept.bus_cycles, kept.message_wait, self._wipe_before_result(kept))
                sample = replace(sample, key_loaded_cycles=total)
        self.samples[operation] = sample
        return result


def _exchange(kem: sabrium.Kem, case: Case, sampler: _Sampler) -> None:
    key_seed, seed = case.inputs()
    pk, sk = sampler.run("keygen", lambda _: kem.keygen(key_seed))
    ct, ss = sampler.run("encaps", lambda key: kem.encaps(key, seed), pk, kem.load_public_key)
    if sampler.run("decaps", lambda key: kem.decaps(key, ct), sk, kem.load_secret_key) != ss:
        raise sabrium.Error("the two shared secrets differ")


def _sign(signer: sabrium.Signer, case: Case, sampler: _Sampler) -> None:
    (key_seed, message), seed = case.inputs(), case.signing_seed()
    if "sign" in signer.scheme.operations:
        pk, sk = sampler.run("keygen", lambda _: signer.keygen(key_seed))
        signature = sampler.run("sign", lambda key: signer.sign(key, message, seed=seed), sk, signer.load_secret_key)
    else:
        pk, signature = case.recorded()
    if "verify" in case.compared:
        valid = sampler.run("verify", lambda key: signer.verify(key, message, signature), pk, signer.load_public_key)
        if not valid:
            raise sabrium.Error("the signature does not verify")


def run_case(core: sabrium.Core, case: Case) -> Samples:
    sampler = _Sampler(core, case)
    try:
        if ALL_SCHEMES[case.scheme].kind == "kem":
            _exchange(core.kem(case.scheme), case, sampler)
        else:
            _sign(core.signer(case.scheme), case, sampler)
    except sabrium.Error as error:
        raise sabrium.Error(f"{case.scheme}, case {case.number}: {error}") from None
    return sampler.samples
