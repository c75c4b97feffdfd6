"""Lockstep finds nothing in a sound core, and names the very instruction at which a difference is planted."""

import io
import itertools
import pickle

import pytest
from cli_support import Cli

import sabrium
from sabrium._schemes.programs import shipped_source
from sabrium._sources import ROOT
from sabrium._tools.lockstep import state
from sabrium_compiler import Image, assemble, isa
from sabrium_compiler.model import _run

SOURCE = """\
.input seed: 32
.output digest: 32
.output out: 320
.buffer scratch: 32
.poly p, dead
.flag differ
.scalar n
    unpack p, seed, 1
    set n, 3
again:
    attempt
    scale dead, p, 5
    zero dead
    copy scratch, seed
    write scratch, n
    compare scratch, seed, differ
    clear differ
    call double
    loop n, again
    begin shake256
    absorb.message
    finish
    squeeze digest
    branch.clear differ, done
    zero p
done:
    pack out, p, 10
    halt
double:
    add p, p, p
    return
"""
INPUTS = {"seed": bytes(range(32))}
MESSAGE = bytes(range(251)) * 12  # longer than the core's queue, and than the driver's chunk
RUN = "run p.sasm -i seed=seed -m message --lockstep"


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "p.sasm").write_text(SOURCE)
    (tmp_path / "seed").write_bytes(INPUTS["seed"])
    (tmp_path / "message").write_bytes(MESSAGE)
    return Cli(tmp_path)


@pytest.fixture
def plant(monkeypatch):
    """Makes the model spoil its state after one turn of one kind of instruction."""

    def planted(mnemonic, turn, spoil):
        execute, turns = _run.Machine._execute, itertools.count(1)

        def spoiling(machine, machine_state, address):
            outcome = execute(machine, machine_state, address)
            name, fields = machine._decoded[address]
            if name == mnemonic and next(turns) == turn:
                spoil(machine, fields)
            return outcome

        monkeypatch.setattr(_run.Machine, "_execute", spoiling)

    return planted


def wrong_coefficient(machine, fields):
    machine.state.slots[fields["d"]][77] ^= 1


def wrong_byte(machine, fields):
    machine.state.memory[fields["target"] + 3] ^= 0x80


def wrong_flag(machine, fields):
    machine.state.flags[fields["flag"]] ^= True


def wrong_scalar(machine, fields):
    machine.state.scalars[fields["scalar"]] += 1


def wrong_address(machine, fields):
    machine.address -= 1


def wrong_count(machine, fields):
    machine.state.attempts += 1


@pytest.mark.parametrize("dual_issue", [True, False])
def test_a_run_in_lockstep_is_the_ordinary_run(core, cli, monkeypatch, dual_issue):
    monkeypatch.setattr(core, "dual_issue", dual_issue)
    image = assemble(cli / "p.sasm")
    expected, cycles = core.run(image, INPUTS, MESSAGE), core.last_run.cycles
    assert core.lockstep(image.to_bytes(), INPUTS, io.BytesIO(MESSAGE)) == expected
    assert core.last_run.cycles == cycles


@pytest.mark.parametrize("schedule", [True, False])
def test_instruction_set_2_agrees_and_a_wrong_load_is_named(plant, schedule):
    image = assemble(ROOT / "verif/tests/every_agile_unit.sasm", target="agile", schedule=schedule)
    inputs = {"key": INPUTS["seed"]}

    def wrong_top_bit(machine, fields):
        machine.state.scalars[fields["scalar"]] ^= 1 << 31

    with sabrium.open(build="agile") as agile:
        assert agile.lockstep(image, inputs) == agile.run(image, inputs)
        plant("load", 1, wrong_top_bit)
        with pytest.raises(sabrium.Divergence, match=r"(?s)load x.*scalar \d is 151521030 on the RTL"):
            agile.lockstep(image, inputs)


# Later instructions overwrite what the first four spoil, so no output shows it.
@pytest.mark.parametrize("schedule", [True, False])
@pytest.mark.parametrize(
    ("text", "turn", "spoil", "difference"),
    [
        ("scale dead, p, 5", 2, wrong_coefficient, "in 1 of 256 coefficients: the first, [77], is 0 on the RTL and 1"),
        ("zero dead", 1, wrong_coefficient, "[77], is 0 on the RTL and 1 on the model"),
        ("copy scratch, seed", 3, wrong_byte, "byte memory differs in 1 of 16,384 bytes: [387:388] is 03 on the RTL"),
        ("compare scratch, seed, differ", 2, wrong_flag, "flag 0 is 1 on the RTL and 0 on the model"),
        ("clear differ", 3, wrong_flag, "flag 0 is 0 on the RTL and 1 on the model"),
        ("add p, p, p", 3, wrong_coefficient, "[77]"),
        ("loop n, again", 2, wrong_scalar, "scalar 1 is 1 on the RTL and 2 on the model"),
        ("attempt", 2, wrong_count, "the number of attempts is 2 on the RTL and 3"),
        ("return", 2, wrong_address, "the next address is"),
        ("branch.clear differ, done", 1, wrong_address, "the next address is"),
        ("squeeze digest", 1, wrong_byte, "'digest' differs in 1 of 32 bytes: [3:4]"),
    ],
)
def test_a_planted_difference_is_named(core, cli, plant, schedule, text, turn, spoil, difference):
    image = assemble(cli / "p.sasm", schedule=schedule)
    plant(text.split()[0], turn, spoil)
    with pytest.raises(sabrium.Divergence) as caught:
        core.lockstep(image, INPUTS, MESSAGE)
    found = caught.value
    assert (found.instruction.text, found.turn) == (text, turn)
    assert SOURCE.splitlines()[found.instruction.source.location.line - 1].strip() == text
    assert len(found.differences) == 1
    assert difference in found.differences[0]


