"""What the host can reach around an approved program, and what the vault gives that program."""

from random import Random

import pytest
from bare_core import MAP
from bare_vault import FAULTED, PASSED, REFUSED
from bare_vault import vault as vault
from vault_programs import EVERYWHERE, HALT, KEY, SHOW_ENTROPY, SHOW_KEY, SHOW_SECRET, STORE_KEY, literal

pytestmark = pytest.mark.needs("vault")

SPAN = range(128, 192)
FILL = "write m, 0x5555\n"
REFUSE = 'write m[0:2], 1\ncompare m[0:2], m[2:4], f\nrefuse f, "always"\n'
SOME_KEY = Random(0).randbytes(len(KEY))
PATIENCE = 2**16 - 1


def only(span, data):
    """All of byte memory, if it holds nothing else."""
    return (bytes(span.start) + data).ljust(len(EVERYWHERE), b"\0")


@pytest.mark.parametrize("span", [SPAN, range(8), range(16376, 16384), range(128, 128)], ids=str)
def test_the_host_writes_just_the_inputs(vault, span):
    program = HALT.but(inputs=span, outputs=EVERYWHERE)
    vault.boot(program)
    vault.enclose(program)
    vault.write_bytes(span.start, b"\x55" * len(span))
    assert not vault.misused()
    for outside in (range(span.start), range(span.stop, len(EVERYWHERE))):
        vault.write_bytes(outside.start, b"\xff" * len(outside))
        assert vault.misused() == bool(outside)
    assert vault.run() == PASSED
    assert vault.read_span(EVERYWHERE) == only(span, b"\x55" * len(span))


@pytest.mark.parametrize("span", [SPAN, range(8), range(16376, 16384), range(128, 128)], ids=str)
def test_the_host_reads_just_the_outputs(vault, span):
    program = literal(FILL + "halt", outputs=span)
    vault.boot(program)
    vault.enclose(program)
    assert vault.run() == PASSED
    assert vault.read_span(span) == b"\x55" * len(span)
    assert not vault.misused()
    assert vault.read_span(EVERYWHERE) == only(span, b"\x55" * len(span))
    assert vault.misused()


def test_outputs_cannot_be_read_before_the_run_or_during_it(vault):
    program = literal(FILL + "halt", inputs=SPAN, key=KEY, new_key=KEY, outputs=EVERYWHERE)
    vault.boot(STORE_KEY, program)
    vault.store_key(SOME_KEY)
    vault.enclose(program)
    vault.write_bytes(SPAN.start, b"\xff" * len(SPAN))
    assert not any(vault.read_span(EVERYWHERE))
    vault.command("START")
    seen = []
    while (word := vault.read_bytes(KEY.start, 4), vault.status())[1] != PASSED:
        seen.append(word)
    assert len(seen) > 200
    assert set(seen) == {bytes(4)}


def test_a_refusal_shows_nothing_and_stores_no_key(vault):
    program = literal(FILL + REFUSE + "halt", outputs=EVERYWHERE, new_key=KEY)
    vault.boot(STORE_KEY, SHOW_KEY, program)
    vault.store_key(SOME_KEY)
    vault.enclose(program)
    assert vault.run() == REFUSED
    assert not any(vault.read_span(EVERYWHERE))
    vault.release()
    assert vault.key_in(0) == SOME_KEY


@pytest.mark.parametrize("ending", ["halt", REFUSE + "halt"], ids=["passed", "refused"])
def test_only_a_wipe_follows_a_run(vault, ending):
    program = literal("attempt\n" + ending, inputs=SPAN, outputs=SPAN)
    vault.boot(program)
    vault.enclose(program)
    verdict = vault.run()
    for attempt in (
        lambda: vault.command("START"),
        lambda: vault.command("ABORT"),
        lambda: vault.write_bytes(SPAN.start, b"late"),
        lambda: vault.load_program(HALT, 100),
        *(lambda order=order: vault.order(order) for order in ("ADMIT", "ENCLOSE", "EMPTY_SLOT", "LOCK")),
    ):
        attempt()
        assert vault.misused()
        assert (vault.status(), vault.read("ATTEMPTS")) == (verdict, 1)
        assert "ENCLOSED" in vault.vault_status()
    assert not any(vault.read_span(SPAN))


