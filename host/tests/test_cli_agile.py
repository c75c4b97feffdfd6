"""The commands and key files of the agile build's schemes, on the model."""

import hashlib
import io
import json
import os
from pathlib import Path

import pytest
from acvp_support import Vectors, save
from cli_support import Cli
from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa

from sabrium import InvalidInput, keyfiles
from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium_compiler import Image
from verif.fips205 import parameter_set
from verif.random_cases import random_case

AGILE = "--backend model --build agile"
SLH_DSA = ALL_SCHEMES["slh-dsa-shake-128f"]
NIST = Path(os.environ.get("SABRIUM_VECTORS", ""), "slh-dsa").absolute()


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "message").write_bytes(b"a message")
    return Cli(tmp_path)


@pytest.fixture(scope="module")
def peer():
    return SLHDSA.generate(param_set=parameter_set(SLH_DSA), randfunc=io.BytesIO(bytes(range(48))).read)


@pytest.mark.parametrize(
    "scheme", [each for each in ALL_SCHEMES.values() if each.family == "slh-dsa"], ids=lambda each: each.name
)
def test_slh_dsa_public_key_files_are_pycryptodomes(scheme):
    key = keyfiles.PublicKey(scheme, bytes(range(scheme.public_key_size)))
    assert key.encode("der") == SLHDSA.construct(param_set=parameter_set(scheme), pk=key.public_key).export_key()
    assert keyfiles.parse_public_key(key.encode()) == key


def test_slh_dsa_secret_key_files_are_pycryptodomes_and_hold_no_seed(peer):
    pair = keyfiles.KeyPair(SLH_DSA, peer.pk, peer.sk, seed=peer.sk[:48])
    assert pair.encode_secret_key("der") == peer.export_key()
    assert keyfiles.parse_secret_key(peer.export_key(format="PEM")) == keyfiles.SecretKey(SLH_DSA, expanded=peer.sk)
    with pytest.raises(InvalidInput, match="only the expanded form"):
        pair.encode_secret_key(form="seed")


def test_raw_keys_are_told_by_their_length_and_the_twelve_come_first():
    assert keyfiles.parse_secret_key(bytes(43_088)).scheme.name == "frodokem-1344-shake"
    for kind, names in (None, "seed of ml-kem-512 or"), ("signature", "slh-dsa-shake-128s or slh-dsa-shake-128f;"):
        with pytest.raises(keyfiles.AmbiguousScheme, match=names):
            keyfiles.parse_secret_key(bytes(64), kind=kind)


def test_newhope_exchanges_a_key(cli):
    assert "use the agile build" in cli.refuses("keygen --scheme newhope-512 -p pk -k sk --backend model")
    cli.succeeds(f"keygen --scheme newhope-512 -p pk -k sk {AGILE}")
    cli.succeeds(f"encaps -p pk -c ct -s sent {AGILE}")
    cli.succeeds(f"decaps -k sk -c ct -s received {AGILE}")
    assert (cli / "sent").read_bytes() == (cli / "received").read_bytes()


def test_falcon_verifies_and_does_nothing_else(cli):
    for name, data in random_case("falcon-512", "verify", 0, 0).inputs.items():
        (cli / name).write_bytes(data)
    cli.succeeds(f"verify message -p pk -s signature {AGILE}")
    assert cli(f"verify pk -p pk -s signature {AGILE}").status == 1
    assert "have at most 752" in cli(f"verify message -p pk -s pk {AGILE}").out
    assert "no keygen for falcon-512" in cli.refuses(f"keygen --scheme falcon-512 -p p -k k {AGILE}")


def test_slh_dsa_verifies_under_a_raw_key_whose_set_the_signature_tells(cli, peer):
    (cli / "pk").write_bytes(peer.pk)
    (cli / "signature").write_bytes(slhdsa.new(peer, context=b"c").sign(b"a message"))
    cli.succeeds(f"verify message -p pk -s signature --context c {AGILE}")


@pytest.mark.parametrize("command", ["bench --scheme falcon-512", "profile falcon-512 verify"])
def test_a_measurement_on_another_build_names_agile(cli, command):
    assert "use the agile build" in cli.refuses(command)


def test_tls_keeps_to_the_twelve(cli):
    assert "slh-dsa-shake-128f cannot be used here" in cli.refuses(f"tls serve -p pk --scheme {SLH_DSA.name} {AGILE}")


def slh_dsa_vectors(mode):
    vectors = Vectors("SLH-DSA", mode)
    for document in vectors.prompt, vectors.expected:
        document["revision"] = "FIPS205"
    return vectors


def test_acvp_generates_slh_dsa_keys_where_the_build_can(cli, peer):
    seeds = {"skSeed": peer.sk[:16], "skPrf": peer.sk[16:32], "pkSeed": peer.sk[32:48]}
    case = seeds, {"pk": peer.pk, "sk": peer.sk}
    slh_dsa_vectors("keyGen").add(SLH_DSA.name, case).add("slh-dsa-sha2-128f", case).save(cli.folder)
    report = cli.succeeds(f"acvp . --jobs 1 --allow-unsupported {AGILE}").out
    assert "'SLH-DSA-SHA2-128F' is not supported" in report
    assert "2 cases: 1 passed, 1 NOT SUPPORTED" in report
    assert "use the agile build" in cli("acvp . --jobs 1 --backend model").out


def test_an_internal_projection_holds_its_own_results(cli, peer):
    case = {"pk": peer.pk, "message": b"m", "signature": b"too short", "testPassed": True}
    save(cli / "set/internalProjection.json", slh_dsa_vectors("sigVer").add(SLH_DSA.name, (case, {})).prompt)
    assert "testPassed is false, expected true" in cli(f"acvp set --jobs 1 -o . {AGILE}").out
    assert json.loads((cli / "response.json").read_text())["mode"] == "sigVer"


@pytest.mark.skipif(not NIST.is_dir(), reason="SABRIUM_VECTORS names no folder with NIST's vectors for SLH-DSA")
def test_nists_verdicts_on_slh_dsa_signatures(cli):
    report = cli.succeeds(
        f"acvp {NIST}/sigVer-internalProjection.json.gz --cases 1 --jobs 1 --allow-unsupported {AGILE}"
    ).out
    assert "45 cases: 3 passed, 18 NOT SUPPORTED" in report


def test_an_image_with_constants_and_a_large_input_runs_and_disassembles(cli):
    source = """
        .input large: 70000
        .output digest: 32
            begin shake256
            absorb "a constant prefix"
            absorb large[69000:]
            finish
            squeeze digest
            halt
    """
    (cli / "large.sasm").write_text(source)
    (cli / "large").write_bytes(large := hashlib.shake_128().digest(70_000))
    cli.succeeds("asm large.sasm -o first.img --build agile")
    (cli / "again.sasm").write_text(cli.succeeds("disasm first.img").out)
    cli.succeeds("asm again.sasm -o again.img --build agile")
    image = Image.from_bytes((cli / "first.img").read_bytes())
    assert image.constants
    assert image == Image.from_bytes((cli / "again.img").read_bytes())
    digest = hashlib.shake_256(b"a constant prefix" + large[69_000:]).hexdigest(32)
    assert digest in cli.succeeds(f"run first.img --input large=large {AGILE}").out
    assert "use the agile build" in cli.refuses("run first.img --input large=large --backend model")
