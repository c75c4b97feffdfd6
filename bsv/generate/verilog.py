"""Compile the BSV to the files of bsv/generated, and tell whether those are current.

Each build gets its Verilog, its own packages in the folder `<build>`, the list of its Verilog in `<build>.f`, and in
`<build>.sha256` the digests of what went in and what came out. So no bsc is needed to find that they are stale.
"""

import hashlib
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path

from sabrium_compiler import Target

from . import GenerateError, configuration
from .bsc import compile_to_verilog
from .hierarchy import imported_packages, instantiated_modules, reachable

BSV = Path(__file__).resolve().parents[1]


def _read(path: Path) -> str:
    """A file's text, the same whichever line ends the checkout gave it."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def _digests(files: Mapping[str, str]) -> dict[str, str]:
    return {name: hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest() for name, text in files.items()}


def inputs(bsv: Path, target: Target) -> dict[str, str]:
    """The flags, and every package of ours that the build's top imports, by their paths from bsv/generated."""
    packages = {path.stem: (f"../{path.relative_to(bsv).as_posix()}", _read(path)) for path in bsv.glob("*/*.bsv")}
    packages |= {
        name: (f"{target.name}/{name}.bsv", text) for name, text in configuration.packages(bsv, target).items()
    }
    used = reachable("Top", lambda name: imported_packages(packages[name][1]) & packages.keys())
    return {"../bsc.flags": _read(bsv / "bsc.flags"), **dict(sorted(packages[name] for name in used))}


def _run_bsc(bsv: Path, target: Target) -> dict[str, str]:
    """The Verilog of every module that bsc synthesizes for a build, by module name."""
    with tempfile.TemporaryDirectory(prefix="sabrium-rtl-") as name:
        folder = Path(name)
        for package, text in configuration.packages(bsv, target).items():
            (folder / f"{package}.bsv").write_text(text, encoding="utf-8")
        # bsc's names depend on all that its process has read, and the units must not vary with the top.
        for package in ("Units", "Top"):
            compile_to_verilog(bsv, folder, f"the {target.name} build", "-u", str(folder / f"{package}.bsv"))
        return {path.stem: _read(path) for path in folder.glob("*.v")}


def _build_files(bsv: Path, target: Target) -> dict[str, str]:
    sources = inputs(bsv, target)
    compiled = _run_bsc(bsv, target)
    if sources != inputs(bsv, target):
        raise GenerateError("the BSV changed while it was being compiled; run `make rtl` again")
    templates = {path.stem: _read(path) for path in bsv.glob("verilog/*.v")}
    verilog = compiled | templates

    def submodules(module: str) -> set[str]:
        used = set(instantiated_modules(verilog[module]))
        if missing := sorted(used - verilog.keys()):
            raise GenerateError(
                f"{module} needs {', '.join(missing)} from bsc's Verilog library, which users without bsc lack; "
                "use a module that bsc inlines, or write it in BSV"
            )
        return used

    modules = reachable(f"sabrium_{target.name}", submodules)
    files = {f"{module}.v": verilog[module] for module in modules if module not in templates}
    listed = [f"../verilog/{module}.v" for module in modules if module in templates] + list(files)
    files[f"{target.name}.f"] = "".join(f"{name}\n" for name in listed)
    record = "".join(f"{digest}  {name}\n" for name, digest in _digests(sources | files).items())
    own_packages = {name: text for name, text in sources.items() if not name.startswith("../")}
    return files | own_packages | {f"{target.name}.sha256": record}


def _recorded(files: Mapping[str, str], target: Target) -> dict[str, str]:
    lines = files.get(f"{target.name}.sha256", "").splitlines()
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _files_of(files: Mapping[str, str], target: Target) -> dict[str, str]:
    names = {f"{target.name}.sha256", *_recorded(files, target)}
    return {name: text for name, text in files.items() if name in names}


def _changes(bsv: Path, files: Mapping[str, str], target: Target) -> list[str]:
    recorded = _recorded(files, target)
    if not recorded:
        return [f"{target.name}.sha256 is missing"]
    sources, own = _digests(inputs(bsv, target)), _digests(_files_of(files, target))
    changed = {name for name, digest in sources.items() if recorded.get(name) != digest}
    changed |= {name for name in recorded if recorded[name] != (sources if name.startswith("../") else own).get(name)}
    return [f"{name.removeprefix('../')} has changed since the Verilog was generated" for name in sorted(changed)]


def stale(bsv: Path = BSV) -> list[Target]:
    files = committed(bsv)
    return [target for target in Target.all().values() if _changes(bsv, files, target)]


def discrepancies(bsv: Path = BSV) -> list[str]:
    """Why bsv/generated is not what `make rtl` would leave; empty if it is."""
    files, targets = committed(bsv), Target.all().values()
    problems = dict.fromkeys(problem for target in targets for problem in _changes(bsv, files, target))
    owned = {name for target in targets for name in _files_of(files, target)}
    return [*problems, *(f"{name} belongs to no build" for name in sorted(files.keys() - owned))]


def generate(bsv: Path, targets: Iterable[Target], kept: Iterable[Target] = ()) -> dict[str, str]:
    """What bsv/generated should hold, by path: these builds compiled anew, and the kept ones as they are."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        builds = list(pool.map(partial(_build_files, bsv), targets))
    files: dict[str, str] = {}
    for build in (*builds, *(_files_of(committed(bsv), target) for target in kept)):
        for name, text in build.items():
            if files.setdefault(name, text) != text:
                raise GenerateError(
                    f"two builds give different modules the one name {Path(name).stem}; "
                    "in bsv/top/Units.bsv.in, add to that name what they differ in, such as ${_features}"
                )
    return files


def committed(bsv: Path = BSV) -> dict[str, str]:
    """What bsv/generated holds, by path."""
    folder = bsv / "generated"
    paths = sorted(path for pattern in ("*.v", "*.f", "*.sha256", "*/*.bsv") for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): _read(path) for path in paths}


def write(path: Path, text: str) -> bool:
    """Says whether the file changed. One that does not keeps its time, so nothing rebuilds in vain."""
    if path.exists() and _read(path) == text:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)
    return True


def install(files: Mapping[str, str], bsv: Path = BSV) -> list[str]:
    """Make bsv/generated hold just these files, and return the names of those that changed."""
    folder, removed = bsv / "generated", committed(bsv).keys() - files.keys()
    written = [name for name, text in files.items() if write(folder / name, text)]
    for path in (folder / name for name in removed):
        path.unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
    return sorted([*written, *removed])