def test_no_instruction_is_written_and_no_order_taken_before_the_run(vault):
    program = literal(FILL + "halt", outputs=SPAN)
    vault.boot(program)
    vault.enclose(program)
    for attempt in (lambda: vault.load_program(HALT), lambda: vault.order("ADMIT"), lambda: vault.order("EMPTY_SLOT")):
        attempt()
        assert vault.misused()
    assert vault.run() == PASSED
    assert vault.read_span(SPAN) == b"\x55" * len(SPAN)


def leave_bytes(vault):
    vault.write_bytes(SPAN.start, b"left")


def leave_kept_bytes(vault):
    leave_bytes(vault)
    vault.write("KEEP", len(EVERYWHERE))
    vault.release()


def leave_a_polynomial(vault):
    vault.load_program(literal("hash shake128\nunpack p[0], sponge, 8\nhalt"), 100)
    vault.write("ENTRY", 100)
    assert vault.run() == PASSED


@pytest.mark.parametrize("leave", [leave_bytes, leave_kept_bytes, leave_a_polynomial])
def test_an_enclosure_begins_with_nothing_of_the_hosts(vault, leave):
    program = literal("pack m[1024:1280], p[0], 8\nhalt", outputs=range(1280))
    vault.boot(program)
    assert vault.admits(program)
    vault.release()
    leave(vault)
    vault.order("ENCLOSE")
    vault.settle()
    assert vault.run() == PASSED
    assert not any(vault.read_span(program.outputs))


def test_a_clean_core_is_enclosed_without_a_wipe(vault):
    vault.boot(SHOW_SECRET)
    assert vault.use(SHOW_SECRET) == vault.device_secret
    vault.order("ENCLOSE")
    assert vault.status() == set()
    assert vault.run() == PASSED


def pass_(vault):
    assert vault.run() == PASSED


def exceed_the_limit(vault):
    vault.write("CYCLE_LIMIT", 100)
    assert (vault.run(), vault.fault()) == (FAULTED, "CYCLE_LIMIT")


def abort(vault):
    vault.command("START")
    vault.wait(100)
    vault.command("ABORT")
    assert (vault.settle(), vault.fault()) == (FAULTED, "ABORTED")


def abort_while_entropy_is_awaited(vault):
    vault.entropy_delay = 1000
    abort(vault)


def never_start(vault):
    vault.wait(100)


@pytest.mark.parametrize("end", [pass_, exceed_the_limit, abort, abort_while_entropy_is_awaited, never_start])
def test_keep_spares_nothing_of_an_enclosure(vault, end):
    program = literal("write m[2048:16384], 1\nhalt", key=KEY, device_secret=range(32), entropy=range(32, 64))
    vault.boot(STORE_KEY, program)
    vault.store_key(SOME_KEY)
    vault.enclose(program)
    vault.write("KEEP", len(EVERYWHERE))
    end(vault)
    assert "ENCLOSED" in vault.vault_status()
    vault.release()
    assert vault.read("KEEP") == len(EVERYWHERE)
    assert not any(vault.read_span(EVERYWHERE))


def test_the_vault_gives_each_secret_in_its_span_and_nothing_else(vault):
    program = HALT.but(key=KEY, device_secret=range(64, 96), entropy=range(16360, 16384), outputs=EVERYWHERE)
    vault.boot(STORE_KEY, program)
    vault.store_key(SOME_KEY)
    memory = vault.use(program)
    expected = bytearray(only(KEY, SOME_KEY))
    expected[64:96], expected[16360:] = vault.device_secret, vault.entropy_given
    assert memory == expected


