"""The list of approved programs, and what the vault admits by it."""

from random import Random

import pytest
from bare_core import MAP
from bare_vault import FAULTED, PASSED, field
from bare_vault import vault as vault
from vault_programs import HALT, SPANS, literal

pytestmark = pytest.mark.needs("vault")

INPUT, OUTPUT = range(64, 72), range(72, 80)
COPY = literal(
    "write m[72:80], 0x1111\nwrite m[72:80], 0x2222\ncopy m[72:76], m[64:68]\nhalt", inputs=INPUT, outputs=OUTPUT
)
COPIED = b"abcd\x22\x22\x22\x22"


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def lock_on(vault, digests):
    vault.restart()
    vault.approve(digests)
    vault.order("LOCK")
    assert not vault.misused()


def test_a_locked_list_takes_no_more(vault):
    vault.boot(HALT)
    vault.approve(COPY.digest)
    assert vault.misused()
    assert (vault.approved(), vault.admits(COPY), vault.admits(HALT)) == (1, False, True)


def test_only_a_reset_opens_and_empties_the_list(vault):
    vault.boot(HALT)
    vault.release("WIPE_ALL")
    vault.zeroize()
    vault.settle()
    assert "LOCKED" in vault.vault_status()
    assert vault.admits(HALT)
    vault.restart()
    assert (vault.vault_status(), vault.approved()) == (set(), 0)
    vault.order("LOCK")
    assert not vault.admits(HALT)


def test_an_open_list_admits_nothing(vault):
    vault.restart()
    vault.approve(HALT.digest)
    assert not vault.admits(HALT)
    vault.order("LOCK")
    assert vault.admits(HALT)


def test_a_full_list_takes_no_more_and_is_searched_to_its_end(vault):
    vault.restart()
    vault.approve(HALT.digest + Random(0).randbytes(32 * (MAP["VAULT_APPROVALS"] - 2)) + COPY.digest)
    assert not vault.misused()
    excess = HALT.but(outputs=OUTPUT)
    vault.approve(excess.digest)
    assert vault.misused()
    vault.order("LOCK")
    assert vault.approved() == MAP["VAULT_APPROVALS"]
    assert [vault.admits(program) for program in (HALT, COPY, excess)] == [True, True, False]


@pytest.mark.parametrize("length", range(4, 32, 4))
def test_a_partial_digest_approves_nothing(vault, length):
    lock_on(vault, HALT.digest + COPY.digest[:length])
    vault.approve(COPY.digest[length:])
    assert (vault.approved(), vault.admits(COPY), vault.admits(HALT)) == (1, False, True)


def test_a_digest_must_agree_in_every_bit(vault):
    for first in (0, 1):
        lock_on(vault, b"".join(flipped(COPY.digest, bit) for bit in range(first, 256, 2)))
        assert not vault.admits(COPY)


@pytest.mark.parametrize("offset", [4, 8, 16, 24])
def test_a_digest_across_two_entries_is_none(vault, offset):
    lock_on(vault, bytes(offset) + COPY.digest + bytes(32 - offset))
    assert not vault.admits(COPY)


def test_any_change_of_manifest_or_code_is_refused(vault):
    vault.boot(COPY)
    random, whole = Random(0), bytes(COPY)
    for byte in range(len(whole)):
        assert not vault.admits(flipped(whole, 8 * byte + random.randrange(8))), f"byte {byte}"
    for name in SPANS:
        span = getattr(COPY, name)
        assert not vault.admits(COPY.but(**{name: range(span.start, span.stop + 8)})), name
    assert vault.use(COPY, b"abcdefgh") == COPIED


UNSOUND = {
    "another format": (HALT.but(format=2), 0),
    "no instructions": (HALT.but(words=()), 0),
    "past the end": (COPY, 1024 - len(COPY.words) + 1),
    "a key too long": (HALT.but(new_key=range(MAP["VAULT_SLOT_SIZE"] + 8)), 0),
}


@pytest.mark.parametrize("case", UNSOUND)
def test_an_unsound_manifest_is_refused_though_approved(vault, case):
    program, entry = UNSOUND[case]
    vault.boot(program)
    assert not vault.admits(program, entry)


def test_a_program_runs_at_any_entry_and_may_fill_the_memory(vault):
    longest = COPY.but(words=literal("attempt").words * (1024 - len(COPY.words)) + COPY.words)
    vault.boot(COPY, longest)
    for program, entry in ((COPY, 1), (COPY, 511), (COPY, 1024 - len(COPY.words)), (longest, 0)):
        assert vault.use(program, b"abcdefgh", entry=entry) == COPIED


