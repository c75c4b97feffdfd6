"""Tracing and dumping, from the command line and from Python."""

import re
from pathlib import Path

import pytest
from cli_support import Cli

import sabrium
from sabrium._schemes.programs import shipped_source
from sabrium_compiler import assemble, isa
from sabrium_compiler.debugger import Debugger

Q = isa.MODULI["dilithium"]
SOURCE = """\
.input secret key: 32
.output secret out[2]: 256
.poly p, tmp, rows[2]
.flag differ
.scalar n
.macro Triple x
    .poly double
    add double, x, x
half:
    add x, double, x
.end
jump start
dead: zero p
start:
    unpack.signed p, key, 1     ; -1 or 0
.for i in 0..2
    Triple p
    move rows[i], p
    pack.signed out[i], rows[i], 8
row:
.end
    set n, 3
once:
again:
    zero tmp
    loop n, again
done: halt
"""
KEY = b"\x05" + bytes(31)
RUN = "run p.sasm -i key=key --backend model"


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "p.sasm").write_text(SOURCE)
    (tmp_path / "key").write_bytes(KEY)
    return Cli(tmp_path)


def events(path, inputs, defines=None, **options):
    seen = []
    with sabrium.open("model") as core:
        outputs = core.debug(Debugger(path, defines, report=seen.append, **options), inputs)
    return seen, outputs


def dumped(cli, *dumps):
    seen, _ = events(cli / "p.sasm", {"key": KEY}, dumps=dumps)
    return [(dump.name, dump.value.centred[:3] if hasattr(dump.value, "centred") else dump.value) for dump in seen]


def test_a_name_shows_its_last_write_in_source_order(cli):
    assert dumped(cli, "start: p", "row: p, rows") == [
        ("p", None),
        *[("p", (-3, 0, -3)), ("rows[0]", (-3, 0, -3)), ("rows[1]", None)],
        *[("p", (-9, 0, -9)), ("rows[0]", (-3, 0, -3)), ("rows[1]", (-9, 0, -9))],
    ]


def test_a_local_label_sees_its_own_names(cli):
    assert dumped(cli, "half:double,x") == [
        *[("double", (-2, 0, -2)), ("p", (-1, 0, -1))],
        *[("double", (-6, 0, -6)), ("p", (-3, 0, -3))],
    ]
    assert dumped(cli, "row:out[i][0:2]") == [("out[0][0:2]", b"\xfd\0"), ("out[1][0:2]", b"\xf7\0")]
    assert dumped(cli, "row:rows[i - 1]") == [("rows[0]", (-3, 0, -3))]


def test_a_jump_misses_the_labels_above_its_own(cli):
    assert dumped(cli, "once:n") == [("n", 3)]
    assert dumped(cli, "again:n", "done:differ") == [("n", 3), ("n", 2), ("n", 1), ("differ", False)]


def test_values_outlive_their_slots(tmp_path):
    path = tmp_path / "many.sasm"
    path.write_text(
        ".modulus 3329\n.buffer b: 256\n.poly v[100]\n.for i in 0..100\nwrite b, 257 * i\nunpack v[i], b, 8\n.end\n"
        "end: halt\n"
    )
    seen, _ = events(path, {}, dumps=["end:v"])
    assert [(dump.value.values, dump.value.modulus) for dump in seen] == [((i,) * 256, 3329) for i in range(100)]


def test_dumps_and_the_trace_pass_prefixes_and_dropped_rings(tmp_path):
    (tmp_path / "r.sasm").write_text(
        '.input rows[2]: 64\n.const unused = stored("abc")\n.ring 12289, 512\n.poly p\n.scalar i\n'
        "again: .ring 12289, 512\nread: unpack p, rows[i], 1\nset.add i, i, 1\nbranch.less i, 2, again\nend: halt\n"
    )
    seen, dumps = [], ["again:i", "read:i", "end:p[1], unused"]
    debugger = Debugger(tmp_path / "r.sasm", report=seen.append, trace=True, dumps=dumps, target="agile")
    with sabrium.open("model", build="agile") as core:
        core.debug(debugger, {"rows": bytes(96) + b"\xff" * 32})
    *counts, second_slot, unused = (event.value for event in seen if hasattr(event, "value"))
    assert (counts, second_slot.values, second_slot.modulus, unused) == ([0, 0, 1, 1], (1,) * 256, 12289, b"abc")
    assert [event.address for event in seen if hasattr(event, "address")] == [0, *range(1, 7), *range(1, 7), 7]


def test_a_literal_program_shows_what_a_word_wrote(tmp_path):
    word = isa.encode("unpack.offset", d=1, store=1, in_bits=1, shift=3)
    (tmp_path / "l.sasm").write_text(f".literal\n.poly a, b\n.word {word}\nend: halt\n")
    seen, _ = events(tmp_path / "l.sasm", {}, dumps=["end: a, b"])
    assert (seen[0].value, seen[1].value.values) == (None, (8,) * 256)