def test_a_program_that_is_not_enclosed_gets_nothing(vault):
    program = HALT.but(key=KEY, device_secret=range(2048, 2080), entropy=range(2080, 2088))
    vault.boot(STORE_KEY, program)
    vault.store_key(SOME_KEY)
    assert vault.admits(program)
    vault.release()
    assert vault.run() == PASSED
    assert not any(vault.read_span(EVERYWHERE))
    assert not vault.entropy_given


@pytest.mark.parametrize("delay", [0, 1, 7, PATIENCE])
def test_slow_entropy_arrives_whole(vault, delay):
    program = SHOW_ENTROPY if delay < PATIENCE else HALT.but(entropy=range(8), outputs=range(8))
    vault.boot(program)
    vault.entropy_delay = delay
    vault.enclose(program)
    vault.command("START")
    vault.wait(2 * delay)
    assert vault.settle() == PASSED
    assert vault.read_span(program.outputs) == vault.entropy_given


@pytest.mark.parametrize("words_given", [0, 5])
def test_entropy_that_is_missing_or_stalls_is_a_fault(vault, words_given):
    vault.boot(SHOW_ENTROPY)
    vault.enclose(SHOW_ENTROPY)
    vault.entropy_delay = 20
    vault.command("START")
    while len(vault.entropy_given) < 4 * words_given:
        vault.wait(1)
    vault.entropy_delay = PATIENCE + 1
    assert (vault.settle(), vault.fault()) == (FAULTED, "NO_ENTROPY")
    assert len(vault.entropy_given) == 4 * words_given
    assert not any(vault.read_span(SHOW_ENTROPY.outputs))
    vault.release()
    vault.entropy_delay, vault.entropy_given = 0, b""
    assert vault.use(SHOW_ENTROPY) == vault.entropy_given


def test_each_slot_keeps_a_key_of_the_greatest_length(vault):
    span = range(8, 8 + MAP["VAULT_SLOT_SIZE"])
    store, show = HALT.but(inputs=span, new_key=span), HALT.but(key=span, outputs=span)
    keys = [Random(slot).randbytes(len(span)) for slot in range(MAP["VAULT_SLOTS"])]
    vault.boot(store, show)
    for slot, key in enumerate(keys):
        vault.use(store, key, slot)
        assert vault.full_slots() == set(range(slot + 1))
    vault.order("EMPTY_SLOT", 2)
    assert vault.status() == {"WIPING"}
    vault.settle()
    assert vault.full_slots() == {0, 1, 3, 4}
    assert [vault.use(show, slot=slot) for slot in range(len(keys))] == [*keys[:2], "NO_KEY", *keys[3:]]


@pytest.mark.parametrize("difference", [-8, 8])
def test_a_key_of_another_length_is_no_key(vault, difference):
    program = SHOW_KEY.but(key=range(KEY.start, KEY.stop + difference))
    vault.boot(STORE_KEY, SHOW_KEY, program)
    vault.store_key(SOME_KEY)
    assert (vault.use(program), vault.use(SHOW_KEY)) == ("NO_KEY", SOME_KEY)


def test_wipe_all_empties_the_slots_and_keeps_the_secret(vault):
    vault.boot(STORE_KEY, SHOW_KEY, SHOW_SECRET)
    vault.store_key(SOME_KEY, 4)
    vault.release("WIPE_ALL")
    assert (vault.full_slots(), vault.key_in(4), vault.use(SHOW_SECRET)) == (set(), "NO_KEY", vault.device_secret)


@pytest.mark.parametrize("gap", range(4))
def test_a_key_arrives_whole_between_the_hosts_writes(vault, gap):
    program = HALT.but(inputs=SPAN, key=KEY, outputs=range(KEY.stop))
    vault.boot(STORE_KEY, program)
    vault.store_key(SOME_KEY)
    vault.use(program)
    vault.order("ENCLOSE")
    for address in SPAN[:16:4]:
        vault.write_bytes(address, b"host")
        if gap:
            vault.wait(gap)
    assert vault.run() == PASSED
    assert vault.read_span(program.outputs) == (bytes(SPAN.start) + 4 * b"host").ljust(KEY.start, b"\0") + SOME_KEY
