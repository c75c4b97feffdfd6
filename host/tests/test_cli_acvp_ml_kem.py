"""Each of ACVP's ML-KEM functions reaches the core with the right inputs."""

import pytest
from acvp_support import Vectors, keys, made_up, save, with_bit_flipped
from cli_support import Cli

from verif import pqclean

SCHEMES = ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


def test_key_generation(cli):
    vectors, d, z = Vectors("ML-KEM", "keyGen"), made_up("d"), made_up("z")
    for scheme in SCHEMES:
        pair = pqclean.perform(scheme, "keygen", {"seed": d + z})
        vectors.add(scheme, ({"z": z, "d": d}, {"ek": pair["pk"], "dk": pair["sk"]}))
    vectors.check(cli)


def test_encapsulation_and_decapsulation(cli):
    vectors, m = Vectors("ML-KEM", "encapDecap"), made_up("m")
    for scheme in SCHEMES:
        ek, dk = keys(scheme)
        sent = pqclean.perform(scheme, "encaps", {"pk": ek, "seed": m})
        vectors.add(scheme, ({"ek": ek, "m": m}, {"c": sent["ct"], "k": sent["ss"]}), function="encapsulation")
        forged = with_bit_flipped(sent["ct"], 0)
        rejection = pqclean.perform(scheme, "decaps", {"sk": dk, "ct": forged})["ss"]
        cases = ({"c": sent["ct"]}, {"k": sent["ss"]}), ({"c": forged}, {"k": rejection})
        vectors.add(scheme, *cases, testType="VAL", function="decapsulation", dk=dk)
    vectors.check(cli)


def test_revision_tr1_gives_keys_expanded_or_as_seeds(cli):
    vectors, m = Vectors("ML-KEM", "encapDecap", "-tr1"), made_up("m")
    for scheme in SCHEMES:
        (ek, dk), seed = keys(scheme), made_up(scheme, 64)
        sent = pqclean.perform(scheme, "encaps", {"pk": ek, "seed": m})
        forged = with_bit_flipped(sent["ct"], 0)
        secrets = {sent["ct"]: sent["ss"], forged: pqclean.perform(scheme, "decaps", {"sk": dk, "ct": forged})["ss"]}
        halves, passed = {"d": seed[:32], "z": seed[32:]}, {"testPassed": True}
        vectors.add(scheme, ({"ek": ek, "m": m}, {"c": sent["ct"], "k": sent["ss"]}), function="encapsulation")
        vectors.add(scheme, ({"ek": ek}, passed), function="encapsulationKeyCheck", keyFormat="none")
        for form, key in [("expanded", {"dk": dk}), ("seed", halves), ("seed", {"seed": seed}), (None, halves)]:
            cases = ((key | {"c": c}, {"k": k}) for c, k in secrets.items())
            vectors.add(scheme, *cases, function="decapsulation", keyFormat=form)
            vectors.add(scheme, (key, passed), function="decapsulationKeyCheck", keyFormat=form)
    assert "tgId 5 (ML-KEM-512 decapsulation, from a seed): 2 passed" in vectors.check(cli)


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ({"seed": bytes(32)}, "seed must have 64 bytes, not 32"),
        ({"d": bytes(32)}, "z is missing"),
        ({"dk": bytes(1632)}, "d is missing"),
        ({"seed": bytes(64), "d": bytes(32), "z": made_up("z")}, "z disagrees with seed"),
    ],
)
def test_a_seed_is_never_guessed_at(cli, key, cause):
    vectors = Vectors("ML-KEM", "encapDecap", "-tr1")
    vectors.add("ml-kem-512", (key | {"c": bytes(768)}, {}), function="decapsulation", keyFormat="seed")
    save(cli / "prompt.json", vectors.prompt)
    assert cause in cli.refuses("acvp .")


def test_the_key_checks_are_just_those_of_fips_203(cli):
    vectors, (ek, dk) = Vectors("ML-KEM", "encapDecap"), keys("ml-kem-512")
    largest, too_large = (value.to_bytes(3, "little") + ek[3:] for value in (3328, 3329))
    wrong_hash, wrong_secret = with_bit_flipped(dk, -33), with_bit_flipped(dk, 1)
    for function, name, verdicts in [
        ("encapsulationKeyCheck", "ek", {ek: True, largest: True, too_large: False, ek + b"\0": False}),
        ("decapsulationKeyCheck", "dk", {dk: True, wrong_secret: True, wrong_hash: False, dk[:-1]: False}),
    ]:
        cases = (({name: key}, {"testPassed": verdict}) for key, verdict in verdicts.items())
        vectors.add("ml-kem-512", *cases, testType="VAL", function=function)
    vectors.check(cli)


@pytest.mark.parametrize("change", [{"function": "rewrapping"}, {"keyFormat": "wrapped"}])
def test_other_functions_and_key_formats_are_not_supported(cli, change):
    group = {"function": "decapsulation"} | change
    Vectors("ML-KEM", "encapDecap").add("ml-kem-512", ({"c": b""}, {"k": b""}), **group).save(cli.folder)
    [(name, value)] = change.items()
    outcome = cli("acvp .")
    assert outcome.status == 1
    assert f"1 case not run: {name} '{value}' is not supported" in outcome.out


def test_the_seeds_halves_are_measured_apart(cli):
    vectors = Vectors("ML-KEM", "keyGen").add("ml-kem-512", ({"d": bytes(31), "z": bytes(33)}, {}))
    save(cli / "prompt.json", vectors.prompt)
    assert "d must have 32 bytes, not 31" in cli.refuses("acvp .")
