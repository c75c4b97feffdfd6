"""Programs that join the library's whole operations, on the model and against PQClean."""

import hashlib
import re
from pathlib import Path

import pytest
from Crypto.Hash import KMAC256

import sabrium
from sabrium._schemes.programs import shipped_source
from sabrium_compiler import PROGRAMS_FOLDER, AssemblyError, assemble, assemble_text
from sabrium_compiler._language.emitter import Emitter
from sabrium_compiler._language.expander import Expander
from verif import pqclean

MANUAL = Path(__file__).parents[2] / "docs/program"
HANDSHAKE = PROGRAMS_FOLDER / "examples/handshake.sasm"
PAIRS = {1: ("ml-kem-512", "ml-dsa-44"), 3: ("ml-kem-768", "ml-dsa-65"), 5: ("ml-kem-1024", "ml-dsa-87")}
ML_DSA = ".include <dilithium/dsa.sasm> as dsa, LEVEL=2, ML_DSA=1\n"


@pytest.fixture(scope="module")
def core():
    with sabrium.open("model") as core:
        yield core


def seed(name, length=32):
    return hashlib.shake_256(name.encode()).digest(length)


def keys(scheme):
    return pqclean.outputs(scheme, "keygen", seed=seed(scheme, sabrium.SCHEMES[scheme].keygen_seed_size))


def exchange(scheme):
    pair = keys(scheme)
    return pair | pqclean.outputs(scheme, "encaps", pk=pair["pk"], seed=seed("encaps"))


def run(core, source, message=None, **inputs):
    return core.run(assemble_text(source, strict=True), inputs, message)


def handshake(level, damage):
    """The inputs, and the outputs by PQClean."""
    kem, dsa = PAIRS[level]
    sent, signing_key, hello, rnd = exchange(kem), keys(dsa)["sk"], seed("hello"), seed("rnd")
    ct = bytes([sent["ct"][0] ^ damage]) + sent["ct"][1:]
    ss = pqclean.outputs(kem, "decaps", sk=sent["sk"], ct=ct)["ss"]
    derived = KMAC256.new(key=ss, data=hello + ct, mac_len=64, custom=b"handshake").digest()
    outputs = {"session_key": derived[:32], "transcript": hello + derived[32:]}
    outputs |= pqclean.outputs(dsa, "sign", sk=signing_key, seed=rnd, message=outputs["transcript"])
    return {"kem_key": sent["sk"], "signing_key": signing_key, "ct": ct, "hello": hello, "rnd": rnd}, outputs


@pytest.mark.parametrize("level", PAIRS)
def test_the_handshake_gives_pqcleans_bytes_for_a_good_and_a_bad_ciphertext(core, level):
    image = assemble(HANDSHAKE, {"LEVEL": level}, strict=True, target="compact")
    for damage in (0, 1):
        inputs, outputs = handshake(level, damage)
        assert core.run(image, inputs) == outputs


def test_the_largest_handshake_shares_memory_and_flags_rightly_on_the_rtl(verilator):
    inputs, outputs = handshake(5, damage=1)
    assert verilator.run(assemble(HANDSHAKE, {"LEVEL": 5}), inputs) == outputs


def test_the_handshake_is_short():
    assert len(HANDSHAKE.read_text().splitlines()) < 60


def test_two_levels_of_ml_kem_and_saber_share_a_program(core):
    schemes = {"ml-kem-512": ("ml-kem", 1), "ml-kem-768": ("ml-kem", 3), "lightsaber": ("saber", 1)}
    source, inputs, expected = "", {}, {}
    for n, (scheme, (folder, level)) in enumerate(schemes.items()):
        source += f""".include <{folder}/kem.sasm> as kem{n}, LEVEL={level}
        .input sk{n}: kem{n}.SecretKey
        .input ct{n}: kem{n}.Ciphertext
        .output secret ss{n}: 32
        kem{n}.Decaps sk{n}, ct{n}, ss{n}
        """
        sent = exchange(scheme)
        ct = sent["ct"] if n else bytes(len(sent["ct"]))  # the first leaves its flag set
        inputs |= {f"sk{n}": sent["sk"], f"ct{n}": ct}
        expected[f"ss{n}"] = pqclean.outputs(scheme, "decaps", sk=sent["sk"], ct=ct)["ss"]
    assert run(core, source + "halt", **inputs) == expected


