"""The packages that make the BSV one build: Config, which holds its parameters, Units and Top."""

from pathlib import Path
from string import Template

from sabrium_compiler import Target
from sabrium_compiler._builds import AXI, NTT, SPI
from sabrium_compiler.isa._description import RING_BITS
from sabrium_compiler.isa._tables import BASE, INDEXING, ITEMS, RINGS, SMALL, VAULT, feature_bits, version_of

_STRINGS = "strings"
_TOPS = {AXI: "top/Top.bsv.in", SPI: "top/SpiTop.bsv.in"}


def _templates(target: Target) -> dict[str, str]:
    top = "top/QueuedTop.bsv.in" if target.queued_cores else _TOPS[target.port]
    top = "top/VaultedTop.bsv.in" if VAULT in target.features else top
    units = "top/SmallUnits.bsv.in" if SMALL.feature in target.features else "top/Units.bsv.in"
    return {"Config": "config/Config.bsv.in", "Units": units, "Top": top}


def _suffixes(target: Target) -> dict[str, str]:
    """For each parameter, what it adds to the name of a module that depends on it. `_core` is all of them."""
    further = [modulus.name for modulus in target._moduli if modulus.feature.name not in BASE]
    further += {RINGS} & target.features
    moduli = {RINGS, *(modulus.feature.name for modulus in target._moduli)}
    suffixes = {
        "_lanes": f"_{target.lanes}lanes",
        "_rounds": f"_{target.keccak_rounds}round{'s' * (target.keccak_rounds > 1)}",
        "_moduli": f"_{'_'.join(further) or 'q23'}",
        "_features": "".join(f"_{name}" for name in sorted(target.features - moduli - BASE - {_STRINGS, VAULT})),
        "_multiplier": f"_{target.multiplier.replace('-', '_')}" * (target.multiplier != NTT),
    }
    # Only the engines and the controller depend on this one, and it is its lack that is unusual.
    return suffixes | {"_core": "".join(suffixes.values()) + f"_no{_STRINGS}" * (_STRINGS not in target.features)}


def module_name(pattern: str, target: Target) -> str:
    """The Verilog module that Units.bsv.in names by this pattern."""
    return Template(pattern).substitute(_suffixes(target))


def packages(bsv: Path, target: Target) -> dict[str, str]:
    """The text of each package, by its name."""
    moduli = {modulus.name.capitalize(): modulus for modulus in target._moduli}
    is_small = SMALL.feature in target.features
    first_word, *other_words = target.multiplier.split("-")
    values = _suffixes(target) | {
        "build": target.name,
        "lanes": target.lanes,
        "keccak_rounds": target.keccak_rounds,
        "queued_cores": target.queued_cores,
        "coefficient_bits": max(max(target.moduli).bit_length(), RING_BITS * (RINGS in target.features)),
        "byte_count": target.byte_count,
        "scalar_bits": 32 if INDEXING in target.features else 16,
        "message_capacity": 1 if is_small else 63,
        "single_port_rams": is_small,
        "splitting": first_word + "".join(map(str.capitalize, other_words)),
        "with_rings": int(RINGS in target.features),
        "with_items": int(ITEMS in target.features),
        "isa_version": version_of(target.features),
        "features": f"'b{feature_bits(target.features):b}",
        "moduli": ", ".join(f"{name} = {modulus.code}" for name, modulus in moduli.items()),
        "rings": ",\n".join(
            f"   Ring {{modulus: {name}, q: {each.q}, root: {each.root}, layers: {each.layers}}}"
            for name, each in moduli.items()
        ),
    }
    return {
        name: f"// Generated from builds.toml and bsv/{path} by `make rtl`. Do not edit.\n//\n"
        + Template((bsv / path).read_text(encoding="utf-8-sig")).substitute(values)
        for name, path in _templates(target).items()
    }
