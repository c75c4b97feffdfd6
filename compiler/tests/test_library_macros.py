"""Each shipped macro takes every kind of bytes, and computes the same from them."""

import random
import re

import pytest

from sabrium_compiler import PROGRAMS_FOLDER, Direction, model

FILES = {
    "ml-kem": ("ml-kem/params", "ml-kem/pke", "ml-kem/secret_key", "examples/kyber/kdf"),
    "saber": ("saber/params", "saber/pke", "saber/secret_key"),
    "dilithium": ("dilithium/params", "dilithium/steps", "dilithium/secret_key", "dilithium/message"),
    "whole ml-kem": ("ml-kem/kem",),
    "whole saber": ("saber/kem",),
    "whole dilithium": ("dilithium/dsa",),
    "small saber": ("saber/kem",),
}
# These have tests of their own: test_ring_library.py, and in verif/tests those named after them.
TESTED_APART = {"ring", "kmac", "sealed", "ring-lwe", "qtesla", "newhope", "falcon", "slh-dsa", "frodokem"}
KEYS = "t_hat[K]: 384, rho: 32"
CIPHERTEXT, REENCRYPT = "b[L]: 320, c_m: 32 * EPS_T", "Reencrypt f, w, x, y, v, z"
# A call, and its bytes, which all start with random content. It needs those that are marked with ! to be public.
CALLS = {
    "ml-kem": {
        "SampleNTT p, x, 0, 1": {"x!": "32"},
        "SamplePolyCBD p, 2, x, 1": {"x": "32"},
        "DecodeVector v, x": {"x": "[K]: 384"},
        "DecodeCheckedVector v, x, f": {"x": "[K]: 384"},
        "DeriveKeyAndCoins w, x, y, z": dict.fromkeys("wxyz", "32"),
        "CompleteKeys x, y, z": {"x!": KEYS, "y": "s_hat[K]: 384, t_hat[K]: 384, h: 32", "z": "32"},
        "Encrypt w, x, y, v, z": {"w": "c1[K]: 32 * DU, c2: 32 * DV", "x": "32", "y": "32", "z!": "32"},
        "Decrypt x, y, v": {"x": "32", "y": "c1[K]: 32 * DU, c2: 32 * DV"},
        "KDF x, y, z": dict.fromkeys("xyz", "32"),
        "CheckHash": {},
        "RefuseWrongHash": {},
    },
    "saber": {
        "LoadVector v, x": {"x": "[L]: 320"},
        "hash shake128, x | NextMatrixEntry p": {"x": "32"},
        "CompletePublicKey x, y, v": {"x": "b[L]: 320, seed_A: 32", "y": "32"},
        "Encrypt u, w, x, y, v, z": {"u": "[L]: 320", "w": "32 * EPS_T", "x": "32", "y": "32", "z": "32"},
        "LoadSecret v": {},
        "RefuseBadSecret": {},
    },
    "dilithium": {
        "ExpandA p, x, 0, 1": {"x!": "32"},
        "RowProduct p, x, 1, v": {"x!": "32"},
        "SplitT x, y, p, v[0]": {"x": "320", "y": "416"},
        "HashRows x, y, z": {"x": "64", "y": "32", "z": "[K]: 32"},
        "Challenge p, x": {"x!": "32"},
        "UnpackSecret p, x": {"x": "POLY_ETA_BYTES"},
        "RefuseBadSecret": {},
        "HashMessage x": {"x": "32"},
    },
    "whole ml-kem": {"KeyGen x, y, z": {"x": "64", "y": "size(PublicKey)", "z": "size(SecretKey)"}},
    "whole saber": {
        "Encaps w, x, y, z": {"w": "size(PublicKey)", "x": "32", "y": "size(Ciphertext)", "z": "32"},
        REENCRYPT: {"w": CIPHERTEXT, **dict.fromkeys("xyz", "32")},
    },
    "small saber": {
        "LoadVector v, x": {"x": "[L]: 320"},
        "CompletePublicKey x, y, v": {"x": "b[L]: 320, seed_A: 32", "y": "32"},
        "Encrypt u, w, x, y, v, z": {"u": "[L]: 320", "w": "32 * EPS_T", **dict.fromkeys("xyz", "32")},
        ".poly s[L] | BeginEncryption s, w, x, y, v, z": {"w": "32 * EPS_T", **dict.fromkeys("xyz", "32")},
        "RoundedProduct x, v, 2": {"x": "320"},
        REENCRYPT: {"w": CIPHERTEXT, **dict.fromkeys("xyz", "32")},
    },
    "whole dilithium": {
        "ComputeMu x, y, z[:0], z": {"x": "64", "y": "32", "z": "32"},
        "StreamMu x, y": {"x": "64", "y": "32"},
    },
}


