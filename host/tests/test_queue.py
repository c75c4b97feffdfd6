"""Python's calls on a build with a job queue."""

import io
from concurrent.futures import as_completed
from random import Random

import pytest
from host_images import ENDLESS, HALT, HASH_MESSAGE, assert_usable, constant, digest_of, echo, result, source

import sabrium
from sabrium_compiler import Image, assemble, model
from sabrium_compiler.isa import encode

PART = 16384  # bytes of a message that the driver gives at once
REFUSING = """
.buffer one: 8
.buffer two: 8
.flag differ
write one, 1
write two, 2
compare one, two, differ
refuse differ, "not today"
halt
"""
PEEK = Image((encode("copy", source=0, target=8192, length=8192), HALT), (result("seen", 8192, 8192),))


@pytest.fixture(scope="module")
def server():
    with sabrium.open(build="server") as core:
        yield core


@pytest.mark.parametrize("length", [*range(10), 247, 248, 249, 500, PART - 1, PART, PART + 1, 2 * PART, 2 * PART + 5])
def test_every_byte_of_a_message_is_hashed(server, length):
    message = Random(length).randbytes(length)
    assert server.run(HASH_MESSAGE, {}, io.BytesIO(message)) == digest_of(message)
    assert length > 248 or server.last_run.message_wait == 0


@pytest.mark.parametrize("good_bytes", [0, PART + 2000])
def test_a_readers_error_fails_its_call(server, good_bytes):
    class Breaking(io.BytesIO):
        def read(self, size):
            if chunk := super().read(size):
                return chunk
            raise OSError("the disk is gone")

    with pytest.raises(OSError, match="the disk is gone"):
        server.run(HASH_MESSAGE, {}, Breaking(bytes(good_bytes)))
    assert_usable(server)


def test_an_image_with_more_buffers_than_a_descriptor_has_transfers(server):
    """What lies between its inputs must be zero, whatever the last job left in the window."""
    inputs = [source(f"x{i}", 64 * i, 5 + i) for i in range(9)]
    outputs = [result(f"y{i}", 8192 + 64 * i, 40) for i in range(9)]
    image = Image((encode("copy", source=0, target=8192, length=1024), HALT), (*inputs, *outputs))
    given = {each.name: Random(each.name).randbytes(each.length) for each in inputs}
    server.run(echo(1024), {"x": b"\xff" * 1024})
    assert server.run(image, given) == model.run(image, given).outputs


def test_a_job_ends_as_it_does_without_a_queue(server, core, tmp_path):
    def ending(on, image, *message, **options):
        with pytest.raises(sabrium.Error) as raised:
            on.run(image, {}, *message, **options)
        return type(raised.value), str(raised.value), getattr(raised.value, "address", None), on.last_run.cycles

    (tmp_path / "no.sasm").write_text(REFUSING)
    second_message = Image((encode("begin"), *[encode("absorb.message")] * 2, HALT), reads_message=True)
    for image, *message in [(assemble(tmp_path / "no.sasm"),), (Image((encode("attempt"), 0)),), (second_message, b"")]:
        assert ending(server, image, *message) == ending(core, image, *message)
    assert ending(server, ENDLESS, cycle_limit=500) == ending(core, ENDLESS, cycle_limit=500)


def test_an_endless_program_times_out_while_the_other_core_works(server, monkeypatch):
    monkeypatch.setattr(server, "_timeout", 20_000)
    with server.executor() as pool:
        endless = pool.submit(server.run, ENDLESS, {})
        others = [pool.submit(server.run, constant(value), {}) for value in range(3)]
        assert list(as_completed([endless, *others]))[-1] is endless
    assert [each.result()["y"][0] for each in others] == [0, 1, 2]
    assert (type(endless.exception()), endless.exception().address) == (sabrium.Timeout, 0)


@pytest.mark.parametrize("build", ["compact", "server"])
def test_an_executor_serves_every_build(build):
    seeds = [bytes([number]) * 64 for number in range(6)]
    with sabrium.open(build=build) as core, sabrium.open("model") as reference, core.executor() as pool:
        expected = map(reference.kem("ml-kem-512").keygen, seeds)
        assert list(pool.map(core.kem("ml-kem-512").keygen, seeds)) == list(expected)


def test_a_loaded_key_is_fetched_once_and_no_other_job_sees_it(server):
    kem = server.kem("ml-kem-512")
    pk, sk = kem.keygen()
    ct, ss = kem.encaps(pk)
    kem.decaps(sk, ct)
    with kem.load_secret_key(sk) as key:
        waits = []
        for _ in range(3):
            assert kem.decaps(key, ct) == ss
            waits.append(server.last_run.bus_cycles)
        assert waits[0] - len(sk) // 8 >= max(waits[1:])
        assert server.run(PEEK, {}) == {"seen": bytes(8192)}
        assert kem.decaps(key, ct) == ss


def test_a_lone_call_waits_for_the_rest_of_its_wipe(server):
    assert_usable(server)
    assert 400 < server.last_run.wipe_cycles <= 560


def test_lockstep_watches_a_queued_job(server):
    assert server.lockstep(HASH_MESSAGE, {}, b"watched") == digest_of(b"watched")


def test_closing_waits_for_the_jobs_of_other_threads():
    class Closing(io.BytesIO):
        def read(self, size):
            if self.tell() == PART:
                closings.append(pool.submit(core.close))
            return super().read(size)

    core, closings, message = sabrium.open(build="server"), [], bytes(PART + 4000)
    with core.executor() as pool:
        assert core.run(HASH_MESSAGE, {}, Closing(message)) == digest_of(message)
        assert closings[0].result() is None
    with pytest.raises(sabrium.BackendError, match="closed"):
        assert_usable(core)
