"""The constant-time check: where secrets go, what may not depend on them, and what a declassification covers."""

import re
from pathlib import Path

import pytest

from sabrium_compiler import AssemblyError, Target, assemble, isa
from sabrium_compiler._analysis.flow import Flow
from sabrium_compiler._analysis.secrecy import check
from sabrium_compiler._analysis.secrecy.check import check_constant_time
from sabrium_compiler._language.emitter import Emitter
from sabrium_compiler._language.expander import Expander

ROOT = Path(__file__).parents[2]
HEAD = """.input x
    open: 32
    secret key: 32
.end
.input b: 64
.input c: 32
.poly p, r
.flag f, g
.scalar n
"""
TEST_C = 'compare c, x.open, f | refuse f, "no"'
TEST_P = 'check p, below=2, flag=f | refuse f, "no"'
HASH_KEY = "hash shake256, x.key"
TIMING, SPONGE = '.declassify timing, "why"', '.declassify sponge, "why"'


def source(body):
    return HEAD + body.replace(" | ", "\n") + "\nhalt\n"


def mistake(build, body):
    with pytest.raises(AssemblyError) as caught:
        build(source(body))
    return caught.value


@pytest.mark.parametrize(
    "body",
    [
        "compare x.key, c, f | branch.set f, on | on:",
        "compare c, x.key, f | branch.clear f, on | on:",
        'compare x.key, c, f | compare c, c, f | refuse f, "no"',
        f"copy c[31:], x[32:33] | {TEST_C}",
        f"copy b, x | copy c, b[1:33] | {TEST_C}",
        f"copy c, x.key | write c[1:], 0 | {TEST_C}",
        f"copy c, x.key | cmov c, x.open, g | {TEST_C}",
        f"cmov c, x.key, g | {TEST_C}",
        f"compare x.key, c, g | cmov c, x.open, g | {TEST_C}",
        f"begin shake128 | absorb x.key | absorb x.open | finish | squeeze b | squeeze c | {TEST_C}",
        f"{HASH_KEY} | unpack p, sponge, 4 | {TEST_P}",
        f"unpack r, x.key, 1 | zero p | ntt r | mac p, r, r | intt p | {TEST_P}",
        f"unpack r, x.key, 1 | zero p | pack c, p - r, 1 | {TEST_C}",
        f"zero p | round c, p, 1, from=4, add=0, minus=x.key | {TEST_C}",
        f"copy c, x.key | hint.decode c, x.open, g | {TEST_C}",
        f"copy c, x.key | branch.set g, on | write c, 0 | on: {TEST_C}",
        f"set n, 3 | again: {TEST_C} | copy c, b[:32] | copy b[:32], x.key | loop n, again",
        f"call leak | {TEST_C} | halt | leak: copy c, x.key | return",
        f"{HASH_KEY} | sample.uniform p",
        f"{HASH_KEY} | sample.eta p, 2",
        f"{HASH_KEY} | sample.ball p, 39",
        "hint.encode b, x.key, f",
        "hint.decode c, x.key, f",
        ".output y: 32 | copy y, x.key",
        ".output y | secret hidden: 31 | shown: 1 | .end | copy y, x.key",
        # What a declassification does not cover:
        f'{HASH_KEY} | .declassify timing, "why" | sample.eta p, 2 | {TEST_P}',
        f'{HASH_KEY} | .declassify timing, "why" | sample.eta p, 2 | {HASH_KEY} | sample.eta p, 2',
        '.declassify timing, "why" | hint.encode b, x.key, f | refuse f, "no"',
        'compare x.key, c, f | .declassify timing, "why" | refuse f, "no"',
        f'copy c, x.key | .declassify x.key, "why" | {TEST_C}',
        f'copy c, x.key | .declassify c[1:], "why" | {TEST_C}',
        'compare x.key, c, f | .declassify f, "why" | compare x.key, c, f | refuse f, "no"',
        'compare x.key, c, f | branch.set g, on | .declassify f, "why" | on: refuse f, "no"',
        'compare x.key, c, f | branch.set g, two | one: | .declassify f, "why" | two: refuse f, "no"',
        f"{HASH_KEY} | jump on | {TIMING} | on: sample.eta p, 2",
        f"{HASH_KEY} | branch.set g, on | {TIMING} | on: sample.eta p, 2",
        f"{HASH_KEY} | loop n, two | one: | {TIMING} | two: | three: sample.ball p, 9",
        f"call on | halt | {TIMING} | on: hint.encode b, x.key, f | return",
        f".macro S | {HASH_KEY} | sample.eta p, 2 | .end | branch.set g, on | {TIMING} | on: S",
        f".macro S | branch.set g, on | {TIMING} | on: sample.eta p, 2 | .end | {HASH_KEY} | S",
    ],
)
def test_a_leak_is_refused_with_its_origin(build, body):
    assert "from 'x.key' at main.sasm:3:12" in mistake(build, body).cause