def test_the_cycle_limit_does_not_cut_an_admission(vault):
    vault.boot(COPY)
    vault.write("CYCLE_LIMIT", 2)
    assert vault.admits(COPY)


def test_a_refusal_ends_the_admission_before_and_leaves_nothing_that_passes(vault):
    vault.boot(HALT)
    assert vault.admits(HALT)
    assert not vault.admits(COPY, entry=100)
    assert field(vault.read("FAULT"), "FAULT_ADDRESS") == 100
    vault.order("ENCLOSE")
    assert vault.misused()
    assert "ENCLOSED" not in vault.vault_status()
    assert (vault.run(), vault.fault()) == (FAULTED, "ILLEGAL_INSTRUCTION")


def test_the_host_can_change_nothing_during_an_admission(vault):
    """What is copied must be what was hashed."""
    program = COPY.but(words=literal("attempt").words * 40 + COPY.words)
    vault.boot(program)
    meddlings = (
        lambda: vault.write_bytes(len(bytes(program)) - 24, HALT.words[0].to_bytes(4, "little")),
        lambda: vault.load_program(HALT, 1),
        lambda: vault.write("ENTRY", 7),
        lambda: vault.command("ABORT"),
        lambda: vault.command("WIPE_WORK"),
        lambda: vault.order("ENCLOSE"),
    )
    for meddle in meddlings:
        vault.present(program)
        tries = 0
        while True:
            meddle()
            if "RUNNING" not in vault.status():
                break
            assert vault.misused()
            tries += 1
        assert tries > 5
        vault.settle()
        vault.release()
        vault.misused()
    assert vault.use(program, b"abcdefgh") == COPIED


@pytest.mark.parametrize("place", range(9, 15))
@pytest.mark.parametrize("part", range(3))
def test_a_write_over_an_instruction_ends_the_admission(vault, place, part):
    vault.boot(COPY)
    assert vault.admits(COPY, entry=10)
    vault.write_word(MAP["WINDOW_PROGRAM"] + 16 * place + 4 * part, 0)
    vault.order("ENCLOSE")
    is_inside = 10 <= place < 10 + len(COPY.words)
    assert vault.misused() == is_inside
    assert vault.vault_status() & {"ADMITTED", "ENCLOSED"} == (set() if is_inside else {"ADMITTED", "ENCLOSED"})


def test_wipe_all_ends_the_admission_and_wipe_work_does_not(vault):
    vault.boot(COPY)
    assert vault.admits(COPY)
    vault.release("WIPE_WORK")
    assert "ADMITTED" in vault.vault_status()
    vault.release("WIPE_ALL")
    assert "ADMITTED" not in vault.vault_status()


def test_entry_does_not_move_an_enclosed_program(vault):
    vault.boot(COPY)
    vault.enclose(COPY, entry=10)
    vault.write_bytes(INPUT.start, b"abcdefgh")
    vault.write("ENTRY", 10 + len(COPY.words) - 1)
    assert vault.run() == PASSED
    assert vault.read_span(OUTPUT) == COPIED


def jump_by(distance):
    return literal("here: jump here").words[0] | distance % 2**16 << 16


STRAYS = {
    "off its end": (literal("attempt").words[0], 13),
    "forwards": (jump_by(20), 32),
    "backwards": (jump_by(-3), 9),
}


@pytest.mark.parametrize("case", STRAYS)
def test_a_program_that_strays_is_stopped_before_the_hosts_halt(vault, case):
    last, place = STRAYS[case]
    program = HALT.but(words=(*COPY.words[:2], last), outputs=OUTPUT)
    vault.boot(program)
    vault.load_program(HALT, place)
    vault.enclose(program, entry=10)
    assert (vault.run(), vault.fault()) == (FAULTED, "OUT_OF_RANGE")
    assert field(vault.read("FAULT"), "FAULT_ADDRESS") == place
    assert vault.read_span(OUTPUT) == bytes(8)


@pytest.mark.parametrize("word", [0, 5, 7, 1 | 1 << 3, 1 | 1 << 31, 1 | 5 << 8, 4 | 7 << 8])
def test_a_malformed_order_is_ignored(vault, word):
    vault.restart()
    vault.write("VAULT_COMMAND", word)
    assert vault.misused()
    assert (vault.status(), vault.vault_status()) == (set(), set())


def test_a_busy_core_takes_no_order_and_no_approval(vault):
    vault.restart()
    vault.load_program(literal("here: jump here"))
    for command in ("START", "ABORT"):
        vault.command(command)
        vault.approve(HALT.digest)
        vault.order("LOCK")
        assert vault.misused()
    vault.settle()
    assert (vault.vault_status(), vault.approved()) == (set(), 0)
