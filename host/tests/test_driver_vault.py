"""The driver's calls for the vault, with two programs that put a word into a slot and give it back."""

from types import SimpleNamespace

import pytest
from c_vault_support import VaultedCore

from sabrium._backends.native import Program
from sabrium._vault_map import VAULT_APPROVALS, VAULT_SLOTS
from sabrium_compiler import Target, assemble

SOURCES = {
    "put": ".input secret word: 8\n.output.key key: 8\ncopy key, word\nhalt",
    "get": '.input.key key: 8\n.output word: 8\ncopy word, key\n.declassify word, "a test"\nhalt',
}
OURS, THEIRS = 1, 2


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    source, made = tmp_path_factory.mktemp("vault") / "program.sasm", {}
    for name, lines in SOURCES.items():
        source.write_text(lines)
        made[name] = Program(assemble(source, target=Target.named("secure")).to_bytes())
    return made


class Slots(VaultedCore):
    def __init__(self, library, programs, **options):
        super().__init__(library, **options)
        self.digests, self._programs = b"".join(each.digest for each in programs.values()), programs

    def boot(self):
        assert [
            self.do("approve_programs", self.digests, 2),
            self.do("lock_vault"),
            self.do("use_vault", self.vault),
        ] == ["OK"] * 3

    def job(self, name, tag):
        """The word that `put` stores is the tag's."""
        ffi, image = self.ffi, self._programs[name].image
        held = SimpleNamespace(bytes=ffi.new("uint8_t[]", image), image=ffi.new("sabrium_image *"))
        assert self.lib.sabrium_image_parse(held.image, held.bytes, len(image)) == 0
        held.name, held.word = ffi.new("char[]", b"word"), ffi.new("uint8_t[8]", [tag * (name == "put")] * 8)
        side = "input" if name == "put" else "output"
        held.buffer = ffi.new(f"sabrium_{side} *", [held.name, held.word, 8])
        members = {"image": held.image, f"{side}s": held.buffer, f"{side}_count": 1, "slot_tag": tag}
        held.native = ffi.new("sabrium_job *", members)
        return held

    def run(self, name, tag):
        job = self.job(name, tag)
        result = self.do("run", job.native)
        assert result != "OK" or list(job.word) == [tag] * 8
        return result

    def open_among(self, tags):
        results = {tag: self.run("get", tag) for tag in tags}
        assert set(results.values()) <= {"OK", "JOB_KEY_NOT_OPEN"}
        return [tag for tag in tags if results[tag] == "OK"]


@pytest.fixture
def fresh(c_library, programs):
    opened = Slots(c_library, programs)
    yield opened
    assert opened.do("close") == "OK"


@pytest.fixture
def c(fresh):
    fresh.boot()
    assert fresh.run("put", 1) == "OK"
    return fresh


def test_a_list_takes_no_more_than_its_room_and_nothing_once_locked(fresh):
    digests = bytes(32 * (VAULT_APPROVALS + 1))
    assert fresh.do("approve_programs", fresh.digests, 2) == "OK"
    for count in VAULT_APPROVALS - 1, 2**59:
        assert (fresh.do("approve_programs", digests, count), fresh.status().approved_programs) == ("LIST_FULL", 2)
    assert fresh.do("approve_programs", digests, VAULT_APPROVALS - 2) == "OK"
    assert (fresh.do("approve_programs", digests, 1), fresh.status().is_locked) == ("LIST_FULL", False)
    assert [fresh.do("lock_vault"), fresh.do("lock_vault"), fresh.do("approve_programs", digests, 0)] == [
        "OK",
        "OK",
        "LIST_LOCKED",
    ]
    status = fresh.status()
    assert (status.is_locked, status.has_device_secret, status.approved_programs) == (True, True, VAULT_APPROVALS)
    assert [fresh.do("use_vault", fresh.vault), fresh.run("put", 1), fresh.run("get", 1)] == ["OK"] * 3