@pytest.mark.parametrize(
    "body",
    [
        f"copy b, x | copy c, b[:32] | {TEST_C}",
        f"cmov b, x, g | copy c, b[:32] | {TEST_C}",
        f"copy c, x.key | write c, 0 | {TEST_C}",
        'compare x.key, c, f | cmov c, x.open, f | clear f | refuse f, "no"',
        f"unpack p, x.key, 1 | unpack p, x.open, 1 | {TEST_P}",
        f"{HASH_KEY} | hash shake128, x.open | sample.uniform p",
        "unpack p, x.key, 1 | hash shake128 | makehint c, p, sponge, 95232 | sample.uniform p",
        "begin shake128 | absorb x.key | absorb.message | begin shake128 | absorb.message | finish | sample.uniform p",
        f"call move | {TEST_C} | copy b[:32], x.key | call move | halt | move: copy c, b[:32] | return",
        '.output y: 32 | copy y, x.key | refuse f, "no" | write y, 0',
        ".output secret y: 32 | copy y, x.key",
        'compare x.key, c, f | branch.set g, on | attempt | on: .declassify f, "why" | refuse f, "no"',
        'compare x.key, c, f | call sub | .declassify f, "why" | refuse f, "no" | halt | sub: return',
        f'.DECLASSIFY x.key, "why" | {HASH_KEY} | sample.uniform p',
        f'{HASH_KEY} | .declassify sponge, "why" | sample.eta p, 2 | {TEST_P}',
        f'unpack p, x.key, 1 | copy c, x.key | .declassify p, c, "why" | {TEST_P} | {TEST_C}',
        f'.macro S | {HASH_KEY} | sample.eta p, 2 | .end | .declassify timing, "why" | here: S',
        f"{HASH_KEY} | branch.set g, on | attempt | on: {TIMING} | sample.eta p, 2",
        f"hash shake128 | branch.set g, on | {HASH_KEY} | {TIMING} | on: sample.eta p, 2",
        f".macro S | {HASH_KEY} | sample.eta p, 2 | .end | set n, 2 | {TIMING} | again: S | loop n, again",
        f".macro S | branch.set g, on | {TIMING} | on: sample.eta p, 2 | .end | {HASH_KEY} | {TIMING} | S",
        f"{HASH_KEY} | branch.set g, by | {TIMING} | on: sample.eta p, 2 | halt | by: {SPONGE} | jump on",
        '.macro T a | compare a, c, f | .declassify f, "why" | refuse f, "no" | .end | T x.open | T x.key',
        f'halt | unused: {HASH_KEY} | .declassify c, timing, "why" | sample.eta p, 2 | return',
    ],
)
def test_what_shows_no_secret_assembles_as_it_would_without_secrets(build, body):
    plain = re.sub(r"(?i)\.declassify.*|secret", "", source(body))
    assert build(source(body)).words == build(plain).words


def test_the_message_gives_the_place_the_origin_and_the_way(build):
    body = '.macro Test | refuse f, "no" | .end | unpack p, x.key, 1 | add p, p, p | check p, below=2, flag=f | Test'
    assert str(mistake(build, body)) == (
        "main.sasm:11:8: refuse depends on 'f', which can be secret (from 'x.key' at main.sasm:3:12, through the "
        "unpack at main.sasm:13:1 and the check at main.sasm:15:1): if it may be known, write "
        "`.declassify FLAG, \"REASON\"` first\n  main.sasm:16:1: in macro 'Test', called here"
    )


