"""With public inputs and declassified values held fixed, no secret changes a cycle count or any RAM's ports.

Where a seed decides a declassified value along with the secrets, the program is edited to take that value as an input.
"""

import hashlib
import re
from random import Random

import pytest
from bare_core import ram_accesses
from edited_programs import RETRIED, edited, operation_files, signing_inputs

import sabrium
from sabrium_compiler import assemble, assemble_text
from sabrium_compiler.model._ring import pack_fields, unpack_fields
from verif import pqclean

FIXED = bytes(range(32))


def each_scheme(*families):
    schemes = [scheme for scheme in sabrium.SCHEMES.values() if scheme.family in families]
    cases = [pytest.param(each, id=each.name, marks=[pytest.mark.each_build] * (each.level < 3)) for each in schemes]
    return pytest.mark.parametrize("scheme", cases)


def observed(core, action, *arguments, **options):
    with ram_accesses(core.build) as accesses:
        result = action(*arguments, **options)
    assert len(accesses) >= core.last_run.cycles
    return result, accesses


def agreement(first, second):
    """For how many cycles two runs look alike."""
    unequal = (cycle for cycle, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unequal, min(len(first), len(second)))


def assert_alike(runs):
    """The runs give different results, and look the same."""
    results, logs = zip(*runs, strict=True)
    assert len({repr(result) for result in results}) == len(results) > 1
    for log in logs[1:]:
        assert agreement(logs[0], log) == len(logs[0]) == len(log)


def seeds(length):
    return bytes(length), Random(0).randbytes(length)


FIXED_MATRIX_SEED = {
    ".output pk:": ".input fixed: 32\n.output pk:",
    '.declassify pk.rho, "the matrix seed is part of the public key"': "copy pk.rho, fixed",
}
# The sampler runs on the fixed seed. Its result is then overwritten with secret values.
FIXED_REJECTIONS = {
    "hash shake256, rho_prime, u16=nonce\n": "hash shake256, fixed, u16=nonce\n",
    '.declassify timing, "rejected candidates are independent of the coefficients that are kept"': "",
    "sample.eta s, ETA, packed=packed_s\n": """sample.eta s, ETA, packed=packed_s
        hash shake256, rho_prime, u16=nonce
        squeeze packed_s
        unpack.offset s, packed_s, ETA_BITS, ETA\n""",
}


def observed_keygens(core, scheme, folder):
    """Key pairs that share what key generation declassifies and uses."""
    if scheme.family == "saber":
        return [observed(core, core.kem(scheme.name).keygen, seed) for seed in seeds(scheme.keygen_seed_size)]
    changes = FIXED_MATRIX_SEED | (FIXED_REJECTIONS if scheme.kind == "signature" else {})
    image = edited(scheme, "keygen", folder, changes)

    def keygen(seed):
        keys = core.run(image, {"seed": seed, "fixed": FIXED})
        return keys["pk"], keys["sk"]

    return [observed(core, keygen, seed) for seed in seeds(scheme.keygen_seed_size)]


@pytest.mark.without_base
@each_scheme("saber", "ml-kem", "dilithium", "ml-dsa")
def test_key_generation(verilator, scheme, tmp_path):
    assert_alike(observed_keygens(verilator, scheme, tmp_path))


@pytest.mark.without_base
@each_scheme("saber", "ml-kem")
def test_encapsulation(verilator, scheme):
    kem = verilator.kem(scheme.name)
    pk, _ = kem.keygen(bytes(scheme.keygen_seed_size))
    assert_alike([observed(verilator, kem.encaps, pk, seed) for seed in seeds(32)])


@pytest.mark.without_base
@each_scheme("saber", "ml-kem")
def test_decapsulation_valid_or_not(verilator, scheme, tmp_path):
    kem, runs = verilator.kem(scheme.name), []
    for (pk, sk), _ in observed_keygens(verilator, scheme, tmp_path):
        ct, ss = kem.encaps(pk, bytes(32))
        forgeries = bytes([ct[0] ^ 1]) + ct[1:], ct[:-1] + bytes([ct[-1] ^ 1])
        runs += [observed(verilator, kem.decaps, sk, each) for each in (ct, *forgeries)]
        assert runs[-3][0] == ss
    assert_alike(runs)


@pytest.mark.needs("items")
def test_newhopes_decapsulation_valid_or_not(verilator):
    kem = verilator.kem("newhope-512")
    pk, sk = kem.keygen(bytes(64))
    ct, ss = kem.encaps(pk, bytes(32))
    other_secret = kem.keygen(Random(0).randbytes(64))[1][:896] + sk[896:-32] + FIXED
    runs = [observed(verilator, kem.decaps, *each) for each in ((sk, ct), (sk, bytes(len(ct))), (other_secret, ct))]
    assert runs[0][0] == ss
    assert_alike(runs)


@pytest.mark.needs("items")
def test_sampling_by_a_table_and_secret_scalars(verilator):
    source = """
        .include <ring/samplers.sasm>
        .include <ring/operations.sasm>
        .input secret seed: 32
        .output secret result: 512
        .ring 12289, 256
        .poly p
        .scalar s
        hash shake256, seed
        SampleTable p, 24, gaussian(850, 100, 40, 24)
        SumModQ s, p
        scale p, p, s
        BitReverse p, p
        pack result, p, 16
        halt
    """
    image = assemble_text(source, target=verilator.target)
    assert_alike([observed(verilator, verilator.run, image, {"seed": seed}) for seed in seeds(32)])


