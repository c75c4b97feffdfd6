"""`sabrium acvp`: what it counts as passed, which files it finds, and the responses that it writes."""

import gzip
import json

import pytest
from acvp_support import Vectors, key_generation, keys, save, with_bit_flipped
from cli_support import Cli

RUN = "acvp --jobs 1"


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture
def vectors():
    return key_generation()


def summary(outcome):
    return outcome.status, outcome.out.splitlines()[-1]


def test_the_report_has_a_line_for_each_group(cli):
    key_generation("ml-dsa-44", "ml-dsa-65").save(cli.folder)
    assert cli.succeeds(f"{RUN} prompt.json").out.splitlines() == [
        "prompt.json: ML-DSA keyGen FIPS204",
        "  compared with expectedResults.json",
        "  tgId 1 (ML-DSA-44 key generation): 2 passed",
        "  tgId 2 (ML-DSA-65 key generation): 2 passed",
        "",
        "4 cases: 4 passed",
    ]


def test_a_terminal_shows_a_bar_and_the_report_stays_clean(cli, vectors, monkeypatch):
    vectors.save(cli.folder)
    plain = cli.succeeds(f"{RUN} .")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    on_terminal = cli.succeeds(f"{RUN} .")
    assert "2/2" in on_terminal.err
    assert "2/2" not in plain.err
    assert on_terminal.out == plain.out


@pytest.mark.parametrize(
    ("name", "change", "told"),
    [
        ("pk", lambda pk: with_bit_flipped(pk, 0), "pk differs from byte 0: "),
        ("sk", lambda sk: with_bit_flipped(sk, -1), "sk differs from byte 2559: "),
        ("sk", lambda sk: sk[:-1], "sk has 2,560 bytes, expected 2,559"),
        ("pk", lambda pk: b"", "pk has 1,312 bytes, expected 0"),
    ],
)
def test_a_difference_fails_its_case_and_the_response_keeps_the_cores_answer(cli, vectors, name, change, told):
    right = vectors.response
    vectors.answers[1][name] = change(vectors.answers[1][name])
    vectors.save(cli.folder)
    outcome = cli(f"{RUN} . --response response.json")
    assert outcome.status == 1
    assert f"    tcId 2: {told}" in outcome.out
    assert "\n2 cases: 1 passed, 1 FAILED\n" in outcome.out
    assert json.loads((cli / "response.json").read_text()) == right


def test_a_key_that_the_core_refuses_fails_even_without_expected_results(cli):
    _, sk = keys("ml-dsa-44")
    cases = (({"sk": key, "message": b"m"}, {}) for key in (sk[:128] + b"\xff" + sk[129:], sk))
    save(cli / "prompt.json", Vectors("ML-DSA", "sigGen").add("ml-dsa-44", *cases, deterministic=True).prompt)
    outcome = cli(f"{RUN} .")
    assert summary(outcome) == (1, "2 cases: 1 FAILED, 1 run without an expected result")
    assert "tcId 1: no answer: this is not a valid ml-dsa-44 secret key" in outcome.out


def test_cases_without_an_expected_result_are_not_passed(cli, vectors):
    save(cli / "prompt.json", vectors.prompt)
    assert summary(cli(f"{RUN} .")) == (0, "2 cases: 2 run without an expected result")
    del vectors.answers[0]
    vectors.save(cli.folder)
    assert "expectedResults.json has no result for tgId 1, tcId 1" in cli.refuses(f"{RUN} .")
    assert summary(cli(f"{RUN} . --no-compare")) == (0, "2 cases: 2 run without an expected result")


def test_results_are_matched_by_number_and_not_by_order(cli):
    vectors = key_generation("ml-dsa-44", "ml-dsa-65")
    vectors.answers.reverse()
    vectors.expected["testGroups"].reverse()
    vectors.save(cli.folder)
    assert summary(cli(f"{RUN} .")) == (0, "4 cases: 4 passed")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("algorithm", "LMS"),
        ("mode", "encapDecap"),
        ("revision", "FIPS204-tr2"),
        ("parameterSet", "ML-KEM-512"),
        ("parameterSet", "dilithium2"),
        ("testType", "GDT"),
    ],
)
def test_what_cannot_run_is_never_passed(cli, vectors, name, value):
    for members in [vectors.prompt, vectors.expected] if name in vectors.prompt else [vectors.group]:
        members[name] = value
    vectors.save(cli.folder)
    outcome = cli(f"{RUN} . --allow-unsupported")
    assert summary(outcome) == (1, "2 cases: 2 NOT SUPPORTED")
    assert f"    2 cases not run: {name} '{value}' is not supported\n" in outcome.out