def test_a_secret_buffer_is_secret_until_it_is_written(build):
    assert "from 'left'" in mistake(build, f".buffer secret left: 32 | copy c, left | {TEST_C}").cause
    build(source(f".buffer secret left: 32 | write left, 0 | copy c, left | {TEST_C}"))


@pytest.mark.parametrize(
    ("body", "place", "cause"),
    [
        ('.declassify x.open, "why"', (10, 13), "needless declassification: 'x.open' is already public"),
        ('.declassify x.key, "why"', (10, 13), "needless declassification: nothing needs 'x.key'"),
        (f'.declassify x.key, f, "why" | copy c, x.key | {TEST_C}', (10, 20), "'f' is already public"),
        (f'copy c, x.key | .declassify c, "a" | .declassify c, "b" | {TEST_C}', (12, 13), "already public"),
        (f'copy c, x.key | .declassify c, "a" | attempt | .declassify c, "b" | {TEST_C}', (13, 13), "already public"),
        (f'copy c, x.key | .declassify c, "a" | cmov c, x.key, g | .declassify c, "b" | {TEST_C}', (11, 13), "nothing"),
        ('hash shake128 | .declassify timing, "why" | sample.uniform p', (11, 13), "depends on no secret"),
        (f'.declassify timing, "why" | {HASH_KEY}', (10, 13), "depends on no secret"),
        ('.declassify timing, "why" | .poly s', (10, 13), "just before an instruction or a macro call"),
        ('.if 1 | .declassify timing, "why" | .end', (11, 13), "just before an instruction or a macro call"),
        ('.macro T a | .declassify a, "why" | .end | T x.open', (11, 13), "'x.open' is already public"),
        (".declassify f", (10, 1), "say what is declassified, and why"),
        (".declassify f, g", (10, 16), "expected a string"),
        ('.declassify f, " "', (10, 16), "needs a reason"),
        ('.declassify n, "why"', (10, 13), "'n' is already public"),
        ('.declassify n + 1, "why"', (10, 13), "found a scalar plus a constant"),
        ('.declassify timng, "why"', (10, 13), "did you mean 'timing'"),
        ('.for i in 0..2000 | .declassify f, "why" | .end', (11, 13), "at most 1,024 declassifications"),
        ('.ring 12289, 2048 | .poly w | .for i in 0..200 | .declassify f, w, "why" | .end', (13, 16), "at most 1,024"),
    ],
)
def test_a_needless_or_malformed_declassification_is_refused(build, body, place, cause):
    error = mistake(build, body)
    assert cause in error.cause
    assert (error.location.line, error.location.column) == place


def test_a_secret_that_creeps_round_a_loop_is_followed_up_to_a_limit(build, monkeypatch):
    creep = ".for i in 0..63 | copy b[i:i + 1], b[i + 1:i + 2] | .end | copy b[63:], x.key[:1]"
    body = f"again: {creep} | loop n, again | copy c[:1], b[:1] | {TEST_C}"
    assert "from 'x.key'" in mistake(build, body).cause
    monkeypatch.setattr("sabrium_compiler._analysis.secrecy.graph.MAX_STEPS", 1000)
    assert "more than 1,000 steps" in mistake(build, body).cause


def test_declassifying_a_literal_lets_no_secret_through(build):
    body = f'.declassify stored(bytes(0 for i in 0..64)), "why" | copy c, x.key | {TEST_C}'
    assert "from 'x.key'" in mistake(build, body).cause


def test_a_literal_program_is_not_checked(build):
    build(".literal\n" + source(f"{HASH_KEY} | sample.uniform p"))
    with pytest.raises(AssemblyError, match="not checked"):
        build(".literal\n" + source('.declassify x.key, "why"'))


