"""The builds of builds.toml, as the tools need to know them."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from ._builds import AXI, NTT, read_builds
from ._errors import MissingFeature, TargetError
from ._shipped import ROOT
from .isa._description import Modulus
from .isa._tables import BASE, MODULI_BY_CODE, SMALL, byte_count, slot_count

__all__ = ["Target"]


@dataclass(frozen=True)
class Target:
    """A build of the core. Its features decide what it can run, and its width only how fast."""

    name: str
    lanes: int
    keccak_rounds: int
    features: frozenset[str]
    queued_cores: int = 0  # behind a job queue; 0 if it has none
    summary: str = field(default="", compare=False)
    area_limits: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    area_goals: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    cycle_goals: Mapping[str, Mapping[str, int]] = field(default_factory=dict, compare=False, repr=False)
    caller_goals: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    port: str = AXI  # how the host reaches it: "axi" or "spi"
    multiplier: str = NTT  # or, with the feature `convolution`, "toom-cook", "karatsuba" or "schoolbook"
    gate_limits: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    speedup_goal: float = field(default=0, compare=False, repr=False)  # over the paper; 0 if it has none
    sealed_goal: float = field(default=0, compare=False, repr=False)  # a sealed key's cycles over a plain key's

    @staticmethod
    @functools.cache
    def all() -> Mapping[str, Target]:
        """Every build, by name. The first is the default."""
        builds = read_builds(ROOT / "builds.toml")
        return MappingProxyType({name: Target(name, **keys) for name, keys in builds.items()})

    @staticmethod
    def default() -> Target:
        return next(iter(Target.all().values()))

    @staticmethod
    def named(name: Target | str) -> Target:
        if isinstance(name, Target):
            return name
        if not isinstance(name, str) or name not in Target.all():
            raise TargetError(f"there is no build named {name!r}; choose from {', '.join(Target.all())}")
        return Target.all()[name]

    @staticmethod
    def serving(features: Iterable[str]) -> list[Target]:
        """The builds that have all of these features."""
        needed = frozenset(features)
        return [target for target in Target.all().values() if needed <= target.features]

    @property
    def byte_count(self) -> int:
        """The size of its byte memory."""
        return byte_count(self.features)

    @property
    def slot_count(self) -> int:
        return slot_count(self.features)

    @property
    def moduli(self) -> tuple[int, ...]:
        moduli = tuple(modulus.q for modulus in self._moduli)
        return moduli[: SMALL.most["modulus"] + 1] if SMALL.feature in self.features else moduli

    @property
    def _moduli(self) -> list[Modulus]:
        return [modulus for modulus in MODULI_BY_CODE if modulus.feature.name in self.features | BASE]

    def require(self, features: Iterable[str], subject: str = "the image") -> None:
        """Raises MissingFeature, which names the builds that would serve, unless this one has all of these."""
        needed = frozenset(features)
        if missing := sorted(needed - self.features):
            serving = " or ".join(target.name for target in Target.serving(needed))
            raise MissingFeature(
                f"{subject} needs the feature{'s' * (len(missing) > 1)} {' and '.join(missing)}, which the {self.name} "
                f"build lacks; {f'use the {serving} build' if serving else 'no build has all that it needs'}"
            )
