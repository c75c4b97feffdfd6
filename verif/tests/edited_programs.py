"""Shipped programs with small edits, and signing cases of known length."""

import shutil

from sabrium._schemes.programs import shipped_source
from sabrium_compiler import assemble
from verif import cycles

# With the key and seed of `signing_inputs`, these messages take two attempts.
RETRIED = {
    "dilithium2": b"\0",
    "dilithium3": b"\n",
    "dilithium5": b"\6",
    "ml-dsa-44": b"\0",
    "ml-dsa-65": b"\0",
    "ml-dsa-87": b"\2",
}


def signing_inputs(scheme):
    return dict(cycles.pinned_case("compact", scheme.name, "sign").inputs)


def operation_files(scheme, operation):
    """The program's own file, and the one with the macro that does its work."""
    source, _ = shipped_source(scheme, operation)
    library = "kem" if scheme.kind == "kem" else {"keygen": "dsa", "sign": "signing", "verify": "verifying"}[operation]
    return source, source.with_stem(library)


def edited(scheme, operation, folder, replacements):
    """Each text to replace must stand exactly once in the operation's files."""
    source, defines = shipped_source(scheme, operation)
    copies = shutil.copytree(source.parents[1], folder / "programs") / source.parent.name
    files = [copies / file.name for file in operation_files(scheme, operation)]
    for old, new in replacements.items():
        assert sum(file.read_text().count(old) for file in files) == 1, old
        for file in files:
            file.write_text(file.read_text().replace(old, new))
    return assemble(files[0], defines)
