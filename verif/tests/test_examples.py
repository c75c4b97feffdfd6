"""The programs in programs/examples, on the RTL and on the model, against PQClean and plain integer arithmetic."""

import functools
import hashlib
import re
from collections import Counter
from pathlib import Path

import pytest

import sabrium
from sabrium_compiler import assemble
from verif import pqclean
from verif.kat import CtrDrbg

ROOT = Path(__file__).parents[2]
PRIME = 8380417
SABER_P = 2**10
SABERS = {1: "lightsaber", 3: "saber", 5: "firesaber"}
RANKS = {1: 2, 3: 3, 5: 4}

# nistkat-sha256 in the META.yml of PQClean's kyber512, kyber768 and kyber1024, by level.
KYBER_DIGESTS = {
    1: "bb0481d3325d828817900b709d23917cefbc10026fc857f098979451f67bb0ca",
    3: "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172",
    5: "5afcf2a568ad32d49b55105b032af1850f03f3888ff9e2a72f4059c58e968f60",
}


@pytest.fixture(scope="module", params=["verilator", "model"])
def core(request):
    with sabrium.open(request.param) as core:
        yield core


@functools.cache
def image(program, level):
    return assemble(ROOT / "programs/examples" / f"{program}.sasm", {"LEVEL": level})


def run(core, program, level=3, **inputs):
    return core.run(image(program, level), inputs)


def seed(name, length=32):
    return hashlib.shake_256(name.encode()).digest(length)


def exchange(scheme):
    """PQClean's keys, ciphertext and shared secret, and the seed of the encapsulation."""
    keys = pqclean.outputs(scheme, "keygen", seed=seed("keygen 0", 96 if scheme in SABERS.values() else 64))
    coins = seed("encaps 0")
    return keys | pqclean.outputs(scheme, "encaps", pk=keys["pk"], seed=coins) | {"seed": coins}


def flipped(data, position):
    changed = bytearray(data)
    changed[position] ^= 1
    return bytes(changed)


def kyber_like_pqclean(core, operation, **inputs):
    outputs = run(core, f"kyber/{operation}", **inputs)
    assert outputs == pqclean.outputs("kyber768", operation, **inputs)
    return outputs


@pytest.mark.parametrize("level", KYBER_DIGESTS)
def test_kyber_gives_the_published_digest(core, level):
    record_seed = CtrDrbg(bytes(range(48))).draw(48)
    random = CtrDrbg(record_seed)
    record = {"seed": record_seed} | run(core, "kyber/keygen", level, seed=random.draw(32, 32))
    record |= run(core, "kyber/encaps", level, pk=record["pk"], seed=random.draw(32))
    lines = [f"{name} = {record[name].hex().upper()}\n" for name in ("seed", "pk", "sk", "ct", "ss")]
    assert hashlib.sha256("".join(["count = 0\n", *lines]).encode()).hexdigest() == KYBER_DIGESTS[level]
    assert run(core, "kyber/decaps", level, sk=record["sk"], ct=record["ct"]) == {"ss": record["ss"]}


@pytest.mark.parametrize("case", range(3))
def test_kyber_gives_pqcleans_bytes(core, case):
    keys = kyber_like_pqclean(core, "keygen", seed=seed(f"keygen {case}", 64))
    sent = kyber_like_pqclean(core, "encaps", pk=keys["pk"], seed=seed(f"encaps {case}"))
    assert kyber_like_pqclean(core, "decaps", sk=keys["sk"], ct=sent["ct"]) == {"ss": sent["ss"]}


@pytest.mark.parametrize("position", [0, 320, 640, 1087], ids=["u0", "u1", "u2", "v"])
def test_kyber_rejects_a_changed_ciphertext_in_the_same_time(core, position):
    valid = exchange("kyber768")
    run(core, "kyber/decaps", sk=valid["sk"], ct=valid["ct"])
    cycles = core.last_run.cycles
    changed, z = flipped(valid["ct"], position), valid["sk"][-32:]
    rejection = hashlib.shake_256(z + hashlib.sha3_256(changed).digest()).digest(32)
    assert kyber_like_pqclean(core, "decaps", sk=valid["sk"], ct=changed) == {"ss": rejection}
    assert core.last_run.cycles == cycles


def test_kyber_takes_the_keys_that_ml_kem_refuses(core):
    valid = exchange("kyber768")
    unreduced_pk, wrong_hash_sk = b"\xff" * 3 + valid["pk"][3:], flipped(valid["sk"], -64)
    assert kyber_like_pqclean(core, "encaps", pk=unreduced_pk, seed=valid["seed"])["ct"] != valid["ct"]
    assert kyber_like_pqclean(core, "decaps", sk=wrong_hash_sk, ct=valid["ct"])["ss"] != valid["ss"]


def unpack_signed(data, bits):
    number, half = int.from_bytes(data, "little"), 1 << (bits - 1)
    return [((number >> at) + half) % (2 * half) - half for at in range(0, 8 * len(data), bits)]