def test_the_supported_groups_run_beside_the_others(cli, vectors):
    right = vectors.response
    vectors.add("ml-dsa-99", ({"seed": b""}, {})).save(cli.folder)
    assert summary(cli(f"{RUN} .")) == (1, "3 cases: 2 passed, 1 NOT SUPPORTED")
    cli.succeeds(f"{RUN} . --allow-unsupported --response response.json")
    assert json.loads((cli / "response.json").read_text()) == right


def test_a_files_text_cannot_forge_the_report(cli, vectors):
    save(cli / "prompt.json", vectors.prompt | {"algorithm": "[bold]\x1b[2J\n2 cases: 2 passed\n"})
    first, *others = cli(f"{RUN} .").out.splitlines()
    assert first == r"prompt.json: [bold]\x1b[2J\n2 cases: 2 passed\n keyGen FIPS204"
    assert "2 cases: 2 passed" not in others


def test_cases_that_are_left_out_are_counted(cli):
    key_generation("ml-dsa-44", "ml-dsa-65").save(cli.folder)
    assert summary(cli(f"{RUN} . --cases 1")) == (0, "4 cases: 2 passed, 2 left out")


def test_two_simulators_give_the_same_report_and_response(cli):
    vectors = key_generation("ml-dsa-87", "ml-dsa-44")
    vectors.answers[0]["pk"] = b""
    vectors.save(cli.folder)
    one, two = (cli(f"acvp . --jobs {jobs} --response -") for jobs in (1, 2))
    assert "4 cases: 3 passed, 1 FAILED" in one.err
    assert one == two


def test_a_folder_is_searched_and_each_prompt_gets_a_response(cli, vectors):
    other = key_generation("ml-dsa-65")
    vectors.save(cli / "sets/a", ".json.gz")
    save(cli / "sets/a/prompt.json", vectors.prompt)  # an unpacked copy does not run twice
    save(cli / "sets/b/c/Level3.Prompt.JSON", other.prompt)
    save(cli / "sets/b/c/level3.expectedResults.json.gz", other.expected)
    for stray in ("registration.json", "._prompt.json", "prompt.txt", "expectedResults.json"):
        (cli / "sets/b/c" / stray).write_text("not JSON")
    for again in ("", "--force"):
        assert "\n4 cases: 4 passed\n" in cli.succeeds(f"{RUN} sets --response sets {again}").out
    responses = {path.name: json.loads(path.read_text()) for path in (cli / "sets").glob("*.json")}
    assert responses == {"a-response.json": vectors.response, "b-c-Level3.response.json": other.response}


def test_a_prompt_of_any_name_is_compared_with_the_results_beside_it_or_named(cli, vectors):
    save(cli / "mine.txt", vectors.prompt)
    save(cli / "elsewhere/answers", vectors.expected)
    assert summary(cli(f"{RUN} mine.txt --expected elsewhere/answers")) == (0, "2 cases: 2 passed")
    save(cli / "expectedResults.json.gz", vectors.expected)
    assert summary(cli(f"{RUN} mine.txt")) == (0, "2 cases: 2 passed")


def test_a_wrapped_prompt_gets_a_wrapped_response(cli, vectors):
    save(cli / "prompt.json", [{"acvVersion": "1.0", "jwt": "not to be repeated"}, vectors.prompt])
    cli.succeeds(f"{RUN} . --response answer.json.gz")
    assert json.loads(gzip.decompress((cli / "answer.json.gz").read_bytes())) == [
        {"acvVersion": "1.0"},
        vectors.response,
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a --response a/prompt.json --force", "it is an input of this command"),
        ("a --response a/expectedResults.json --force", "it is an input of this command"),
        ("a --response b/prompt.json", "it already exists"),
        ("a --response nowhere/response.json", "its folder does not exist"),
        (". --response response.json", "there are 2 prompts, so --response must name an existing folder"),
        (". --expected a/expectedResults.json", "--expected is for one prompt"),
        ("a --expected a/expectedResults.json --no-compare", "not both"),
        ("a --expected nothing.json", "cannot read nothing.json: No such file"),
        ("nothing", "cannot read nothing: No such file"),
        ("empty", "found no prompt in empty"),
        ("a/expectedResults.json", "is this a file of results"),
        ("a --backend none", "none"),
    ],
)
def test_a_mistaken_command_is_refused(cli, vectors, arguments, cause):
    for folder in "ab":
        vectors.save(cli / folder)
    (cli / "empty").mkdir()
    assert cause in cli.refuses(f"{RUN} {arguments}")