def declared(name, shape, kind, sliced):
    """Declarations that give the name its shape, within a larger buffer if it is to be sliced."""
    if "," in shape:
        return [f"{kind} {name}", *shape.split(", "), ".end"]
    if not sliced:
        return [f"{kind} {name}{shape if ':' in shape else f': {shape}'}"]
    if ":" in shape:
        return [f"{kind} {name}_", "before: 8", f"part{shape}", ".end", f".const {name} = {name}_.part"]
    return [f"{kind} {name}_: 8 + {shape}", f".const {name} = {name}_[8:]"]


def program(scheme, call, shapes, directive, secret, sliced):
    lines = [f".include <{file}.sasm>" for file in FILES[scheme]]
    count, sign, bits = (3, ".signed", 13) if scheme.startswith("small") else (8, "", 23)
    lines += [f".input {secret} noise: 32", ".output secret digest: 32", f".poly p, v[{count}]", ".flag f", "zero p"]
    lines += [f".buffer shown: {32 * bits}", "hash shake128, noise"]
    lines += [f"unpack{sign} v[{i}], sponge, 4" for i in range(count)]
    names = [marked.rstrip("!") for marked in shapes]
    for name, (marked, shape) in zip(names, shapes.items(), strict=True):
        lines += [*declared(name, shape, f"{directive} {secret}", sliced), f"squeeze {name}"]
        lines += [f'.declassify {name}, "it is a seed"'] * bool(secret and marked != name)
    lines += [*call.split(" | "), "begin sha3_256", *(f"absorb {name}" for name in names)]
    lines += [line for name in ("p", "v[0]") for line in (f"pack{sign} shown, {name}, {bits}", "absorb shown")]
    return "\n".join([*lines, "finish", "squeeze digest", "halt"])


@pytest.mark.parametrize(("scheme", "call"), [(scheme, call) for scheme in CALLS for call in CALLS[scheme]])
def test_a_macro_takes_every_kind_of_bytes(build, scheme, call):
    results, target = set(), "tiny" if scheme.startswith("small") else None
    for directive in (".input", ".output", ".buffer"):
        for secret in ("", "secret"):
            for sliced in (False, True):
                image = build(program(scheme, call, CALLS[scheme][call], directive, secret, sliced), target=target)
                given = [buffer for buffer in image.buffers if buffer.direction is Direction.INPUT]
                outcome = model.run(image, {b.name: random.Random(b.name).randbytes(b.length) for b in given})
                results.add(outcome.outputs["digest"])
    assert len(results) == 1


def test_every_macro_that_can_be_included_is_tried():
    libraries = [path for path in PROGRAMS_FOLDER.rglob("*.sasm") if "\nhalt\n" not in path.read_text()]
    libraries = [path for path in libraries if TESTED_APART.isdisjoint((path.parent.name, path.stem))]
    macros = {name for path in libraries for name in re.findall(r"^\.macro (\w+)", path.read_text(), re.M)}
    tried = {call.split(" | ")[-1].split()[0] for calls in CALLS.values() for call in calls}
    on_polynomials = {"Accumulate", "AddProduct", "InnerProduct", "Transform", "SkipEntries"}
    # Random bytes are no valid key, so test_protocols.py tries these.
    on_keys = {verb + form for verb in ("Sign", "Verify") for form in ("", "WithContext", "Mu", "Stream", "Internal")}
    assert macros - tried == {*on_polynomials, *on_keys, "Decaps"}
