"""A key object stays in the core when that pays, and nothing of it stays once it is closed or deleted."""

import io
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from bare_core import BareCore

import sabrium
from sabrium._backends.driver import Driver
from sabrium._backends.queue import QueueDriver

KEM, CIPHERTEXT = "ml-kem-512", bytes(768)
both_kinds = pytest.mark.parametrize("pair", ["compact", "server"], indirect=True)


class Pair:
    """Two cores that do the same with different secrets, so that any bit that differs is a trace of one."""

    def __init__(self, build):
        self.bare = BareCore(build, seed=1), BareCore(build, seed=2)
        driver = QueueDriver if build == "server" else Driver
        self.cores = [sabrium.Core(driver(each.backend), "verilator", build, dual_issue=True) for each in self.bare]

    def keys(self, uses):
        keys = [core.generate_key(KEM, seed=bytes([number]) * 64) for number, core in enumerate(self.cores)]
        for key in keys * uses:
            key.decapsulate(CIPHERTEXT)
        return keys

    def traces(self):
        return self.bare[0].differences(self.bare[1])


@pytest.fixture
def pair(request, monkeypatch):
    monkeypatch.setattr("sabrium._schemes.loaded_key._tags", itertools.repeat(1))
    pair = Pair(request.param)
    with pair.cores[0], pair.cores[1]:
        yield pair


@both_kinds
@pytest.mark.parametrize("end", ["close", "delete"])
def test_only_a_key_that_is_used_again_stays_and_only_while_it_lives(pair, end):
    keys = pair.keys(uses=1)
    assert pair.traces() == 0
    for number in 0, 1:
        keys[number].decapsulate(CIPHERTEXT)
    assert pair.traces() > 1000
    keys = [key.close() for key in keys] if end == "close" else None
    assert pair.traces() == 0


@pytest.mark.parametrize("pair", ["compact"], indirect=True)
def test_another_operation_evicts_a_key(pair):
    keys = pair.keys(uses=2)
    assert pair.traces() > 1000
    for core in pair.cores:
        core.kem(KEM).keygen()
    assert pair.traces() == 0
    assert keys[0].decapsulate(CIPHERTEXT) == pair.cores[0].kem(KEM).decaps(keys[0].encode("raw"), CIPHERTEXT)


class Reading(io.RawIOBase):
    """An empty message, whose reading has an effect."""

    def __init__(self, effect):
        self.effect = effect

    def read(self, size):
        self.effect()
        return b""


@both_kinds
@pytest.mark.parametrize("elsewhere", [False, True], ids=["within the run", "by another thread"])
def test_a_key_deleted_during_a_run_is_wiped_after_it(pair, elsewhere):
    core = pair.cores[0]
    public, keys = core.generate_key("ml-dsa-44").public_key(), [core.generate_key(KEM)]
    copy = keys[0]._handle._traces.copy
    assert keys[0].decapsulate(CIPHERTEXT) == keys[0].decapsulate(CIPHERTEXT)
    unloaded, unload = [], core._device.unload_key
    core._device.unload_key = lambda key: (unload(key), unloaded.append(key))

    def delete_elsewhere():
        thread = threading.Thread(target=keys.clear, daemon=True)
        thread.start()
        thread.join(60)
        assert not thread.is_alive() and not unloaded

    with pytest.raises(sabrium.InvalidSignature):
        public.verify(bytes(2420), Reading(delete_elsewhere if elsewhere else keys.clear))
    assert unloaded == [copy] and not any(bytes(copy))


def overhead(core):
    return core.last_run.bus_cycles + core.last_run.wipe_cycles


@pytest.mark.parametrize("build_name", ["compact", "server"])
def test_a_key_used_again_saves_its_transfer_and_keys_in_turn_cost_no_more_than_bytes(open_core, build_name):
    core = open_core("verilator", build_name)
    keys, kem = {name: core.generate_key(KEM) for name in "ab"}, core.kem(KEM)
    wanted = {name: kem.decaps(key.encode("raw"), CIPHERTEXT) for name, key in keys.items()}
    plain = overhead(core)

    def savings(order):
        for name in order:
            assert keys[name].decapsulate(CIPHERTEXT) == wanted[name]
            yield plain - overhead(core)

    assert list(savings("abab")) == [0] * 4
    *_, third, fourth = savings("aaaa")
    assert third == fourth >= keys["a"].scheme.secret_key_size // 8
    assert list(savings("baa"))[-1] == third, "a key that was used again before stays from its first use"
    assert list(savings("bababa"))[-2:] == [0, 0]


def test_a_public_key_stays_too(open_core):
    core = open_core("verilator", "compact")
    key, costs = core.generate_key(KEM), []
    for _ in range(4):
        secret, ciphertext = key.public_key().encapsulate()
        costs.append(core.last_run.bus_cycles)
    assert costs[3] == costs[2] <= costs[1] - key.scheme.public_key_size // 4
    assert key.decapsulate(ciphertext) == secret


def test_a_key_that_never_stayed_is_deleted_without_emptying_the_queue(open_core, monkeypatch):
    core = open_core("verilator", "server")
    unloaded = []
    monkeypatch.setattr(core._device, "unload_key", unloaded.append)
    with core.generate_key(KEM) as key:
        secret, ciphertext = [key.public_key().encapsulate() for _ in range(3)][-1]
        assert key.decapsulate(ciphertext) == secret
    del key
    assert unloaded == []


@pytest.mark.parametrize("build_name", ["compact", "server"])
def test_threads_share_keys_while_others_come_and_go(open_core, build_name):
    core = open_core("verilator", build_name)
    shared = core.generate_key(KEM)

    def exchange(number):
        key = shared if number % 2 else core.generate_key(KEM)
        secret, ciphertext = key.public_key().encapsulate()
        return [key.decapsulate(ciphertext) for _ in range(3)] == [secret] * 3

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(exchange, range(6))) == [True] * 6