@pytest.mark.parametrize(
    ("sampling", "rises"),
    [
        ("hash shake128, x.open | sample.uniform p", True),
        (f'.declassify x.key, "why" | {HASH_KEY} | sample.uniform p', False),
        (f'{HASH_KEY} | .declassify timing, "why" | sample.uniform p', False),
    ],
)
def test_what_is_declassified_after_an_exit_is_not_shown_before_it(build, sampling, rises):
    slow_test = 'unpack r, x.open, 1 | ntt r | intt r | check r, below=2, flag=f | refuse f, "no"'
    image = build(source(f"{slow_test} | {sampling} | intt p"), schedule=True)
    order = [isa.decode(word).mnemonic for word in image.words]
    assert (order.index("sample.uniform") < order.index("refuse")) == rises


def shipped_variants():
    for folder, levels in {"saber": (1, 3, 5), "ml-kem": (1, 3, 5), "dilithium": (2, 3, 5)}.items():
        for path in sorted((ROOT / "programs" / folder).glob("*.sasm")):
            options = [{}, {"ML_DSA": 1}] if folder == "dilithium" else [{}]
            options += [{"ML_DSA": 1, "EXTERNAL_MU": 1}] if path.stem in ("sign", "verify") else []
            if "\nhalt\n" in path.read_text():
                yield from ((path, {"LEVEL": level, **option}) for level in levels for option in options)
    for name in ("newhope/keygen", "newhope/encaps", "newhope/decaps", "falcon/verify"):
        yield ROOT / f"programs/{name}.sasm", {"N": 512}
    for folder in ("frodokem", "slh-dsa"):
        paths = sorted((ROOT / "programs" / folder).glob("*.sasm"))
        yield from ((path, {}) for path in paths if "\nhalt\n" in path.read_text())


def test_every_shipped_program_passes_with_the_declassifications_that_the_manual_lists(monkeypatch):
    monkeypatch.setattr(check, "_is_in_library", lambda _: False)  # so that each must be needed too
    rows = re.findall(
        r"^\| `(\S+/\S+)` \| `(.+)` \| (.+) \|$", (ROOT / "docs/program/constant-time.md").read_text(), re.M
    )
    variants = list(shipped_variants())
    assert len(variants) == 65
    found = set()
    for path, defines in variants:
        target = None if "LEVEL" in defines else Target.named("agile")
        program = Expander(Emitter(target), defines).expand_file(path)
        check_constant_time(program, Flow(program.instructions))
        name = f"{path.parent.name}/{path.stem}"
        found |= {(name, each.source.location, each.source.text) for each in program.declassifications}
    listed = [(name, f'.declassify {what}, "{why}"') for name, what, why in rows]
    assert sorted((name, text) for name, _, text in found) == sorted(listed)


@pytest.mark.parametrize("step", ["keygen", "import", "open", "decaps", "sign"])
def test_a_program_for_sealed_keys_declassifies_only_what_the_manual_lists(step):
    page = (ROOT / "docs/program/constant-time.md").read_text()
    operation = step if step in ("decaps", "sign") else "keygen"

    def listed(program):
        rows = re.findall(rf"^\| [^|]*`{program}`[^|]* \| `(.+)` \| (.+) \|$", page, re.M)
        return {f'.declassify {what}, "{why}"' for what, why in rows}

    for is_ml_dsa in {"decaps": [0], "sign": [1]}.get(step, [0, 1]):
        defines = {"ML_DSA": 1} if is_ml_dsa else {}
        program = Expander(Emitter(None), defines).expand_file(ROOT / f"programs/sealed/{step}.sasm")
        plain = f"{'dilithium' if is_ml_dsa else 'ml-kem'}/{operation}"
        assert {each.source.text for each in program.declassifications} == listed(plain) | listed(step)


def test_the_manuals_example_assembles(tmp_path):
    (example,) = re.findall(r"```asm\n(.*?)```", (ROOT / "docs/program/constant-time.md").read_text(), re.S)
    (tmp_path / "example.sasm").write_text(example)
    assert assemble(tmp_path / "example.sasm").reasons == ("the key's two copies differ",)
