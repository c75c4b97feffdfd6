"""NewHope against PQClean: its corners on the model, and its cycles on the RTL."""

import hashlib
from random import Random

import pytest

from sabrium_compiler import Target, assemble_text, model
from sabrium_compiler.model._items import cut, joined
from verif import kat, pqclean
from verif.operations import Case, on_core
from verif.random_cases import damages_of, random_case

Q = 12289
GAMMA = {512: 10968, 1024: 7}

each_degree = pytest.mark.parametrize("n", GAMMA)


@pytest.fixture
def on_model(open_core):
    return on_core(open_core("model", "agile"))


def honest(n, operation):
    return random_case(f"newhope-{n}", operation, seed=0, number=0)


def with_changes(case, **changes):
    inputs = {**case.inputs, **changes}
    return Case(case.scheme, case.operation, "changed", inputs, pqclean.perform(case.scheme, case.operation, inputs))


def unreduced(data, n):
    """The same modulo Q, with each coefficient of its first polynomial as large as it can be."""
    size = 14 * n // 8
    return joined((f + Q if f + Q < 2**14 else f for f in cut(data[:size], 14)), 14) + data[size:]


@each_degree
def test_known_answers(on_model, n):
    assert kat.digest(f"newhope-{n}", on_model) == kat.DIGESTS[f"newhope-{n}"]


@pytest.mark.parametrize("operation", ["encaps", "decaps"])
def test_damaged_inputs_give_the_oracles_bytes(on_model, operation):
    for number in range(1, len(damages_of("newhope-512", operation))):
        assert random_case("newhope-512", operation, seed=0, number=number).mismatches(on_model) == []


def test_unreduced_keys_are_taken_modulo_q(on_model):
    encaps, decaps = honest(512, "encaps"), honest(512, "decaps")
    assert with_changes(encaps, pk=unreduced(encaps.inputs["pk"], 512)).mismatches(on_model) == []
    sk = decaps.inputs["sk"]
    case = with_changes(decaps, sk=unreduced(sk[:896], 512) + unreduced(sk[896:], 512))
    assert case.expected == decaps.expected
    assert case.mismatches(on_model) == []


def test_a_ciphertext_that_decrypts_alike_is_still_rejected(on_model):
    """Each of these differs in one of the three parts that are compared."""
    good = honest(512, "decaps")
    ct = good.inputs["ct"]
    flipped = (ct[:i] + bytes([ct[i] ^ 1]) + ct[i + 1 :] for i in (896, len(ct) - 1))
    for other in (unreduced(ct, 512), *flipped):
        case = with_changes(good, ct=other)
        assert case.expected != good.expected
        assert case.mismatches(on_model) == []


def transform(p, root):
    """The values at the root's odd powers."""
    if len(p) == 1:
        return p
    even, odd = (transform(p[start::2], root * root % Q) * 2 for start in (0, 1))
    return [(even[k] + pow(root, 2 * k + 1, Q) * odd[k]) % Q for k in range(len(p))]


def decrypting_to(distances, n, ct, random):
    """The encoded s_hat under which the ciphertext's v lies at these distances from Q / 2."""
    u_hat, h = cut(ct[: 14 * n // 8], 14), cut(ct[14 * n // 8 : -32], 3)
    product = [Q // 2 + random.choice((d, -d)) + (t * Q + 4) // 8 for d, t in zip(distances, h, strict=True)]
    return joined((x * pow(u, -1, Q) % Q for x, u in zip(transform(product, GAMMA[n]), u_hat, strict=True)), 14)


@each_degree
def test_each_bit_is_decoded_at_its_threshold_and_at_the_extremes(on_model, n):
    """One wrong bit would reject the ciphertext."""
    random, scheme, copies = Random(n), f"newhope-{n}", n // 256
    keys, seed = honest(n, "keygen").expected, random.randbytes(32)
    sent = pqclean.outputs(scheme, "encaps", pk=keys["pk"], seed=seed)
    distances = [0] * n
    for i, bit in enumerate(cut(hashlib.shake_256(seed).digest(32), 1)):
        left = copies * Q // 4 - bit if i % 8 else (1 - bit) * copies * (Q // 2)
        for j in reversed(range(copies)):
            distances[256 * j + i] = random.randint(max(0, left - j * (Q // 2)), min(left, Q // 2))
            left -= distances[256 * j + i]
    s_hat = decrypting_to(distances, n, sent["ct"], random)
    inputs = {"sk": s_hat + keys["sk"][len(s_hat) :], "ct": sent["ct"]}
    assert on_model(scheme, "decaps", inputs) == pqclean.perform(scheme, "decaps", inputs) == {"ss": sent["ss"]}


def test_every_residue_is_compressed_to_the_nearest_eighth():
    lines = [".include <newhope/kem.sasm>", ".input v[13]: 2 * N", ".output h[13]: POLY_V_BYTES", "SetRing", ".poly p"]
    lines += [".for i in 0..13", "unpack p, v[i], 16", "CompressPoly h[i], p", ".end", "halt"]
    values = [x % Q for x in range(13 * 1024)]
    outcome = model.run(assemble_text("\n".join(lines), target="agile"), {"v": joined(values, 16)})
    assert cut(outcome.outputs["h"], 3) == [(8 * x + Q // 2) // Q % 8 for x in values]


TWO_RINGS = """
.include <falcon/dsa.sasm> as falcon, N=1024
.include <newhope/kem.sasm> as newhope, N=512
.input given
    pk: newhope.PublicKey
    secret seed: 32
    signature: falcon.Signature
    length: 2
    signer: falcon.PublicKey
.end
.output sent
    secret ss: 32
    ct: newhope.Ciphertext
.end
falcon.Verify given.signer, given.signature, given.length
newhope.Encaps given.pk, given.seed, sent.ct, sent.ss
halt
"""


def test_it_shares_a_program_with_falcon_on_the_callers_fields():
    encaps, signed = honest(512, "encaps"), random_case("falcon-1024", "verify", seed=0, number=0).inputs
    signature = signed["signature"].ljust(1462, b"\0") + len(signed["signature"]).to_bytes(2, "little")
    given = encaps.inputs["pk"] + encaps.inputs["seed"] + signature + signed["pk"]
    outcome = model.run(assemble_text(TWO_RINGS, target="agile", strict=True), {"given": given}, signed["message"])
    assert outcome.outputs == {"sent": encaps.expected["ss"] + encaps.expected["ct"]}


@pytest.mark.needs("rings")
@each_degree
@pytest.mark.parametrize("operation", ["keygen", "encaps", "decaps"])
def test_an_operation_meets_its_cycle_goal(verilator, n, operation):
    assert honest(n, operation).mismatches(on_core(verilator)) == []
    assert verilator.last_run.cycles <= Target.named(verilator.build).cycle_goals[f"newhope-{n}"][operation]


@pytest.mark.needs("rings")
@each_degree
def test_the_cycles_of_decapsulation_depend_on_no_secret_and_no_ciphertext(verilator, n):
    """They do depend on the public seed, through rejection sampling."""
    good, random, counts = honest(n, "decaps"), Random(n), set()
    sk, ct, size = good.inputs["sk"], good.inputs["ct"], 14 * n // 8
    other_secrets = random.randbytes(size) + sk[size:-32] + bytes(32)
    for changes in ({}, {"ct": random.randbytes(len(ct))}, {"sk": other_secrets}):
        assert with_changes(good, **changes).mismatches(on_core(verilator)) == []
        counts.add(verilator.last_run.cycles)
    assert len(counts) == 1
