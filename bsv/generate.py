"""Compile the BSV to the Verilog in bsv/generated (`make rtl`).

Beside the Verilog, each build gets `<build>.f`, the list of its files, and `<build>.sha256`, the digests of what
went in and what came out. With those the tests can tell, without bsc, whether the Verilog is current.
"""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from sabrium import _bsc

BSV = Path(__file__).resolve().parent
TOPS = {"compact": "Compact", "fast": "Fast"}  # each build's top package, which holds the module sabrium_<build>
PINNED_BSC = "2025.07"

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_IMPORT = re.compile(r"\bimport\s+(\w+)\s*::|,\s*(\w+)\s*::\s*\*")
_INSTANCE = re.compile(r"^\s*(?!(?:module|task|function)\b)(\w+)\s+(?:#\s*\(|\S+?\s*\(\s*[.)])", re.MULTILINE)


class GenerateError(Exception):
    """The Verilog could not be generated; nothing was written."""


def _read(path: Path) -> str:
    """A file's text, the same whichever line ends the checkout gave it."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def reachable(start: str, successors: Callable[[str], Iterable[str]]) -> list[str]:
    """The nodes of a graph that can be reached from `start`, itself included, in order of name."""
    found, pending = {start}, [start]
    while pending:
        new = set(successors(pending.pop())) - found
        found |= new
        pending += new
    return sorted(found)


def instantiated_modules(verilog: str) -> Counter[str]:
    """How many instances of each module the Verilog holds."""
    return Counter(_INSTANCE.findall(_COMMENT_OR_STRING.sub("", verilog)))


def _packages(bsv: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(bsv.glob("*/*.bsv"))}


def _top_source(bsv: Path, build: str) -> Path:
    source = _packages(bsv).get(TOPS[build])
    if source is None:
        raise GenerateError(f"the {build} build's top, {TOPS[build]}.bsv, is in no subfolder of {bsv}")
    return source


def inputs(bsv: Path, build: str) -> list[Path]:
    """The flags, the build's top and every package of ours that it imports, directly or not."""
    packages = _packages(bsv)

    def imported(package: str) -> set[str]:
        code = _COMMENT_OR_STRING.sub("", _read(packages[package]))
        return {first or further for first, further in _IMPORT.findall(code)} & packages.keys()

    return [bsv / "bsc.flags", *sorted(packages[name] for name in reachable(_top_source(bsv, build).stem, imported))]


def _input_digests(bsv: Path, build: str) -> dict[str, str]:
    return {f"../{path.relative_to(bsv).as_posix()}": _digest(_read(path)) for path in inputs(bsv, build)}


def _run_bsc(bsv: Path, build: str) -> dict[str, str]:
    """The Verilog of every module that bsc synthesizes for a build, by module name."""
    with tempfile.TemporaryDirectory(prefix="sabrium-rtl-") as folder:
        source = _top_source(bsv, build).relative_to(bsv)
        command = [*_bsc.command(bsv, Path(folder)), "-verilog", "-u", "-g", f"sabrium_{build}", str(source)]
        result = subprocess.run(command, cwd=bsv, env=_bsc.environment(), capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise GenerateError(f"bsc could not compile the {build} build:\n{result.stderr or result.stdout}")
        return {path.stem: _read(path) for path in Path(folder).glob("*.v")}


def _build_files(bsv: Path, build: str) -> dict[str, str]:
    digests = _input_digests(bsv, build)
    compiled = _run_bsc(bsv, build)
    if digests != _input_digests(bsv, build):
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

    modules = reachable(f"sabrium_{build}", submodules)
    files = {f"{module}.v": verilog[module] for module in modules if module not in templates}
    listed = [f"../verilog/{module}.v" for module in modules if module in templates] + list(files)
    files[f"{build}.f"] = "".join(f"{name}\n" for name in listed)
    digests |= {name: _digest(text) for name, text in files.items()}
    files[f"{build}.sha256"] = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return files


def generate(bsv: Path = BSV, builds: Iterable[str] = TOPS) -> dict[str, str]:
    """What bsv/generated should hold for these builds, by file name."""
    files: dict[str, str] = {}
    with ThreadPoolExecutor() as pool:
        generated = list(pool.map(partial(_build_files, bsv), builds))
    for build_files in generated:
        for name, text in build_files.items():
            if files.setdefault(name, text) != text:
                raise GenerateError(f"two builds give different modules the one name {Path(name).stem}")
    return files


def _generated_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in ("*.v", "*.f", "*.sha256") for path in folder.glob(pattern))


def committed(bsv: Path = BSV) -> dict[str, str]:
    """What bsv/generated holds, by file name."""
    return {path.name: _read(path) for path in _generated_files(bsv / "generated")}


def install(files: Mapping[str, str], bsv: Path = BSV) -> None:
    """Make bsv/generated hold just these files. Unchanged ones keep their time, so nothing rebuilds in vain."""
    folder, old = bsv / "generated", committed(bsv)
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        if old.get(name) != text:
            draft = folder / f".{name}.new"
            draft.write_text(text, encoding="utf-8", newline="\n")
            draft.replace(folder / name)
    for name in old.keys() - files.keys():
        (folder / name).unlink()


def discrepancies(bsv: Path = BSV) -> list[str]:
    """Why bsv/generated is not what the last `make rtl` made from today's BSV; empty if it is. Needs no bsc."""
    files = committed(bsv)
    problems, expected = [], set()
    for build in TOPS:
        record = f"{build}.sha256"
        if record not in files:
            problems.append(f"{record} is missing")
            continue
        recorded = {name: digest for digest, _, name in (line.partition("  ") for line in files[record].splitlines())}
        current = _input_digests(bsv, build)
        current |= {name: _digest(text) for name, text in files.items() if name in recorded}
        changed = [name for name in sorted(recorded | current) if recorded.get(name) != current.get(name)]
        problems += [f"{name.removeprefix('../')} has changed since the Verilog was generated" for name in changed]
        expected |= {record, *recorded}
    return problems + [f"{name} belongs to no build" for name in sorted(files.keys() - expected)]


def bsc_version() -> str | None:
    """The release of the bsc on the PATH, if there is one."""
    if shutil.which("bsc") is None:
        return None
    banner = subprocess.run(["bsc", "-v"], capture_output=True, text=True, check=False).stdout
    version = re.search(r"version ([^\s,]+)", banner)
    return version[1] if version else "unknown"


def main() -> int:
    argparse.ArgumentParser(prog="python -m bsv.generate", description=__doc__).parse_args()
    version = bsc_version()
    try:
        if version is None:
            raise GenerateError(
                f"bsc is not on the PATH; get release {PINNED_BSC} from https://github.com/B-Lang-org/bsc/releases"
            )
        if version != PINNED_BSC:
            print(f"warning: this is bsc {version}; commit only Verilog from bsc {PINNED_BSC}", file=sys.stderr)
        print(f"Compiling {', '.join(TOPS)} with bsc {version}", flush=True)
        files, old = generate(), committed()
    except GenerateError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    install(files)
    changed = sorted(name for name in files | old if files.get(name) != old.get(name))
    print(f"Updated in bsv/generated: {', '.join(changed)}" if changed else "bsv/generated was up to date")
    return 0


if __name__ == "__main__":
    sys.exit(main())