def test_the_earlier_instruction_is_named_though_a_later_one_finishes_first(core, tmp_path, plant):
    (tmp_path / "p.sasm").write_text(".literal\n.buffer b: 8\n.poly p\nntt p\nwrite b, 1\nhalt")
    plant("ntt", 1, wrong_coefficient)
    plant("write", 1, wrong_byte)
    with pytest.raises(sabrium.Divergence) as caught:
        core.lockstep(assemble(tmp_path / "p.sasm"), {})
    assert (caught.value.instruction.text, caught.value.step) == ("ntt p", 1)
    assert caught.value.cycle > 256
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_difference_stops_a_program_that_would_never_end(core, plant):
    plant("attempt", 5, wrong_count)
    with pytest.raises(sabrium.Divergence, match=r"at step 9 \(turn 5 of"):
        core.lockstep(Image((isa.encode("attempt"), isa.encode("jump", value=0xFFFF))), {})
    assert core.run(Image((isa.encode("halt"),)), {}) == {}


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        ('unpack p, b, 1\nwrite b, 1\ncompare b[:2], b[3:5], f\nrefuse f, "no"', sabrium.Refused, "no"),
        ("ntt p\nzero r\nreturn", sabrium.Fault, "CALL_UNDERFLOW at instruction 2"),
        ("ntt p\n.word 0", sabrium.Fault, "ILLEGAL_INSTRUCTION"),
        ("ntt p", sabrium.Fault, "ILLEGAL_INSTRUCTION at instruction 1"),
        ("again: ntt p\njump again", sabrium.Fault, "CYCLE_LIMIT"),
    ],
)
def test_a_run_that_ends_early_in_both_raises_as_usual(core, tmp_path, source, error, cause):
    (tmp_path / "p.sasm").write_text(f".literal\n.buffer b: 32\n.poly p, r\n.flag f\n{source}")
    with pytest.raises(error, match=cause):
        core.lockstep(assemble(tmp_path / "p.sasm"), {}, cycle_limit=1000)


def test_a_different_ending_is_a_difference(core, plant):
    plant("attempt", 1, lambda machine, fields: machine.state.calls.append(0))
    with pytest.raises(sabrium.Divergence, match="the RTL faults with CALL_UNDERFLOW, and the model goes on"):
        core.lockstep(Image((isa.encode("attempt"), isa.encode("return"))), {})


def test_a_signature_of_several_attempts_agrees_and_so_does_a_malformed_one(core):
    scheme = sabrium.SCHEMES["dilithium2"]
    signer = core.signer(scheme.name)
    pk, sk = signer.keygen(bytes(32))
    signature = core.lockstep(assemble(*shipped_source(scheme, "sign")), {"sk": sk}, MESSAGE)["signature"]
    assert core.last_run.attempts > 1
    assert signer.verify(pk, MESSAGE, signature)
    # The hint decoder leaves an unspecified bitmap, which must not count as a difference.
    malformed = signature[:-4] + b"\x50\x02\x50\x50"
    with pytest.raises(sabrium.Refused):
        core.lockstep(assemble(*shipped_source(scheme, "verify")), {"pk": pk, "signature": malformed}, MESSAGE)


@pytest.mark.parametrize("name", ["lightsaber", "ml-kem-512"])
def test_decapsulation_agrees(core, name):
    kem = core.kem(name)
    pk, sk = kem.keygen()
    ct, ss = kem.encaps(pk)
    assert core.lockstep(assemble(*shipped_source(kem.scheme, "decaps")), {"sk": sk, "ct": ct}) == {"ss": ss}


def test_the_command_reports_agreement_and_difference(cli, plant):
    assert "The RTL and the model agree after every instruction" in cli.succeeds(RUN).out
    plant("add", 2, wrong_coefficient)
    outcome = cli(f"{RUN} -o out=out")
    heading, instruction, difference = outcome.out.splitlines()
    assert outcome.status == 1
    assert heading.startswith("The RTL and the model first differ at step 22 (turn 2 of this instruction, cycle ")
    assert instruction.split(maxsplit=2)[1:] == ["p.sasm:30", "add p, p, p"]
    assert "[77], is 0 on the RTL and 1 on the model" in difference
    assert not (cli / "out").exists()


def test_it_needs_verilator_and_its_signals(core, cli, monkeypatch):
    assert "only the verilator back end" in cli.refuses(f"{RUN} --backend model")
    assert "--trace and --dump run on the model" in cli.refuses(f"{RUN} --trace")
    halt = Image((isa.encode("halt"),))
    with sabrium.open("model") as model, pytest.raises(sabrium.BackendError, match="only the verilator"):
        model.lockstep(halt, {})
    monkeypatch.setattr(state, "BANK_LANE", state.BANK_LANE._replace(name="renamed"))
    with pytest.raises(sabrium.BackendError, match=r"no signal .*banks_0_0.renamed"):
        core.lockstep(halt, {})