@pytest.mark.parametrize(("scheme", "folder"), [("ml-kem-512", "ml-kem"), ("lightsaber", "saber")])
def test_a_kem_works_on_plain_buffers_and_in_a_subroutine(core, scheme, folder):
    source = f""".include <{folder}/kem.sasm> as kem, LEVEL=1
    .input secret key_seed: size(kem.KeySeed)
    .input secret coins: 32
    .output secret ss[2]: 32
    .output sent: size(kem.Ciphertext)
    .buffer pk: size(kem.PublicKey)
    .buffer sk: size(kem.SecretKey)
    .buffer ct: size(sent)
    kem.KeyGen key_seed, pk, sk
    kem.Encaps pk, coins, sent, ss[0]
    write ct, 0
    call decapsulate
    copy ct, sent
    call decapsulate
    halt
    decapsulate: kem.Decaps sk, ct, ss[1]
    return"""
    sent = exchange(scheme)
    outputs = run(core, source, key_seed=seed(scheme, sabrium.SCHEMES[scheme].keygen_seed_size), coins=seed("encaps"))
    assert outputs == {"ss": 2 * sent["ss"], "sent": sent["ct"]}


@pytest.mark.parametrize(
    ("scheme", "context", "sign", "verify"),
    [
        ("ml-dsa-44", b"", "Sign sk, rnd, m", "Verify pk, m"),
        ("ml-dsa-44", b"abc", "SignWithContext sk, rnd, context, m", "VerifyWithContext pk, context, m"),
        ("dilithium2", b"", "Sign sk, 0, m", "Verify pk, m"),
    ],
)
def test_a_message_in_memory_is_signed_twice_alike_and_verified(core, scheme, context, sign, verify):
    head = f""".include <dilithium/dsa.sasm> as dsa, LEVEL=2, ML_DSA={int(scheme == "ml-dsa-44")}
    .input m[3]: 7
    .input context: 3
    """
    signing = f""".input secret seed: 32
    .input secret rnd: 32
    .output signature: size(dsa.Signature)
    .buffer pk: size(dsa.PublicKey)
    .buffer sk: size(dsa.SecretKey)
    dsa.KeyGen seed, pk, sk
    call signer
    call signer
    dsa.{verify}, signature
    halt
    signer: dsa.{sign}, signature
    return"""
    pair, message, rnd = keys(scheme), seed("message", 21), seed("rnd")
    drawn = rnd[: sabrium.SCHEMES[scheme].sign_seed_size]
    expected = pqclean.outputs(scheme, "sign", sk=pair["sk"], seed=drawn, message=message, context=context)
    assert run(core, head + signing, m=message, context=b"abc", seed=seed(scheme), rnd=rnd) == expected
    verifying = f".input pk: dsa.PublicKey\n.input signature: dsa.Signature\ndsa.{verify}, signature\nhalt"
    with pytest.raises(sabrium.Refused, match="does not match"):
        run(core, head + verifying, m=bytes(21), context=b"abc", pk=pair["pk"], **expected)


@pytest.mark.parametrize(
    ("head", "call", "cause"),
    [
        (ML_DSA, "SignWithContext sk, b[:32], b, b", "a context has at most 255 bytes"),
        (ML_DSA, "Sign sk, b, b", "rnd has 32 bytes"),
        (ML_DSA, "SignMu sk, b[:32], b", "'b' has 256 bytes, and the macro's 'mu' has 64"),
        (".include <dilithium/dsa.sasm> as dsa\n", "SignWithContext sk, 0, b[:1], b", "Dilithium takes no context"),
    ],
)
def test_a_wrong_argument_is_named(head, call, cause):
    with pytest.raises(AssemblyError, match=cause):
        assemble_text(f"{head}.input sk: dsa.SecretKey\n.input b: 256\n.output s: dsa.Signature\ndsa.{call}, s\nhalt")


def test_the_manuals_program_decapsulates_twice(core):
    source = re.findall(r"```asm\n(.*?)```", (MANUAL / "programs.md").read_text(), re.S)[0]
    first, second = exchange("ml-kem-768"), exchange("saber")
    outputs = run(core, source, sk1=first["sk"], ct1=first["ct"], sk2=second["sk"], ct2=second["ct"])
    assert outputs == {"key": hashlib.sha3_256(first["ss"] + second["ss"]).digest()}


def room(scheme, operation):
    path, defines = shipped_source(scheme, operation)
    program = Expander(Emitter(), defines).expand_file(path)
    total, given = max(field.addresses.stop for field in program.fields), sum(each.length for each in program.buffers)
    return f"{len(program.instructions)}; {given:,} + {total - given:,}"


def room_table():
    for scheme in sabrium.SCHEMES.values():
        operations = ("keygen", "encaps", "decaps") if scheme.kind == "kem" else ("keygen", "sign", "verify")
        yield f"| {scheme.name} | {' | '.join(room(scheme, operation) for operation in operations)} |"


def test_the_manual_gives_each_operations_room():
    assert "\n".join(room_table()) in (MANUAL / "programs.md").read_text()
