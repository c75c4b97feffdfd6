"""The packages that make the BSV one build: Config, which holds its parameters, Units and Top."""

from pathlib import Path
from string import Template

from sabrium_compiler import Target
from sabrium_compiler.isa._tables import BASE, feature_bits


def _templates(target: Target) -> dict[str, str]:
    top = "top/QueuedTop.bsv.in" if target.queued_cores else "top/Top.bsv.in"
    return {"Config": "config/Config.bsv.in", "Units": "top/Units.bsv.in", "Top": top}


def _suffixes(target: Target) -> dict[str, str]:
    """For each parameter, what it adds to the name of a module that depends on it. `_core` is all of them."""
    further = [modulus.name for modulus in target._moduli if modulus.feature.name not in BASE]
    moduli = {modulus.feature.name for modulus in target._moduli}
    suffixes = {
        "_lanes": f"_{target.lanes}lanes",
        "_rounds": f"_{target.keccak_rounds}round{'s' * (target.keccak_rounds > 1)}",
        "_moduli": f"_{'_'.join(further) or 'q23'}",
        "_features": "".join(f"_{name}" for name in sorted(set(target.features) - moduli - set(BASE))),
    }
    return suffixes | {"_core": "".join(suffixes.values())}


def module_name(pattern: str, target: Target) -> str:
    """The Verilog module that Units.bsv.in names by this pattern."""
    return Template(pattern).substitute(_suffixes(target))


def packages(bsv: Path, target: Target) -> dict[str, str]:
    """The text of each package, by its name."""
    moduli = {modulus.name.capitalize(): modulus for modulus in target._moduli}
    values = _suffixes(target) | {
        "build": target.name,
        "lanes": target.lanes,
        "keccak_rounds": target.keccak_rounds,
        "queued_cores": target.queued_cores,
        "coefficient_bits": max(target.moduli).bit_length(),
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