def test_a_shipped_program_runs_as_when_it_is_scheduled():
    with sabrium.open("model") as core:
        signer = core.signer("ml-dsa-44")
        _, sk = signer.keygen(bytes(32))
        signature, attempts = signer.sign_mu(sk, bytes(64), bytes(32)), core.last_run.attempts
    path, defines = shipped_source(signer.scheme, "sign-mu")
    seen, outputs = events(path, {"sk": sk, "seed": bytes(32), "mu": bytes(64)}, defines, dumps=["retry:next_kappa"])
    assert outputs == {"signature": signature}
    assert [dump.value for dump in seen] == list(range(0, 4 * attempts, 4))


def test_the_trace_has_source_lines_and_no_data(cli):
    lines = [" ".join(line.split()) for line in cli.succeeds(f"{RUN} --trace").out.splitlines()]
    assert lines[:3] == [
        "0 p.sasm:12 jump start",
        "1 p.sasm:15 unpack.signed p, key, 1",
        "2 p.sasm:8 add double, x, x [i = 0, Triple at p.sasm:17]",
    ]
    assert [int(line.split()[0]) for line in lines[:-2]] == [*range(11), *[11, 12] * 3, 13]
    assert lines[-2:] == cli.succeeds(RUN).out.splitlines()


def test_an_image_is_traced_by_its_disassembly(cli):
    (cli / "p.img").write_bytes(assemble(cli / "p.sasm").to_bytes())
    run = "run p.img -i key=key --backend model"
    assert re.search(r"^ +1  unpack.signed p\[\d+\], key, 1$", cli.succeeds(f"{run} --trace").out, re.MULTILINE)
    assert "need the program's source" in cli.refuses(f"{run} --dump done:p")


def test_dumps_are_printed_as_asked(cli):
    out = cli.succeeds(f"{RUN} --dump done:key --dump done:p --dump dead:p").out
    assert f"At done (p.sasm:27): key, 32 bytes\n      0: {KEY.hex()}\n" in out
    assert f"At done (p.sasm:27): p, modulo {Q}, written at p.sasm:10\n      0:       -9        0       -9" in out
    assert "No dump of dead:p: the run did not reach the label" in out


def test_an_output_on_standard_output_stays_clean(cli):
    outcome = cli.succeeds(f"{RUN} --trace --dump done:p -o out=-")
    assert len(outcome.stdout) == 512
    assert "At done" in outcome.err


def test_a_stopped_run_shows_what_came_before(cli):
    outcome = cli(f"{RUN} --dump start:key --dump done:p --cycle-limit 3")
    assert outcome.status == 2
    assert "At start" in outcome.out
    assert "No dump of done:p" in outcome.out
    assert "at instruction 3 (p.sasm:10:5) after 3 instructions" in outcome.err


@pytest.mark.parametrize(
    ("dump", "cause"),
    [
        ("done", "written LABEL:NAME"),
        ("dnoe:p", "no label 'dnoe'.*done"),
        ("done:rosw", "unknown name 'rosw'.*rows"),
        ("done:double", "unknown name 'double'"),
        ("done:rows[2]", "index 2 is outside 'rows'"),
        ("done:key[0:33]", "overruns 'key'"),
        ("done:rows[", "as in an operand"),
        ("done:a=p", "as in an operand"),
        ("done:p+p", "found a sum or difference"),
        ("done:" + "(" * 5000, "at most 4,096 characters"),
    ],
    ids=lambda text: text[:16],
)
def test_a_wrong_dump_is_refused_before_the_run(cli, dump, cause):
    assert re.search(cause, cli.refuses(f"{RUN} --dump '{dump}'"))


def test_only_the_model_debugs(cli, core):
    assert "need --backend model" in cli.refuses("run p.sasm -i key=key --trace")
    with pytest.raises(sabrium.BackendError, match="only the model"):
        core.debug(Debugger(cli / "p.sasm"), {"key": KEY})


def test_the_manual_shows_what_is_printed(cli):
    manual = (Path(__file__).parents[2] / "docs/program/debugging.md").read_text(encoding="utf-8")
    (cli / "square.sasm").write_text(re.search(r"```asm\n(.*?)```", manual, re.DOTALL)[1])
    (cli / "a.bin").write_bytes(b"\x11" + bytes(255))
    sessions = re.findall(r"```console\n(?:.*\n)?\$ sabrium (.*)\n((?:.*\n)*?)```", manual)
    assert len(sessions) == 3
    for command, shown in sessions:
        pattern = "".join("(?:.*\n)+" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
        assert re.fullmatch(pattern, cli.succeeds(command).out)
