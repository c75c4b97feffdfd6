"""A job queue under mixed jobs, resets and secrets: the right result or an error, and nothing left behind."""

import itertools
from random import Random

import pytest
from bare_core import BareCore

import sabrium
from sabrium._backends.native import Program
from sabrium._backends.protocol import Request
from sabrium._backends.queue import QueueDriver
from sabrium._native import ffi, lib
from sabrium_compiler import assemble, model
from verif import soak
from verif.operations import Case

DIGEST = """
.input secret key: 400
.output secret digest: 400
    begin shake256
    absorb key
    absorb.message
    finish
    squeeze digest
    halt
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    source = tmp_path_factory.mktemp("queue") / "digest.sasm"
    source.write_text(DIGEST)
    return assemble(source)


class Driven:
    def __init__(self, seed):
        self.bare = BareCore("server", seed)
        self.driver = QueueDriver(self.bare.backend)
        self.core = sabrium.Core(self.driver, "verilator", "server", dual_issue=True)

    def window(self):
        return ffi.buffer(self.bare.backend.memory.bytes, self.bare.backend.memory.size)[:]


@pytest.fixture
def pair():
    first, second = Driven(1), Driven(2)
    with first.core, second.core:
        yield first, second


def request_for(image, random):
    return Request(Program(image.to_bytes()), {"key": random.randbytes(400)}, prefix=random.randbytes(600))


def expected(image, request):
    return model.run(image, request.inputs, request.prefix).outputs


def test_jobs_leave_nothing_in_the_cores_the_manager_or_the_window(pair, image):
    for seed, each in enumerate(pair):
        requests = [request_for(image, Random(f"{seed}/{number}")) for number in range(3)]
        assert each.driver.run_all(requests)[0] == [expected(image, request) for request in requests]
    first, second = pair
    assert first.bare.differences(second.bare) == 0
    assert first.window() == second.window()


def test_a_key_stays_only_until_it_is_unloaded(pair, monkeypatch):
    monkeypatch.setattr("sabrium._schemes.loaded_key._tags", itertools.repeat(1))
    first, second = pair
    kems = [each.core.kem("lightsaber") for each in pair]
    one, other = (kem.load_secret_key(kem.keygen(bytes([number]) * 96)[1]) for number, kem in enumerate(kems))
    with one, other:
        for kem, key in zip(kems, (one, other), strict=True):
            kem.decaps(key, bytes(kem.scheme.ciphertext_size))
        assert first.bare.differences(second.bare) > 1000
        assert first.window() == second.window()
    assert first.bare.differences(second.bare) == 0


def test_a_reset_at_any_time_ends_each_job_once(pair, image):
    driven, random, endings = pair[0], Random(0), set()
    for cycle in range(0, 1700, 53):
        requests = [request_for(image, random) for _ in range(3)]
        tickets = [driven.driver.submit(request) for request in requests]
        for _ in range(cycle // 100):
            lib.sabrium_advance(driven.driver._core, 100)
        driven.bare.wait(1 + cycle % 100)
        driven.bare.reset()
        for request, ticket in zip(requests, tickets, strict=True):
            try:
                while (outputs := ticket.step()) is None:
                    pass
                assert outputs == expected(image, request)
                endings.add("right")
            except sabrium.BackendError as error:
                endings.add(str(error))
            ticket.close()
    assert endings == {"right", "the core was reset during the operation"}


def test_a_short_soak(open_core):
    assert soak.soak(open_core("verilator", "server"), 48, seed=1) == {True: 48}


def test_the_soak_notices_a_wrong_result(monkeypatch, capsys):
    wrong = Case("ml-kem-512", "keygen", "1", {"seed": bytes(64)}, {"pk": b"", "sk": b""})
    monkeypatch.setattr(soak, "random_case", lambda *_: wrong)
    assert soak.main(["--build", "server", "--cases", "2"]) == 1
    assert "0 of 2 jobs equal PQClean" in capsys.readouterr().out
