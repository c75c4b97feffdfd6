"""`sabrium profile`: its tables, its picture and its trace."""

import json
import re
import shlex
from xml.etree import ElementTree

import pytest
from cli_support import Cli

from sabrium._backends import probe
from sabrium._bench.cases import Case, run_case
from sabrium._tools.profile import picture
from sabrium._tools.profile.causes import Cause
from sabrium._tools.profile.instructions import outside_image
from sabrium._tools.profile.timeline import Profile, Track

SVG = "{http://www.w3.org/2000/svg}"

CHAIN = """\
.default TURNS = 3
.input packed: 32
.output result: 736
.poly p
.macro Transform x
    ntt x
    intt x
.end
.for i in 0..TURNS
    unpack p, packed, 1
    Transform p
    pack result, p, 23
.end
halt
"""


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "chain.sasm").write_text(CHAIN)
    (tmp_path / "bits").write_bytes(bytes(range(32)))
    return Cli(tmp_path)


def number(text):
    return int(text.replace(",", ""))


def losses(out):
    """The rows of the second table, as (cycles, engine, cause and line)."""
    rows = re.findall(r"^ +([\d,]+) +[\d.]+% +[\d,]+  (stream|arithmetic) +(.*)$", out, re.MULTILINE)
    return [(number(cycles), engine, " ".join(rest.split())) for cycles, engine, rest in rows]


def cycles_of(out):
    return number(re.search(r"([\d,]+) cycles", out)[1])


def test_stalls_are_summed_by_line_and_cause_and_add_up(cli):
    out = cli.succeeds("profile chain.sasm -i packed=bits --all").out
    rows = losses(out)
    assert [cycles for cycles, *_ in rows] == sorted((cycles for cycles, *_ in rows), reverse=True)
    assert len({row[1:] for row in rows}) == len(rows)
    assert rows[0][1:] == ("stream", "operand chain.sasm:12: pack result, p, 23")
    assert "behind chain.sasm:11 > chain.sasm:7: intt x" in out

    ran = cli.succeeds("run chain.sasm -i packed=bits").out
    total, *busy = map(number, re.search(r"([\d,]+) cycles \(\D+([\d,]+), \D+([\d,]+), ", ran).groups())
    assert cycles_of(out) == total
    assert list(map(number, re.search(r"^busy +(\S+) +\S+ +(\S+)", out, re.MULTILINE).groups())) == busy
    working = map(number, re.search(r"^working +(\S+) +\S+ +(\S+)", out, re.MULTILINE).groups())
    for name, cycles in zip(("stream", "arithmetic"), working, strict=True):
        assert cycles + sum(row[0] for row in rows if row[1] == name) == total


def test_an_image_gives_the_same_cycles_with_addresses_for_lines(cli):
    cli.succeeds("asm chain.sasm -D TURNS=1 -o chain.img")
    source, image = (
        cli.succeeds(f"profile {name} -i packed=bits").out for name in ("chain.sasm -DTURNS=1", "chain.img")
    )
    assert [row[:2] for row in losses(image)] == [row[:2] for row in losses(source)]
    assert losses(image)[0][2] == "operand instruction 3: pack"


@pytest.mark.parametrize("scheme", ["lightsaber", "dilithium2"])
def test_shipped_operations_take_the_benchmarks_inputs(cli, core, scheme):
    samples = run_case(core, Case(scheme, 1, frozenset({"verify"})))
    assert len(samples) == 3
    for operation, sample in samples.items():
        out = cli.succeeds(f"profile {scheme.upper()} {operation} --case 1").out
        assert out.startswith(f"{scheme} {operation}, case 1: {sample.cycles:,} cycles")
        assert "unknown" not in out


def test_the_largest_are_shown_and_the_rest_summed(cli):
    some, every = (cli.succeeds(f"profile lightsaber decaps --no-dual-issue {option}").out for option in ("", "--all"))
    shown, rest = losses(some), losses(every)[len(losses(some)) :]
    assert shown + rest == losses(every)
    assert re.search(rf" {sum(row[0] for row in rest):,} +[\d.]+%  in {len(rest)} more; --all", some)
    assert "dual issue off" in some.partition("\n")[0]


def test_the_trace_has_every_instruction_and_every_stall(cli):
    out = cli.succeeds("profile chain.sasm -i packed=bits --all --perfetto t.json").out
    events = json.loads((cli / "t.json").read_text())["traceEvents"]
    threads = {event["args"]["name"]: event["tid"] for event in events if event["name"] == "thread_name"}

    def slices(thread):
        return [event for event in events if event["ph"] == "X" and event["tid"] == threads[thread]]

    assert [event["name"] for event in slices("arithmetic engine")] == ["ntt", "intt"] * 3
    for engine in ("stream", "arithmetic"):
        stalled = sum(event["dur"] for event in slices(f"{engine} stalls"))
        assert stalled == sum(row[0] for row in losses(out) if row[1] == engine)
    assert max(event["ts"] + event["dur"] for event in events if event["ph"] == "X") == cycles_of(out)


