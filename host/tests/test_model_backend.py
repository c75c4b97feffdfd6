"""The model back end gives what the RTL gives, without a simulator and without cycles."""

import dataclasses
import io
import itertools

import pytest
from cli_support import Cli
from host_images import ENDLESS, HALT, HASH_MESSAGE, assert_usable, digest_of, echo, result, source

import sabrium
from sabrium_compiler import Image
from sabrium_compiler.isa import encode


@pytest.fixture(scope="module")
def model():
    with sabrium.open("model") as core:
        yield core


class Reader:
    def __init__(self, read):
        self.read = read


def every_operation(core, name):
    """The results, and the signature's attempts."""
    sizes = sabrium.SCHEMES[name]
    scheme = core.kem(name) if sizes.kind == "kem" else core.signer(name)
    pk, sk = scheme.keygen(bytes(range(sizes.keygen_seed_size)))
    with scheme.load_secret_key(sk) as key:
        if sizes.kind == "kem":
            ct, ss = scheme.encaps(pk, bytes(sizes.encaps_seed_size))
            return pk, sk, ct, ss, scheme.decaps(key, ct), scheme.decaps(key, bytes(len(ct)))
        context = b"context" if sizes.family == "ml-dsa" else b""
        signature = scheme.sign(key, io.BytesIO(bytes(3000)), context, bytes(sizes.sign_seed_size))
    attempts = core.last_run.attempts
    return pk, sk, signature, attempts, [scheme.verify(pk, bytes(size), signature, context) for size in (3000, 2)]


@pytest.mark.parametrize("name", ["lightsaber", "ml-kem-512", "dilithium2", "ml-dsa-44"])
def test_each_family_gives_the_results_of_the_rtl(core, model, name):
    assert every_operation(model, name) == every_operation(core, name)


def ending(core, image, inputs, message):
    try:
        outcome = core.run(image, inputs, message)
    except sabrium.Error as error:
        outcome = type(error), error.args
    return outcome, core.last_run.attempts


ATTEMPT, BEGIN, ABSORB = encode("attempt"), encode("begin"), encode("absorb.message")
DIFFER = (ATTEMPT, encode("compare", source=0, target=8, length=8, flag=1))
ONES = (source("a", 0, 8),), {"a": b"11111111"}


@pytest.mark.parametrize(
    ("image", "inputs", "message"),
    [
        (echo(5), {"x": memoryview(b"a.b.c.d.e.")[::2]}, None),
        (echo(5), {"x": b"abc"}, None),
        (echo(5).to_bytes()[:-1], {}, None),
        (Image((*DIFFER, encode("refuse", flag=1, value=1), HALT), ONES[0], ("they differ",)), ONES[1], None),
        (Image((*DIFFER, encode("refuse", flag=1, value=9), HALT), ONES[0]), ONES[1], None),
        (Image((ATTEMPT, 0)), {}, None),
        (Image((ATTEMPT, encode("return"))), {}, None),
        (Image((encode("call", value=0),)), {}, None),
        (Image((encode("finish"), HALT)), {}, None),
        (Image((encode("copy", target=16380, length=8), HALT)), {}, None),
        (Image((ATTEMPT, BEGIN, ABSORB, ABSORB, HALT), reads_message=True), {}, b"only one"),
        (Image((BEGIN, ABSORB, HALT)), {}, None),
        (Image((HALT,), reads_message=True), {}, Reader(bytes)),
        (Image((HALT,), reads_message=True), {}, Reader(lambda size: None)),
        (HASH_MESSAGE, {}, Reader(lambda size: bytes(size + 1))),
        (HASH_MESSAGE, {}, None),
    ],
)
def test_a_run_ends_as_on_the_rtl(core, model, image, inputs, message):
    for each in (core, model):
        assert_usable(each)
    assert ending(model, image, inputs, message) == ending(core, image, inputs, message)


def test_it_needs_no_tools(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with sabrium.open("model") as core:
        assert_usable(core)


def test_only_attempts_are_counted():
    def known():
        return {name: count for name, count in dataclasses.asdict(core.last_run).items() if count is not None}

    with sabrium.open("model") as core:
        assert known() == {"attempts": 0}
        core.run(Image((ATTEMPT, ATTEMPT, HALT)), {})
        assert known() == {"attempts": 2}
        assert not core.signer("dilithium2").verify(bytes(1312), b"", b"too short")
        assert known() == {"attempts": 0}


def test_a_message_is_streamed_and_its_errors_reach_the_caller(model):
    sizes, file = [], io.BytesIO(bytes(range(250)) * 20)
    trickle = Reader(lambda size: sizes.append(size) or file.read(700))
    assert model.run(HASH_MESSAGE, {}, trickle) == digest_of(file.getvalue())
    assert set(sizes) == {1024}
    reads = itertools.count(-3)
    with pytest.raises(ZeroDivisionError):
        model.run(HASH_MESSAGE, {}, Reader(lambda size: bytes(abs(9 // next(reads)))))
    with pytest.raises(sabrium.Error, match="within one of its own runs"):
        model.run(HASH_MESSAGE, {}, Reader(lambda size: assert_usable(model)))
    assert_usable(model)


def test_an_endless_program_is_stopped(model, monkeypatch):
    monkeypatch.setattr("sabrium._backends.model.TIMEOUT_INSTRUCTIONS", 1000)
    with pytest.raises(sabrium.Timeout, match="did not end in time"):
        model.run(ENDLESS, {})
    with pytest.raises(sabrium.Fault, match="CYCLE_LIMIT at instruction 0"):
        model.run(ENDLESS, {}, cycle_limit=2000)
    squeezing = (encode("hash", hash=2), encode("squeeze", length=16384), encode("jump", value=0xFFFF))
    with pytest.raises(sabrium.Error, match="at most 16 MiB"):
        model.run(Image(squeezing), {}, cycle_limit=10**9)
    assert_usable(model)


def test_nothing_of_one_run_is_left_for_the_next(model):
    model.run(echo(8192), {"x": b"\xff" * 8192})
    assert model.run(Image((HALT,), (result("all", 0, 16384),)), {}) == {"all": bytes(16384)}


def test_commands_show_no_cycles(tmp_path):
    cli = Cli(tmp_path)
    said = cli.succeeds("keygen --scheme lightsaber -p pk -k sk --backend model").out
    assert "lightsaber keygen: done on the model, which counts no cycles" in said
    demo = cli.succeeds("demo --kem lightsaber --signer dilithium2 --backend model").out
    steps = [line.split() for line in demo.splitlines() if line.startswith(("Client", "Server"))]
    assert [step[3] for step in steps] == ["-"] * 7
    assert "of paper" not in demo
    (cli / "spin.sasm").write_text("again: jump again\n")
    stopped = cli.refuses("run spin.sasm --backend model")
    assert "still running at instruction 0 (spin.sasm:1:8) after 200,000 instructions" in stopped
    for command in ("bench", "profile saber keygen"):
        assert "the model back end counts no cycles" in cli.refuses(f"{command} --backend model")


def test_a_target_stands_for_its_builds_name():
    with sabrium.open("model", "fast") as core, sabrium.open("model", core.target) as other:
        assert other.build == "fast"
