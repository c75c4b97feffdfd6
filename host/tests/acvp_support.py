"""Small made-up ACVP files. Their right answers are PQClean's."""

import gzip
import hashlib
import itertools
import json

from verif import pqclean


def made_up(label, size=32):
    return hashlib.shake_128(label.encode()).digest(size)


def keys(scheme):
    pair = pqclean.perform(scheme, "keygen", {"seed": made_up(scheme, 64 if "kem" in scheme else 32)})
    return pair["pk"], pair["sk"]


def with_bit_flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


def as_json(document):
    return json.dumps(document, indent=1, default=lambda data: data.hex().upper())


def save(path, document):
    data = as_json(document).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


class Vectors:
    """A prompt and its expected results."""

    def __init__(self, algorithm, mode, test_revision=""):
        revision = ("FIPS203" if algorithm == "ML-KEM" else "FIPS204") + test_revision
        header = {"vsId": 7, "algorithm": algorithm, "mode": mode, "revision": revision, "isSample": True}
        self.prompt, self.expected = header | {"testGroups": []}, header | {"testGroups": []}
        self._numbers = itertools.count(1)

    def add(self, scheme, *cases, **members):
        """Add a group. A case is a pair of its question and its answer."""
        numbered = [({"tcId": next(self._numbers)}, *case) for case in cases]
        group = {"tgId": len(self.prompt["testGroups"]) + 1}
        members = {"testType": "AFT", "parameterSet": scheme.upper()} | members
        self.prompt["testGroups"].append(group | members | {"tests": [name | ask for name, ask, _ in numbered]})
        self.expected["testGroups"].append(group | {"tests": [name | answer for name, _, answer in numbered]})
        return self

    @property
    def group(self):
        return self.prompt["testGroups"][-1]

    @property
    def answers(self):
        return self.expected["testGroups"][-1]["tests"]

    @property
    def response(self):
        return json.loads(as_json(self.expected))

    def save(self, folder, ending=".json"):
        save(folder / f"prompt{ending}", self.prompt)
        save(folder / f"expectedResults{ending}", self.expected)

    def check(self, cli):
        """Every case passes, and the response is the expected results."""
        self.save(cli.folder)
        total = sum(len(group["tests"]) for group in self.prompt["testGroups"])
        report = cli.succeeds("acvp . --jobs 1 --response response.json").out
        assert f"\n{total} cases: {total} passed\n" in report
        assert json.loads((cli / "response.json").read_text()) == self.response
        return report


def key_generation(*schemes):
    """Two cases for each of these ML-DSA sets."""
    vectors = Vectors("ML-DSA", "keyGen")
    for scheme in schemes or ["ml-dsa-44"]:
        seeds = ({"seed": made_up(label)} for label in "ab")
        vectors.add(scheme, *((seed, pqclean.perform(scheme, "keygen", seed)) for seed in seeds))
    return vectors
