"""The qTESLA example, against its authors' known answers and plain integer arithmetic."""

import bisect
import functools
import hashlib
import itertools
import os
import random
from decimal import Decimal, localcontext
from pathlib import Path

import pytest
from Crypto.Hash import cSHAKE128

from sabrium_compiler import assemble_text, model
from sabrium_compiler._language.functions import packed
from sabrium_compiler.model._items import cut
from verif import qtesla
from verif.qtesla import NAMES, image

VECTORS = Path(os.environ.get("SABRIUM_VECTORS", ""), "qtesla")
EVERY_VECTOR = os.environ.get("SABRIUM_ALL_VECTORS") == "1"
MESSAGE = b"a message"

each_set = pytest.mark.parametrize("number", NAMES, ids=NAMES.get)


def run(operation, number, message=MESSAGE, **inputs):
    return model.run(image(operation, number), inputs, message)


@functools.cache
def steps(text, number):
    """A few lines that use the example's macros."""
    head = ".include <examples/qtesla/steps.sasm>\n.include <examples/qtesla/gauss.sasm>\n.ring Q, N, root=ROOT\n"
    return assemble_text(head + text.replace(" | ", "\n") + "\nhalt", {"SET": number}, target="agile")


def run_steps(text, number, **inputs):
    return model.run(steps(text, number), inputs, MESSAGE).outputs


def cshake(seed, domain, length):
    return cSHAKE128.new(seed, custom=domain.to_bytes(2, "little")).read(length)


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]


def known_answers(number):
    if not VECTORS.is_dir():
        pytest.skip("SABRIUM_VECTORS names no folder with qTESLA's known answers")
    answers = list(qtesla.known_answers(VECTORS, number))
    assert answers
    return answers if EVERY_VECTOR else answers[:1]


@each_set
def test_signatures_are_the_known_answers(number):
    for known in known_answers(number):
        signed = run("sign", number, known["msg"], sk=known["sk"], seed=known["r"])
        assert signed.outputs == {"signature": known["signature"]}
        assert run("verify", number, known["msg"], pk=known["pk"], signature=known["signature"]).passed


# A key takes the model over a second, so each of the other two sets has another test of the sampler instead.
@pytest.mark.parametrize("number", NAMES if EVERY_VECTOR else [3], ids=NAMES.get)
def test_keys_are_the_known_answers(number):
    for known in known_answers(number):
        assert run("keygen", number, seed=known["seed"]).outputs == {"pk": known["pk"], "sk": known["sk"]}


def test_a_new_key_verifies_its_signature_and_nothing_else():
    keys = run("keygen", 1, seed=bytes(32)).outputs
    pk, signature = keys["pk"], run("sign", 1, sk=keys["sk"], seed=bytes(32)).outputs["signature"]
    assert run("verify", 1, pk=pk, signature=signature).passed
    assert not run("verify", 1, b"another", pk=pk, signature=signature).passed
    for position in (0, 1375):
        assert not run("verify", 1, pk=pk, signature=flipped(signature, position)).passed
    assert not run("verify", 1, pk=flipped(pk, 1503), signature=signature).passed

    unreduced = [t + 4205569 if t + 4205569 < 2**23 else t for t in cut(pk[:-32], 23)]
    assert run("verify", 1, pk=packed(unreduced, 23) + pk[-32:], signature=signature).passed


@pytest.mark.parametrize(
    ("number", "n", "bits", "pk_bytes", "bound"),
    [(1, 512, 21, 1504, 2**20 - 1587), (2, 1024, 21, 2976, 2**20 - 911), (3, 1024, 22, 3104, 2**21 - 1234)],
)
def test_z_may_reach_its_bound_and_no_further(number, n, bits, pk_bytes, bound):
    """Under a key of zeros, any z has a challenge that matches."""
    forge = """.input z: N * D / 8 | .output c: 32 | .buffer digest: 64 | .poly a, v
        GenA a, stored(bytes(0 for i in 0..32)) | unpack.signed v, z, D | ntt v | mul v, v, a | intt v
        DigestMessage digest | HashHighParts c, v, digest"""
    for ends, valid in (((bound, -bound), True), ((bound + 1, 0), False), ((0, -bound - 1), False)):
        z = packed([ends[0], *[0] * (n - 2), ends[1]], bits)
        outcome = run("verify", number, pk=bytes(pk_bytes), signature=z + run_steps(forge, number, z=z)["c"])
        assert outcome.passed == valid


