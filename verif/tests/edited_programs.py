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


def edited(scheme, operation, folder, replacements):
    """Each text to replace must stand exactly once in the operation's own file."""
    source, defines = shipped_source(scheme, operation)
    copy = shutil.copytree(source.parents[1], folder / "programs") / source.parent.name / source.name
    text = copy.read_text()
    for old, new in replacements.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    copy.write_text(text)
    return assemble(copy, defines)
