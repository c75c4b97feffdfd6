"""What assembles with a warning, and what looks like it but is sound."""

from pathlib import Path

import pytest

from sabrium._schemes.programs import shipped_source
from sabrium._schemes.sealing import sealed_operations
from sabrium_compiler import PROGRAMS_FOLDER, AssemblyError, AssemblyWarning, Image, Location, assemble

HEAD = ".input a: 32\n.input b: 32\n.flag f\n.scalar n\ncompare a, b, f\n"
KEY = ".output secret k: 32"
MESSAGE = "absorb.message can run when the message is already taken"


def warnings(build, body):
    return build(HEAD + body.replace(" | ", "\n")).warnings


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        (f"{KEY} | halt", 6, "output 'k' is never written"),
        (f"{KEY} | write k[:8], 1 | write k[12:], 1 | halt", 6, "part [8:12] of output 'k' is never written"),
        (".output o | x: 4 | y[2]: 4 | .end | write o[:8], 1 | halt", 8, "part [4:8] of output 'o.y' is never"),
        (f"{KEY} | compare k[:0], a[:0], f | halt", 6, "output 'k' is never written"),
        (f"{KEY} | branch.set f, end | copy k, a | end: halt", 6, "'k' is not written on some path to the halt at"),
        (f"{KEY} | branch.set f, no | copy k, a | halt | no: halt", 6, "some path to the halt at main.sasm:10:5"),
        ("halt | attempt | halt", 7, "this attempt and the 1 after it cannot be reached"),
        ("jump on | attempt | on: halt", 7, "this attempt cannot be reached"),
        ("halt | unused: attempt | return", 7, "this attempt and the 1 after it cannot be reached"),
        (".for i in 0..3 | jump on | attempt | on: | .end | halt", 8, "this attempt cannot be reached"),
        (".input secret: 8 | halt", 6, "'secret' is public"),
        (".buffer SECRET[2]: 8 | halt", 6, "'SECRET' is public"),
        (".input secret | key: 8 | .end | halt", 6, "'secret' is public"),
        (".input x | secret: 8 | .end | halt", 7, "'x.secret' is public"),
        ("begin shake128 | absorb.message | absorb.message | halt", 8, MESSAGE),
        ("begin shake128 | branch.set f, on | absorb.message | on: absorb.message | halt", 9, MESSAGE),
        ("set n, 2 | again: begin shake128 | absorb.message | loop n, again | halt", 8, MESSAGE),
        ("call take | call take | halt | take: begin shake128 | absorb.message | return", 10, MESSAGE),
        ("begin shake128 | .for i in 0..9 | absorb.message | .end | halt", 8, MESSAGE),
    ],
)
def test_a_trap_gets_one_warning_with_its_line(build, body, line, cause):
    (warning,) = warnings(build, body)
    assert cause in warning.cause
    assert warning.location.line == line
    with pytest.raises(AssemblyError) as caught:
        assemble("main.sasm", strict=True)
    assert (caught.value.location, caught.value.cause) == (warning.location, warning.cause)


@pytest.mark.parametrize(
    "body",
    [
        f"{KEY} | write k, 0 | halt",
        ".output empty: 0 | halt",
        f'{KEY} | refuse f, "no" | copy k, a | halt',
        f"{KEY} | cmov k, a, f | halt",
        f"{KEY} | call fill | halt | fill: copy k, a | return",
        f"{KEY} | branch.set f, no | copy k, a | halt | no: copy k, b | halt",
        f"{KEY} | branch.set f, one | copy k, a | one: branch.clear f, two | copy k, b | two: halt",
        f"{KEY} | clear f | while: branch.set f, end | copy k, a | compare a, b, f | jump while | end: halt",
        ".if 0 | halt | .end | .macro Unused | attempt | .end | halt",
        ".input secret secret: 8 | .poly SECRET | .input secret x | secret: 8 | .end | halt",
        ".input secret | secret key: 8 | .end | halt",
        "begin shake128 | branch.set f, no | absorb.message | halt | no: absorb.message | halt",
        "begin shake128 | branch.set f, one | absorb.message | one: branch.clear f, two | absorb.message | two: halt",
    ],
)
def test_a_sound_program_gets_none(build, body):
    assert warnings(build, body) == ()


def test_code_after_an_included_halt_is_warned_of_and_an_included_subroutine_is_not(build):
    Path("whole.sasm").write_text("attempt\nhalt\n")
    Path("library.sasm").write_text("used: attempt\nreturn\nunused: attempt\nreturn\n")
    assert build('call used\nhalt\n.include "library.sasm"').warnings == ()
    image = build('.include "whole.sasm"\nhalt')
    assert image.warnings == (AssemblyWarning(Location("main.sasm", 2, 1), "this halt cannot be reached"),)
    assert str(image.warnings[0]) == "main.sasm:2:1: warning: this halt cannot be reached"
    assert Image.from_bytes(image.to_bytes()) == image


def test_past_its_limit_the_search_reports_only_what_is_true(build, monkeypatch):
    monkeypatch.setattr("sabrium_compiler._analysis.paths.MAX_STEPS", 3)
    assert warnings(build, f"{KEY} | .for i in 0..9 | loop n, on | on: | .end | copy k, a | halt") == ()


# The options of the folders that have no LEVEL. Their schemes' own tests assemble the larger sets.
WITHOUT_LEVELS = {"ring-lwe": {}, "qtesla": {}, "newhope": {"N": 512}, "falcon": {"N": 512}}
WITHOUT_LEVELS |= {"slh-dsa": {}, "frodokem": {}}


def variants(path):
    if path.parent.name in WITHOUT_LEVELS:
        return [WITHOUT_LEVELS[path.parent.name]]
    if path.parent.name == "sealed":
        operations = (pair for pair in sealed_operations() if shipped_source(*pair)[0] == path)
        return [shipped_source(*pair)[1] for pair in operations]
    text, signs = path.read_text(), path.parent.name == "dilithium"
    options = [{}, {"ML_DSA": 1}] if signs else [{}]
    options += [{"ML_DSA": 1, "EXTERNAL_MU": 1}] * ("message.sasm" in text)
    options += [{"KEPT_COLUMNS": columns} for columns in (0, 1)] * ("KEPT_COLUMNS" in text)
    return [{"LEVEL": level, **option} for level in (1 + signs, 3, 5) for option in options]


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(PROGRAMS_FOLDER.rglob("*.sasm")) if "\nhalt\n" in path.read_text()],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_shipped_program_is_strict_at_every_level_and_option(path):
    assert variants(path)
    for defines in variants(path):
        target = "agile" if path.parent.name in WITHOUT_LEVELS else None
        assemble(path, defines, schedule=False, strict=True, target=target)
