"""The files outside bsv/ that list the builds: FuseSoC's core, and the driver's table."""

from collections.abc import Iterator, Mapping, Sequence
from posixpath import normpath

import sabrium
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import feature_bits

_NOTICE = "Generated from builds.toml by `make rtl`. Do not edit."


def _conditions(chosen: Sequence[str], default: str, builds: Sequence[str]) -> Iterator[list[str]]:
    """Lists of flags, of which exactly one holds if any of the chosen builds is asked for. FuseSoC has no `or`."""
    for count, build in enumerate(chosen):
        yield [*(f"!sabrium_{earlier}" for earlier in chosen[:count]), f"sabrium_{build}"]
    if default in chosen:
        yield [f"!sabrium_{build}" for build in builds]


def _entry(flags: Sequence[str], value: str) -> str:
    return '      - "' + "".join(f"{flag} ? (" for flag in flags) + value + ")" * len(flags) + '"'


def _fusesoc_core(lists: Mapping[str, str]) -> Iterator[str]:
    builds = list(lists)
    sharers: dict[str, list[str]] = {}
    for build, text in lists.items():
        for name in text.split():
            sharers.setdefault(normpath(f"bsv/generated/{name}"), []).append(build)
    filesets = {"-".join(users): users for users in sharers.values()}

    yield f"CAPI=2:\n# {_NOTICE}\nname: ::sabrium:{sabrium.__version__}"
    yield "description: A programmable lattice cryptoprocessor behind an AXI4-Lite or an SPI port\n"
    yield "# Each is named after the builds that share its files.\nfilesets:"
    for fileset, users in filesets.items():
        yield f"  {fileset}:\n    file_type: verilogSource\n    files:"
        yield from (f"      - {path}" for path, each in sharers.items() if each == users)
    yield "\n# A core that depends on this one always gets the default target, so flags choose the builds."
    yield "targets:\n  default: &default\n    filesets:"
    for fileset, users in filesets.items():
        yield from (_entry(flags, fileset) for flags in _conditions(users, builds[0], builds))
    yield "    toplevel:"
    for flags, build in zip(_conditions(builds, builds[0], builds), [*builds, builds[0]], strict=True):
        yield _entry(flags, f"sabrium_{build}")
    yield "\n  lint:\n    <<: *default\n    flow: lint\n    flow_options:\n      tool: verilator"
    yield "      verilator_options: [--no-timing, -DBSV_NO_INITIAL_BLOCKS]"


def _driver_table(targets: Sequence[Target]) -> Iterator[str]:
    yield f"/* {_NOTICE} */\n\n/* Applies X(name, features) to each build. */\n#define BUILD_LIST(X) \\"
    yield " \\\n".join(f'    X("{target.name}", 0x{feature_bits(target.features):X}u)' for target in targets)


def catalogues(generated: Mapping[str, str]) -> dict[str, str]:
    """Each file's text by its path from the root, given the files of bsv/generated."""
    targets = list(Target.all().values())
    lines = {
        "sabrium.core": _fusesoc_core({target.name: generated[f"{target.name}.f"] for target in targets}),
        "host/driver/builds.h": _driver_table(targets),
    }
    return {path: "\n".join(each) + "\n" for path, each in lines.items()}