def with_other_vectors(scheme, sk, random):
    """Another s1, s2 and t0, with t0 - s2 as before. That keeps the mask, and so the challenges and the hints."""
    rows, columns, eta = {2: (4, 4, 2), 3: (6, 5, 4), 5: (8, 7, 2)}[scheme.level]
    bits = (2 * eta).bit_length()
    t0_start = len(sk) - rows * 32 * 13
    s2_start = t0_start - rows * 32 * bits
    s1_start = s2_start - columns * 32 * bits

    def fields(start, end, width):
        return [f for row in range(start, end, 32 * width) for f in unpack_fields(sk[row : row + 32 * width], width)]

    def packed(values, width):
        return b"".join(pack_fields(values[row : row + 256], width) for row in range(0, len(values), 256))

    s1 = [random.randint(0, 2 * eta) for _ in range(columns * 256)]
    s2, t0 = fields(s2_start, t0_start, bits), fields(t0_start, len(sk), 13)
    for i, old in enumerate(s2):
        if 2 * eta <= t0[i] < 2**13 - 2 * eta:
            s2[i] = random.randint(0, 2 * eta)
            t0[i] += s2[i] - old
    return sk[:s1_start] + packed(s1, bits) + packed(s2, bits) + packed(t0, 13)


def observed_signing(core, scheme, inputs):
    return observed(core, core.signer(scheme.name).sign, inputs["sk"], inputs["message"], seed=inputs.get("seed"))


@each_scheme("dilithium", "ml-dsa")
def test_signing_whatever_the_secret_vectors(verilator, scheme):
    """A rejected attempt, then an accepted one."""
    inputs, random = signing_inputs(scheme) | {"message": RETRIED[scheme.name]}, Random(0)

    def challenge(sk):
        return pqclean.outputs(scheme.name, "sign", **inputs | {"sk": sk})["signature"][:32]

    # Some such keys change the verdict of a check, and so which attempt is accepted.
    others = (with_other_vectors(scheme, inputs["sk"], random) for _ in range(20))
    other = next(sk for sk in others if challenge(sk) == challenge(inputs["sk"]))
    runs = [observed_signing(verilator, scheme, inputs | {"sk": sk}) for sk in (inputs["sk"], other)]
    assert verilator.last_run.attempts == 2
    assert_alike(runs)


@each_scheme("dilithium", "ml-dsa")
def test_a_signing_attempt_whatever_the_mask(verilator, scheme, tmp_path):
    """One attempt with a fixed challenge, in which no check rejects, up to the encoding of its hints."""
    source = operation_files(scheme, "sign")[1].read_text()
    changes = {
        '.include "message.sasm"\n': '.include "message.sasm"\n.input fixed: 32\n',
        re.search(r".declassify timing, .the challenge.*\n.*", source)[0]: "Challenge c_hat, fixed",
        **dict.fromkeys(re.findall(r".declassify rejected, .whether.*\n.*", source), "clear rejected"),
        re.search(r"(?s).declassify timing, .once z.*retry", source)[0]: "",
    }
    image, sk, runs = edited(scheme, "sign", tmp_path, changes), signing_inputs(scheme)["sk"], []
    for key in seeds(32):
        inputs = {"sk": with_other_vectors(scheme, sk[:32] + key + sk[64:], Random(key)), "fixed": FIXED}
        inputs |= {"seed": key} if scheme.sign_seed_size else {}
        runs.append(observed(verilator, verilator.run, image, inputs, b"a message"))
    assert_alike(runs)


def test_the_secret_sampler_shows_only_its_rejections(verilator, tmp_path):
    """These seeds were found by search: the sampler rejects none of their first 256 candidates."""
    lucky = [number.to_bytes(8, "little") for number in (30662449, 31729295)]
    assert not any("f" in hashlib.shake_256(seed).hexdigest(128) for seed in lucky)
    source = tmp_path / "eta.sasm"
    source.write_text(""".input seed: 8
        .output s: 96
        .poly p
        hash shake256, seed
        sample.eta p, 2, packed=s
        halt""")
    runs = [observed(verilator, verilator.run, assemble(source), {"seed": seed}) for seed in (*lucky, bytes(8))]
    assert_alike(runs[:-1])
    assert runs[-1][1] != runs[0][1]


def test_the_probe_sees_what_is_declassified(verilator):
    """Two matrix seeds, and two challenges, do not look alike."""
    kem, scheme = verilator.kem("ml-kem-512"), sabrium.SCHEMES["dilithium2"]
    keygens = [observed(verilator, kem.keygen, seed)[1] for seed in seeds(64)]
    signings = [observed_signing(verilator, scheme, signing_inputs(scheme) | {"message": m})[1] for m in (b"a", b"b")]
    for first, second in (keygens, signings):
        assert 0 < agreement(first, second) < min(len(first), len(second))