def test_a_program_runs_only_with_a_vault_a_tag_its_approval_and_the_lock(fresh):
    assert fresh.run("put", 1) == "JOB_NO_VAULT"
    assert [fresh.do("use_vault", fresh.vault), fresh.do("approve_programs", fresh.digests, 1)] == ["OK", "OK"]
    assert (fresh.run("put", 1), fresh.fault) == ("RUN_FAULT", "NOT_APPROVED")
    assert [fresh.do("lock_vault"), fresh.run("put", 0), fresh.run("put", 1)] == ["OK", "JOB_NO_SLOT_TAG", "OK"]
    for _ in range(2):  # the second time it counts as resident
        assert (fresh.run("get", 1), fresh.fault) == ("RUN_FAULT", "NOT_APPROVED")
    assert fresh.run("put", 2) == "OK"


def test_a_core_without_a_vault_names_a_build_with_one(c_library, programs):
    c = Slots(c_library, programs, build="compact")
    calls = [("approve_programs", c.digests, 2), ("lock_vault",), ("use_vault", c.vault), ("close_key", 1)]
    assert {c.do(*each) for each in calls} | {c.run("put", 1)} == {"JOB_MISSING_FEATURE"}
    assert (c.ffi.string(c.report.serving_build), c.do("close")) == (b"secure", "OK")
    assert {c.do(*each) for each in calls} == {"CORE_SILENT"}


def test_the_key_longest_unused_loses_its_slot_and_a_closed_one_frees_it(c):
    tags = list(range(1, VAULT_SLOTS + 3))
    assert {c.run("put", tag) for tag in tags[1:-2]} | {c.run("get", 1), c.run("put", tags[-2])} == {"OK"}
    assert c.open_among(tags) == [1, *tags[2:-1]]
    assert [c.do("close_key", tag) for tag in (4, 4, 2, 0)] == ["OK"] * 4
    assert (c.status().open_keys, c.run("put", tags[-1])) == (VAULT_SLOTS - 1, "OK")
    assert c.open_among(tags) == [1, 3, *tags[4:]]


def test_a_reset_takes_the_keys_and_the_list(c):
    c.reset()
    assert [c.run("get", 1), c.run("put", 1), c.fault] == ["JOB_KEY_NOT_OPEN", "RUN_FAULT", "NOT_APPROVED"]
    c.boot()
    assert [c.run("put", 1), c.run("get", 1)] == ["OK", "OK"]


def test_firmware_hears_of_a_reset_between_approving_and_locking(fresh):
    assert fresh.do("approve_programs", fresh.digests, 2) == "OK"
    fresh.reset()
    assert (fresh.do("lock_vault"), fresh.status().is_locked) == ("CORE_RESET", False)
    fresh.boot()
    assert fresh.run("put", 1) == "OK"


@pytest.mark.parametrize(("taker", "left"), [(OURS, [1]), (THEIRS, [])])
def test_keys_outlast_a_handover_only_if_nobody_came_between(c, taker, left):
    assert [c.do("hand_over_", OURS), c.do("take_over_", taker)] == ["OK", "OK"]
    assert (c.status().open_keys, c.status().is_locked, c.open_among([1])) == (len(left), True, left)


def test_closing_erases_the_key_of_a_run_that_was_abandoned_after_its_end(c):
    job = c.job("put", 2)
    assert c.do("start", job.native) == "PENDING"
    c.pass_time(10_000)
    assert (c.do("close_key", 2), c.status().open_keys, c.open_among([1, 2])) == ("OK", 1, [1])


def test_another_vault_takes_over_the_open_keys(c):
    other = c.ffi.new("sabrium_vault *")
    assert (c.do("use_vault", other), c.open_among([1])) == ("OK", [1])
    assert (c.do("close_key", 1), c.status().open_keys) == ("OK", 0)


def test_an_ignored_access_fails_one_call_and_not_all_later_ones(fresh):
    for call in ("approve_programs", fresh.digests, 2), ("lock_vault",):
        fresh.misuse()
        assert [fresh.do(*call), fresh.do(*call)] == ["CORE_MISUSED", "OK"]
    assert fresh.status().approved_programs == 2
