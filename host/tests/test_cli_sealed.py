"""The commands, with sealed keys and approved programs."""

import json

import pytest
from cli_support import Cli
from sealed_support import DEVICE_SECRET, sealed_by_the_manual, seed_of

import sabrium
from sabrium_compiler import PROGRAMS_FOLDER, assemble

SECURE = "--build secure --backend model"
DECAPS = PROGRAMS_FOLDER / "sealed/decaps.sasm"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.setenv("SABRIUM_DEVICE_SECRET", DEVICE_SECRET.hex())
    (tmp_path / "message").write_text("a message")
    return Cli(tmp_path)


@pytest.mark.parametrize("name", ["key", "key.hex", "key.bin"])
def test_a_sealed_key_signs_and_gives_its_public_key(cli, name):
    said = cli.succeeds(f"keygen {SECURE} --sealed --scheme ml-dsa-44 -k {name} -p public").out
    assert f"Wrote the sealed key to {name}" in said and "this seal protects nothing" in said
    assert (cli / name).stat().st_mode & 0o077 == 0
    cli.succeeds(f"sign {SECURE} -k {name} -s signature --context c message")
    cli.succeeds("verify --backend model -p public -s signature --context c message")
    cli.succeeds(f"pubkey {SECURE} -k {name} -p again")
    assert (cli / "again").read_bytes() == (cli / "public").read_bytes()


def test_a_key_is_sealed_and_decapsulates_by_command_and_by_run(cli):
    (cli / "plain.hex").write_text(seed_of("ml-kem-768").hex())
    assert "protects nothing" in cli.succeeds("seal --backend model --scheme ml-kem-768 -k plain.hex -o key.bin").out
    assert (cli / "key.bin").read_bytes() == sealed_by_the_manual("ml-kem-768", seed_of("ml-kem-768"))
    cli.succeeds(f"pubkey {SECURE} -k key.bin -p public")
    cli.succeeds("encaps --backend model -p public -c ct -s sent")
    cli.succeeds("decaps --build secure -k key.bin -c ct -s got")
    cli.succeeds(f"run {SECURE} {DECAPS} -k key.bin -i ct=ct -o ss=run --trace")
    assert (cli / "sent").read_bytes() == (cli / "got").read_bytes() == (cli / "run").read_bytes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("keygen --backend model --sealed --scheme ml-dsa-44 -k new -p public", "use the secure build"),
        (f"keygen {SECURE} --sealed --scheme saber -k new -p public", "a saber key cannot be sealed"),
        (f"keygen {SECURE} --sealed --scheme saber -k new.pem -p public.pem", "a saber key cannot be sealed"),
        (f"keygen {SECURE} --sealed --scheme ml-dsa-44 -k new.der -p public", "a sealed key has no DER"),
        (f"keygen {SECURE} --sealed --scheme ml-dsa-44 -k new -p public --secret-form seed", "has one form"),
        ("sign --backend model -k signer -s new message", "use the secure build"),
        (f"sign {SECURE} -k signer -s new --deterministic message", "does not sign deterministically"),
        (f"sign {SECURE} -k foreign -s new message", "foreign: this sealed ml-dsa-44 key does not open"),
        (f"decaps {SECURE} -k signer -c ct -s new", "a sealed key for ml-dsa-44, not for key exchange"),
        (f"seal {SECURE} -k signer -o new", "it is a sealed key"),
        (f"verify {SECURE} -p signer -s ct message", "sealed key, whose secret cannot be read; `sabrium pubkey`"),
        (f"run {SECURE} {DECAPS} -i ct=ct", "needs --secret-key FILE"),
        (f"run {SECURE} {DECAPS} -i ct=ct -k signer", "fault NO_KEY"),
        (f"run {DECAPS} -i ct=ct", "use the secure build"),
        (f"profile --build secure {DECAPS} -i ct=ct", "a profile cannot follow"),
        (f"digest {PROGRAMS_FOLDER / 'saber/keygen.sasm'}", "needs no approval"),
        ("digest -D LEVEL=1", "none is given"),
    ],
    ids=range(17),
)
def test_a_mistake_is_named_and_writes_nothing(cli, line, cause):
    (cli / "signer").write_bytes(sealed_by_the_manual("ml-dsa-44", seed_of("ml-dsa-44")))
    (cli / "foreign").write_bytes(sealed_by_the_manual("ml-dsa-44", seed_of("ml-dsa-44"), bytes(32)))
    (cli / "ct").write_bytes(b"\xff" * 1088)
    outcome, before = cli(line), {"message", "signer", "foreign", "ct"}
    assert (outcome.status, set(cli.files())) == (2, before)
    assert cause in outcome.err


def test_run_refuses_a_program_that_replaces_its_key(cli):
    (cli / "ratchet.sasm").write_text(".input.key old: 32\n.output.key new: 32\nhash shake256, old\nsqueeze new\nhalt")
    assert "run it from Python, on a named key" in cli.refuses(f"run {SECURE} ratchet.sasm")


def test_digest_prints_what_firmware_approves(cli):
    shipped = dict(line.split("  ")[::-1] for line in cli.succeeds("digest").out.splitlines())
    assert len(set(shipped.values())) == 27
    own = sabrium.program_digest(assemble(DECAPS, {"LEVEL": 1}, target="secure")).hex()
    assert cli.succeeds(f"digest {DECAPS} -D LEVEL=1").out == f"{own}  {DECAPS}\n"
    assert shipped["ml-kem-512 sealed-decaps"] == own


def test_the_bench_judges_sealed_keys(cli):
    report = json.loads(cli.succeeds("bench --build secure --scheme ml-kem-512 --cases 1 --jobs 1 --json").out)
    (row,) = report["sealed_keys"]
    assert row["plain"]["cycles"] == report["operations"][2]["cycles"] < row["sealed"]["cycles"]
    assert report["verdicts"]["sealed_goal_met"] is True
