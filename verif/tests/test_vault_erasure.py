"""Who gets the device secret, and that a wipe, zeroize and a reset leave no bit of a secret in the simulator."""

from random import Random

import pytest
from bare_core import MAP
from bare_vault import PASSED
from bare_vault import vaults as vaults
from vault_programs import HALT, KEY, SHOW_KEY, SHOW_SECRET, STORE_KEY, literal

pytestmark = pytest.mark.needs("vault")

SOME_KEY = Random(0).randbytes(len(KEY))
SPREAD = "hash shake256, m[0:1096]\nsqueeze m[1024:1096]\nunpack p[9], sponge, 8\nntt p[9]\n"
MAKE = literal(SPREAD + "halt", entropy=range(32), device_secret=range(32, 64), new_key=KEY)
REMAKE = MAKE.but(key=KEY)


@pytest.fixture
def vault(vaults):
    return vaults[0]


def lock_own_list(vault):
    vault.settle()
    vault.approve(SHOW_SECRET.digest + SHOW_KEY.digest)
    vault.order("LOCK")


def assert_has_no_secret(vault):
    assert "HAS_SECRET" not in vault.vault_status()
    assert vault.use(SHOW_SECRET) == "NO_DEVICE_SECRET"


def test_the_secret_is_taken_at_the_lock_and_not_again(vault):
    vault.restart()
    assert vault.vault_status() == set()
    lock_own_list(vault)
    assert vault.vault_status() == {"LOCKED", "HAS_SECRET"}
    vault.drive(device_secret=32 * [7])
    vault.order("LOCK")
    assert vault.use(SHOW_SECRET) == vault.device_secret


def test_the_hosts_own_reset_opens_the_list_to_no_secret_and_no_key(vault):
    vault.boot(STORE_KEY)
    vault.store_key(SOME_KEY)
    vault.reset()
    lock_own_list(vault)
    assert_has_no_secret(vault)
    assert vault.key_in(0) == "NO_KEY"


@pytest.mark.parametrize("cycle", [0, 1, 300, 600])
def test_a_gap_of_one_cycle_in_valid_withholds_the_secret(vault, cycle):
    vault.reset()
    if cycle:
        vault.wait(cycle)
    vault.drive(withholds_secret=True)
    vault.wait(1)
    vault.drive(withholds_secret=False)
    lock_own_list(vault)
    assert_has_no_secret(vault)


def test_zeroize_before_the_lock_withholds_the_secret(vault):
    vault.restart()
    vault.zeroize()
    lock_own_list(vault)
    assert_has_no_secret(vault)


def test_zeroize_takes_secret_and_keys_until_the_system_restarts(vault):
    programs = STORE_KEY, SHOW_KEY, SHOW_SECRET
    vault.boot(*programs)
    vault.store_key(SOME_KEY)
    vault.write("STATUS", MAP["STATUS_WAS_RESET"])
    vault.drive(withholds_secret=False, zeroizes=True)
    vault.wait(2)
    for _ in range(300):
        assert vault.status() == {"WIPING"}
    vault.drive(zeroizes=False)
    vault.settle()
    assert vault.read("STATUS") & MAP["STATUS_WAS_RESET"]
    vault.order("LOCK")
    assert vault.vault_status() == {"LOCKED", "ZEROIZED"}
    assert_has_no_secret(vault)
    assert vault.key_in(0) == "NO_KEY"
    vault.boot(*programs)
    assert vault.use(SHOW_SECRET) == vault.device_secret


@pytest.mark.parametrize("has_locked", [False, True])
def test_zeroize_erases_a_secret_that_is_still_on_the_pins(vaults, has_locked):
    for vault in vaults:
        vault.restart()
        if has_locked:
            vault.order("LOCK")
        vault.zeroize()
        vault.wait(2)
        vault.drive(withholds_secret=True)
        vault.settle()
    assert vaults[0].differences(vaults[1]) == 0