def pack(values, bits):
    number = sum(value % (1 << bits) << (bits * index) for index, value in enumerate(values))
    return number.to_bytes(len(values) * bits // 8, "little")


def secret_of(sk, level=3):
    return unpack_signed(sk[: RANKS[level] * 32 * 13], 13)


@functools.cache
def schoolbook(sk, ct, level=3):
    """b'^T s over the integers, modulo x^256 + 1."""
    b, s = unpack_signed(ct[: RANKS[level] * 32 * 10], 10), secret_of(sk, level)
    product = [0] * 512
    for start in range(0, len(s), 256):
        for i, b_i in enumerate(b[start : start + 256]):
            for j, s_j in enumerate(s[start : start + 256]):
                product[i + j] += b_i * s_j
    return [low - high for low, high in zip(product[:256], product[256:], strict=True)]


def split(core, sk, name, level=3):
    return run(core, "masked-saber/split", level, sk=sk, seed=seed(name))["shares"]


def each_share(shares):
    values = unpack_signed(shares, 23)
    return values[: len(values) // 2], values[len(values) // 2 :]


@pytest.mark.parametrize("level", SABERS)
def test_masked_saber_gives_the_exact_polynomial_and_pqcleans_message(core, level):
    sent = exchange(SABERS[level])
    for name in ("one mask", "another"):
        outputs = run(core, "masked-saber/decrypt", level, shares=split(core, sent["sk"], name, level), ct=sent["ct"])
        assert unpack_signed(outputs["v"], 23) == schoolbook(sent["sk"], sent["ct"], level)
        assert outputs["m"] == hashlib.sha3_256(sent["seed"]).digest()


def test_masked_saber_is_exact_for_the_largest_product(core):
    sk = pack([-4] * 768, 13).ljust(2304, b"\0")
    ct = pack([-512] * 768, 10).ljust(1088, b"\0")
    v = unpack_signed(run(core, "masked-saber/decrypt", shares=split(core, sk, "mask"), ct=ct)["v"], 23)
    assert v == schoolbook(sk, ct)
    assert max(v) == 768 * 4 * 512


def test_the_shares_add_up_to_the_secret_look_uniform_and_follow_the_seed(core):
    sk = exchange("saber")["sk"]
    splits = [each_share(split(core, sk, f"mask {case}")) for case in range(4)]
    for first, second in splits:
        assert [(a + b - s) % PRIME for a, b, s in zip(first, second, secret_of(sk), strict=True)] == [0] * 768
    for share in zip(*splits, strict=True):
        values = [value % PRIME for each in share for value in each]
        # 3,072 uniform values repeat about once. A mask reused between polynomials or seeds repeats hundreds.
        assert len(values) - len(set(values)) < 10
        for bins in ([64 * value // PRIME for value in values], [value % 64 for value in values]):
            counts, expected = Counter(bins), len(values) / 64
            chi_squared = sum((counts[each] - expected) ** 2 / expected for each in range(64))
            assert chi_squared < 120  # uniform values fail this twice in 100,000 times


def test_shares_modulo_a_power_of_two_give_the_message_but_not_the_polynomial(core):
    sent = exchange("saber")
    mask = [value % 2**13 for value in unpack_signed(seed("mask", 3 * 32 * 13), 13)]
    rest = [(s - value) % 2**13 for s, value in zip(secret_of(sent["sk"]), mask, strict=True)]
    outputs = run(core, "masked-saber/decrypt", shares=pack(mask + rest, 23), ct=sent["ct"])
    pairs = zip(unpack_signed(outputs["v"], 23), schoolbook(sent["sk"], sent["ct"]), strict=True)
    assert sum((actual - exact) % SABER_P != 0 for actual, exact in pairs) > 200
    assert outputs["m"] == hashlib.sha3_256(sent["seed"]).digest()


@pytest.mark.parametrize("coefficient", [5, -5])
def test_a_secret_out_of_range_is_not_split(core, coefficient):
    sk = pack([0] * 767 + [coefficient], 13).ljust(2304, b"\0")
    with pytest.raises(sabrium.Refused, match="out of range"):
        split(core, sk, "mask")


def test_the_manual_gives_each_examples_cycles(open_core):
    verilator = open_core("verilator", "compact")
    kyber, saber = exchange("kyber768"), exchange("saber")
    cases = {
        "kyber/keygen": {"seed": seed("keygen 0", 64)},
        "kyber/encaps": {"pk": kyber["pk"], "seed": kyber["seed"]},
        "kyber/decaps": {"sk": kyber["sk"], "ct": kyber["ct"]},
        "masked-saber/split": {"sk": saber["sk"], "seed": seed("mask")},
        "masked-saber/decrypt": {"shares": split(verilator, saber["sk"], "mask"), "ct": saber["ct"]},
    }
    measured = {}
    for program, inputs in cases.items():
        run(verilator, program, **inputs)
        measured[program] = f"{verilator.last_run.cycles:,}"
    rows = re.findall(r"^\| `(\S+/\S+)` \|.* ([\d,]+) \|$", (ROOT / "docs/program/examples.md").read_text(), re.M)
    assert dict(rows) == measured


def test_the_manuals_program_that_includes_ml_kem_decrypts(verilator, tmp_path):
    _, source = re.findall(r"```asm\n(.*?)```", (ROOT / "docs/program/programs.md").read_text(), re.S)
    (tmp_path / "message.sasm").write_text(source)
    sent = exchange("ml-kem-768")
    outputs = verilator.run(assemble(tmp_path / "message.sasm"), {"sk": sent["sk"], "ct": sent["ct"]})
    assert outputs == {"m": sent["seed"]}
