"""`sabrium acvp` reads files however they were saved, and names what is wrong with the others."""

import gzip
import json
import random
import re
import tracemalloc

import pytest
from acvp_support import Vectors, as_json, key_generation
from cli_support import Cli

from sabrium import InvalidInput
from sabrium._tools.acvp import Allowance, limits, load_vector_set
from sabrium_compiler import Target

LIMIT = 50_000_000


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


def with_hex(change):
    return lambda text: re.sub("[0-9A-F]{64,}", lambda digits: change(digits[0]), text).encode()


SAVED = {
    "gzipped under a plain name": lambda text: gzip.compress(text.encode()),
    "wrapped": lambda text: f'[{{"acvVersion": "1.0"}}, {text}]'.encode(),
    "alone in an array": lambda text: f"[{text}]".encode(),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "BOM inside gzip": lambda text: gzip.compress(text.encode("utf-8-sig")),
    "UTF-16": lambda text: text.encode("utf-16"),
    "one line, sorted": lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    "lower-case hex": with_hex(str.lower),
    "spaced hex": with_hex(lambda digits: f"{digits[:7]} {digits[7:]}\\n"),
    "lower-case names": lambda text: text.replace("ML-DSA", "ml-dsa").replace("keyGen", "keygen").encode(),
}


@pytest.mark.parametrize("name", ["prompt", "expectedResults"])
@pytest.mark.parametrize("way", SAVED)
def test_the_way_a_file_was_saved_does_not_matter(cli, name, way):
    key_generation().save(cli.folder)
    path = cli / f"{name}.json"
    path.write_bytes(SAVED[way](path.read_text()))
    assert cli.succeeds("acvp . --jobs 1 --cases 1").out.endswith("2 cases: 1 passed, 1 left out\n")