def test_the_picture_has_a_colour_of_its_own_for_every_cause():
    track = Track("stream")
    for start, cause in enumerate(Cause):
        track.add_stall(start, start + 1, outside_image(0), cause)
    drawn = picture.svg_picture("all", Profile(track, Track("arithmetic"), len(Cause), 0, 0, cut_short=False))
    boxes = ElementTree.fromstring(drawn).findall(f"{SVG}rect[{SVG}title]")
    assert len({box.get("fill") for box in boxes}) == len(Cause)


def test_the_picture_is_to_scale_and_stays_so_when_coarse(cli, monkeypatch):
    def area(tooltip):
        boxes = ElementTree.parse(cli / "t.svg").iter(f"{SVG}rect")
        chosen = [box for box in boxes if re.match(tooltip, box.findtext(f"{SVG}title", ""))]
        return sum(float(box.get("width")) * float(box.get("height")) for box in chosen)

    out = cli.succeeds("profile chain.sasm -i packed=bits --all --svg t.svg").out
    per_cycle = area(r"256 from .*\n.*: i?ntt x") / (6 * 256)
    expected = per_cycle * sum(row[0] for row in losses(out) if row[2].startswith("operand"))
    assert expected > 0
    assert area(r"operand: \S+ from") == pytest.approx(expected, rel=0.001)
    monkeypatch.setattr(picture, "_MOST_BOXES", 1)
    cli.succeeds("profile chain.sasm -i packed=bits --svg t.svg --force")
    assert area(r"operand: \S+ of the") == pytest.approx(expected, rel=0.001)


def test_users_text_stays_text(cli):
    name, comment = "<b>&[red]\x1b\né\udcff.sasm", '; </title><script>"\\ [/x] \x1b[2J \u202e'
    (cli / name).write_text(f".poly p\nzero p\nntt\tp {comment}\nhalt\n")
    out = cli.succeeds(f"profile {shlex.quote(name)} --svg t.svg --perfetto t.json").out
    line = r'<b>&[red]\x1b\né\udcff.sasm:3: ntt p ; </title><script>"\ [/x] \x1b[2J \u202e'
    assert line in out
    assert all(each.isprintable() for each in out.split("\n"))
    root = ElementTree.parse(cli / "t.svg").getroot()
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {"svg", "rect", "text", "line", "title"}
    assert any(line in title.text for title in root.iter(f"{SVG}title"))
    assert any(event["args"].get("line") == line for event in json.loads((cli / "t.json").read_text())["traceEvents"])


def test_files_of_one_name_are_told_apart(cli):
    (cli / "lib").mkdir()
    (cli / "lib/main.sasm").write_text("ntt p\n")
    (cli / "main.sasm").write_text('.poly p\nzero p\n.include "lib/main.sasm"\nhalt\n')
    out = cli.succeeds("profile main.sasm").out
    assert " lib/main.sasm:1: ntt p" in out
    assert "behind main.sasm:2: zero p" in out


def test_a_message_on_standard_input_and_a_full_log(cli, monkeypatch):
    (cli / "hash.sasm").write_text("begin shake256\nabsorb.message\nhalt\n")
    out = cli.succeeds("profile hash.sasm -m -", stdin=bytes(4000)).out
    assert "more paused for the message" in out
    monkeypatch.setattr(probe, "LOG_LIMIT", 50)
    out = cli.succeeds("profile hash.sasm -m -", stdin=bytes(4000)).out
    assert "hash.sasm: the first " in out
    assert "log was full" in out


def test_a_refusal_has_a_profile_and_its_files(cli):
    (cli / "no.sasm").write_text('.input x: 32\n.flag f\ncompare x[0:8], x[8:16], f\nrefuse f, "they differ"\nhalt\n')
    outcome = cli("profile no.sasm -i x=bits --svg t.svg")
    assert outcome.status == 1
    assert losses(outcome.out)
    assert outcome.out.endswith("Refused: they differ\n")
    assert (cli / "t.svg").exists()


def test_an_endless_program_is_profiled_up_to_its_limit(cli):
    (cli / "spin.sasm").write_text(".poly p\nagain:\nzero p\njump again\n")
    outcome = cli("profile spin.sasm --cycle-limit 1000 --svg t.svg")
    assert outcome.status == 2
    assert losses(outcome.out)
    assert re.search(r"CYCLE_LIMIT .*\(spin.sasm:[34]: .*--cycle-limit allows more", outcome.err)
    assert not (cli / "t.svg").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("saber keygen --backend bluesim", "only the verilator back end"),
        ("saber", "name an operation of saber: keygen, encaps"),
        ("saber sign", "saber has no operation 'sign'"),
        ("sabre keygen", "no scheme named 'sabre'"),
        ("saber keygen -D LEVEL=1", "apply to a file"),
        ("chain.sasm -i packed=bits --case 1", "--case applies to a scheme"),
        ("chain.sasm", "needs --input packed=FILE"),
        ("chain.sasm -i packed=bits -m bits", "reads no message"),
        ("chain.sasm -i packed=bits --svg bits --force", "an input of this command"),
        ("saber keygen --svg bits", "already exists"),
        ("saber keygen --svg t --perfetto t", "the picture goes there"),
    ],
)
def test_mistakes_are_named(cli, line, cause):
    assert cause in cli.refuses(f"profile {line}")