def test_a_challenge_goes_on_into_a_second_block():
    seed, signs = (2199).to_bytes(32, "little"), {}
    stream = cshake(seed, 0, 168) + cshake(seed, 1, 168)
    candidates = zip(stream[::3], stream[1::3], stream[2::3], strict=True)
    while len(signs) < 48:
        high, low, sign = next(candidates)
        signs.setdefault((256 * high + low) % 1024, 255 if sign & 1 else 1)
    assert len(list(candidates)) < 56
    outputs = run_steps(".input x: 32 | .output y: N | .poly c | Enc c, x | pack.signed y, c, 8", 2, x=seed)
    assert list(outputs["y"]) == [signs.get(position, 0) for position in range(1024)]


def test_a_goes_on_into_further_blocks():
    def kept(seed, lengths):
        stream = b"".join(cshake(seed, domain, length) for domain, length in enumerate(lengths))
        return [field % 2**23 for field in cut(stream, 24) if field % 2**23 < 4205569]

    seeds = (count.to_bytes(32) for count in itertools.count())
    seed = next(seed for seed in seeds if len(kept(seed, [19 * 168, 168])) < 512)
    outputs = run_steps(".input x: 32 | .output y: 3 * N | .poly a | GenA a, x | pack y, a, 24", 1, x=seed)
    assert cut(outputs["y"], 24) == kept(seed, [19 * 168, 168, 168, 168])[:512]


def test_a_dropped_candidate_of_the_mask_is_replaced():
    """Under a key of zeros, z is the mask."""
    r, digest = (91302).to_bytes(32, "little"), hashlib.shake_128(b"").digest(64)
    rand = hashlib.shake_128(bytes(32) + r + digest).digest(32)
    candidates = [field % 2**21 - (2**20 - 1) for field in cut(cshake(rand, 256, 1536) + cshake(rand, 257, 3), 24)]
    candidates.remove(2**20)
    assert run("sign", 1, b"", sk=bytes(1344), seed=r).outputs["signature"][:-32] == packed(candidates, 21)


def table(number):
    """Its rows as integers, without the unused bit between their halves."""
    rows = run_steps(".output rows: size(CDT) | copy rows, CDT", number)["rows"]
    words = [int.from_bytes(rows[at : at + 8], "little") for at in range(0, len(rows), 8)]
    return words if number == 1 else [high << 63 | low for low, high in zip(words[::2], words[1::2], strict=True)]


@pytest.mark.parametrize(("number", "sigma", "bits"), [(1, "22.93", 63), (2, "7.64", 126), (3, "10.2", 126)])
def test_the_table_is_the_gaussians(number, sigma, bits):
    rows = table(number)
    with localcontext(prec=50):
        weights = [(2 if x else 1) * (-x * x / (2 * Decimal(sigma) ** 2)).exp() for x in range(2 * len(rows))]
        sums = list(itertools.accumulate(weights))
        assert max(abs(row - 2**bits * part / sums[-1]) for row, part in zip(rows, sums, strict=False)) < 1
    assert rows[-1] == 2**bits - 1


def test_the_sampler_changes_its_answer_exactly_at_each_row():
    rows, rng = table(2), random.Random(0)
    keys = [row + offset for row in rows[:-1] for offset in (-1, 0)] + [0, rows[-1]]
    keys += [rng.getrandbits(126) for _ in range(1024 - len(keys))]
    signs = [rng.getrandbits(1) for _ in keys]
    words = [
        (key >> 63 | sign << 63, key % 2**63 | rng.getrandbits(1) << 63) for key, sign in zip(keys, signs, strict=True)
    ]
    text = """.input random: 16 * N | .output y: N | .output sum: 4 | .poly x | .scalar largest
        InvertCdt x, largest, random | pack.signed y, x, 8 | store sum, largest"""
    outputs = run_steps(text, 2, random=packed(list(itertools.chain(*words)), 64))
    magnitudes = [bisect.bisect_right(rows, key) for key in keys]
    assert outputs["y"] == packed([-x if sign else x for x, sign in zip(magnitudes, signs, strict=True)], 8)
    assert int.from_bytes(outputs["sum"], "little") == sum(sorted(magnitudes)[-48:])


@pytest.mark.needs("items")
@pytest.mark.parametrize(
    ("number", "pk_bytes", "sk_bytes", "ceiling"),
    [(1, 1504, 1344, 9730), (2, 2976, 2112, 17288), (3, 3104, 2368, 16928)],
)
def test_the_rtl_signs_as_the_model_does_and_verifies_in_a_quarter_of_sapphires_cycles(
    verilator, number, pk_bytes, sk_bytes, ceiling
):
    inputs = {"sk": bytes(sk_bytes), "seed": bytes(32)}
    signed = verilator.run(image("sign", number), inputs, message=MESSAGE)
    assert signed == run("sign", number, **inputs).outputs
    verilator.run(image("verify", number), {"pk": bytes(pk_bytes), **signed}, message=MESSAGE)
    assert verilator.last_run.cycles <= ceiling