DAMAGED = {
    "prompt.json is empty": b" \r\n",
    "as JSON: line 2, column 11: Unterminated string starting": b'{\n  "vsId": "4',
    "as JSON: the byte at offset 2 is not UTF-8 text": b'["\xff"]',
    "as JSON: it is nested too deeply": b"[" * 200_000,
    "as JSON: a number has too many digits": b"1" * 10_000,
    "as JSON: an object has 'mode' more than once": b'{"mode": "keyGen", "mode": "sigGen"}',
    "prompt.json is a truncated gzip file": gzip.compress(b"{}")[:-3],
    "prompt.json is a damaged gzip file: CRC check failed": gzip.compress(b"{}")[:-8] + bytes(8),
    "prompt.json is a damaged gzip file: Error -3": gzip.compress(b"{}")[:10] + b"\xff" * 20,
    "prompt.json is not an ACVP vector set": b'[{"acvVersion": "1.0"}, 3]',
    "prompt.json holds 2 vector sets": b'[{"testGroups": []}, {"testGroups": []}]',
    "prompt.json has no test cases": b'{"testGroups": [{"tgId": 1, "tests": []}]}',
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_is_refused(cli, cause):
    (cli / "prompt.json").write_bytes(DAMAGED[cause])
    assert cause in cli.refuses("acvp . --response response.json")


def test_the_size_limit_holds_before_and_after_unpacking(cli):
    with (cli / "large.json").open("wb") as file:
        file.truncate(LIMIT + 1)
    assert "large.json is over 50 MB" in cli("acvp large.json").err
    (cli / "large.json").unlink()
    (cli / "bomb.json.gz").write_bytes(gzip.compress(bytes(10_000_000)) * 1000)
    assert "bomb.json.gz unpacks to over 50 MB" in cli.refuses("acvp bomb.json.gz")


def verifying(cases, **members):
    vectors = Vectors("ML-DSA", "sigVer").add("ml-dsa-44", *[({}, {})] * cases, pk=b"", signature=b"", **members)
    return as_json(vectors.prompt).encode()


# Each unpacks to 6 MB or less, and is given with the megabytes that it may take.
SWELLING = {
    "objects": (lambda: b"[" + b"{}," * 2_000_000 + b"{}]", "has over 500,000 values", 60),
    "nested arrays": (lambda: b"[" + (b"[" * 50 + b"]" * 50 + b",") * 50_000 + b"0]", "has over 500,000 values", 60),
    "spaced digits": (lambda: verifying(1, message="00 " * 2_000_000 + "x"), "message is not hex", 60),
    "a shared message": (lambda: verifying(120, message=bytes(2_000_000)), "over 200 MB, the limit for one run", 130),
    "a shared name": (lambda: verifying(120, testType="a" * 4_000_000), "over 200 MB, the limit for one run", 60),
}


@pytest.mark.parametrize("kind", SWELLING)
def test_a_small_file_cannot_take_much_room(cli, kind):
    make, cause, megabytes = SWELLING[kind]
    (cli / "prompt.json.gz").write_bytes(gzip.compress(make(), 1))
    tracemalloc.start()
    try:
        assert cause in cli.refuses("acvp . --cases 1")
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("limit", "value"), [("RUN_MB", 1), ("RUN_CASES", 3)])
def test_the_files_of_a_run_share_its_limits(cli, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    (cli / "a.prompt.json").write_bytes(verifying(2, message=bytes(200_000)))
    cli.succeeds("acvp . --jobs 1")
    (cli / "b.prompt.json").write_bytes((cli / "a.prompt.json").read_bytes())
    assert re.search("b.prompt.json, .* the limit for one run", cli.refuses("acvp ."))


def first_case(**members):
    return lambda vectors: vectors.group["tests"][0].update(members)


MALFORMED = {
    "prompt.json: algorithm is missing": lambda vectors: vectors.prompt.pop("algorithm"),
    "prompt.json: testGroups must be an array, not an object": lambda vectors: vectors.prompt.update(testGroups={}),
    "prompt.json, item 1 of testGroups: tgId is missing": lambda vectors: vectors.group.pop("tgId"),
    "tgId 1: item 3 of tests must be an object, not null": lambda vectors: vectors.group["tests"].append(None),
    "item 1 of tests: tcId must be an integer, not true or false": first_case(tcId=True),
    "item 1 of tests: tcId is too large": first_case(tcId=10**4000),
    "prompt.json, tgId 1: tcId 2 occurs more than once": first_case(tcId=2),
    "prompt.json, tgId 1, tcId 1: seed is missing": first_case(seed=None),
    "tcId 1: seed must be a string, not an integer": first_case(seed=5),
    "tcId 1: seed is not hex: it contains 'x'": first_case(seed="0x" + "00" * 31),
    "tcId 1: seed is not hex: it has an odd number of digits": first_case(seed="0" * 63),
    "tcId 1: seed must have 32 bytes, not 31": first_case(seed=bytes(31)),
    "expectedResults.json, tgId 1, tcId 2: sk is missing": lambda vectors: vectors.answers[1].pop("sk"),
    "does not belong to prompt.json: its vsId is '8', not '7'": lambda vectors: vectors.expected.update(vsId=8),
    "its mode is 'sigGen', not 'keyGen'": lambda vectors: vectors.expected.update(mode="sigGen"),
}


@pytest.mark.parametrize("cause", MALFORMED)
def test_a_malformed_vector_set_is_refused_with_the_place(cli, cause):
    vectors = key_generation()
    MALFORMED[cause](vectors)
    vectors.save(cli.folder)
    assert cause in cli.refuses("acvp . --response response.json")


def test_nothing_runs_until_every_file_has_been_read(cli):
    key_generation().save(cli / "a")
    (cli / "z.prompt.json").write_text("{")
    outcome = cli("acvp .")
    assert (outcome.status, outcome.out) == (2, "")


def containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from containers(child)


def test_any_value_in_any_place_is_taken_or_refused(tmp_path):
    question = {"pk": b"", "message": b"m", "messageLength": 8, "context": b"", "signature": b""}
    vectors = Vectors("ML-DSA", "sigVer").add(
        "ml-dsa-44",
        (question | {"hashAlg": "SHA2-256"}, {"testPassed": False}),
        signatureInterface="external",
        preHash="preHash",
    )
    clean = as_json([[{"acvVersion": "1.0"}, vectors.prompt], vectors.expected])
    paths, chance, refused = [tmp_path / "prompt", tmp_path / "expected"], random.Random(1), 0
    for _ in range(300):
        documents = json.loads(clean)
        container = chance.choice(list(containers(documents))[1:])
        place = chance.choice(list(container) if isinstance(container, dict) else range(len(container)))
        container[place] = chance.choice([None, True, -8, 1.5, "", "\ud800", [], [[]], {}, {"tests": 1}])
        for path, document in zip(paths, documents, strict=True):
            path.write_text(json.dumps(document))
        try:
            load_vector_set(*paths, Allowance(), Target.default())
        except InvalidInput as error:
            assert str(tmp_path) in str(error)
            refused += 1
    assert 150 < refused < 300