def test_a_reset_leaves_nothing_of_the_power_up_state_or_of_a_list(vaults):
    for number, vault in enumerate(vaults):
        vault.boot(*(HALT.but(format=number + each) for each in range(MAP["VAULT_APPROVALS"])))
        vault.admits(HALT)
    assert vaults[0].differences(vaults[1]) > 10_000
    for vault in vaults:
        vault.reset()
        vault.settle()
    assert vaults[0].differences(vaults[1]) == 0


def empty_the_slot(vault, slot):
    vault.order("EMPTY_SLOT", slot)


def wipe_all(vault, _):
    vault.command("WIPE_ALL")


def store_a_short_key(vault, slot):
    vault.store_key(SOME_KEY, slot)


@pytest.mark.parametrize("slot", range(MAP["VAULT_SLOTS"]))
@pytest.mark.parametrize("erase", [empty_the_slot, wipe_all, store_a_short_key])
def test_nothing_stays_of_a_used_key_once_its_slot_is_erased(vaults, erase, slot):
    span = range(MAP["VAULT_SLOT_SIZE"])
    make = literal(f"hash shake128, m[0:32]\nsqueeze m[0:{len(span)}]\nhalt", entropy=range(32), new_key=span)
    use = literal(SPREAD + "halt", key=span)
    first, second = vaults
    second.drive(device_secret=list(first.device_secret))
    for vault in vaults:
        vault.boot(make, use, STORE_KEY)
        assert vault.use(make, slot=slot) == vault.use(use, slot=slot) == b""
    assert first.differences(second) > 20_000
    for vault in vaults:
        erase(vault, slot)
        vault.settle()
    assert first.differences(second) == 0


def admit(vault):
    vault.present(REMAKE)


def enclose(vault):
    assert vault.admits(REMAKE)
    vault.order("ENCLOSE", 1)


def start(vault):
    vault.enclose(REMAKE, 1)
    vault.command("START")


def abort(vault):
    start(vault)
    vault.wait(100)
    vault.command("ABORT")


def release(vault):
    start(vault)
    assert vault.settle() == PASSED
    vault.command("WIPE_WORK")


def empty(vault):
    vault.order("EMPTY_SLOT", 1)


def zeroize(vault):
    start(vault)
    vault.wait(100)
    vault.zeroize()


ACTIVITIES = pytest.mark.parametrize("begin", [admit, enclose, start, abort, release, empty, zeroize])


def with_a_key(vault, begin):
    vault.boot(MAKE, REMAKE)
    assert vault.use(MAKE, slot=1) == b""
    begin(vault)


@pytest.fixture
def cycles(request, vaults, begin):
    """Those of an activity: the first few, the last few, and a sample between."""
    vault = vaults[0]
    with_a_key(vault, begin)
    began = vault.clock()
    while vault.status() & {"RUNNING", "WIPING"}:
        assert vault.clock() - began < 10_000
    end = vault.clock() - began + 2
    stride = 1 if request.config.getoption("--every-cycle", default=False) else 101
    return sorted({*range(1, 4), *range(1, end, stride), *range(end - 8, end)})


@ACTIVITIES
def test_zeroize_in_any_cycle_leaves_no_secret(vaults, begin, cycles):
    first, second = vaults
    for cycle in cycles:
        for vault in vaults:
            with_a_key(vault, begin)
            vault.wait(cycle)
            vault.zeroize()
            vault.wait(2)
            assert vault.settle() == set()
            assert (vault.vault_status(), vault.full_slots()) == ({"LOCKED", "ZEROIZED"}, set())
        assert first.differences(second) == 0, f"after zeroize in cycle {cycle}"


@ACTIVITIES
def test_a_reset_in_any_cycle_gives_a_core_as_new(vaults, begin, cycles):
    vault, fresh = vaults
    fresh.drive(withholds_secret=True)
    fresh.reset()
    fresh.settle()
    for cycle in cycles:
        with_a_key(vault, begin)
        vault.wait(cycle)
        vault.reset()
        assert vault.settle() == set()
        assert vault.differences(fresh) == 0, f"after a reset in cycle {cycle}"
