"""The driver over a core that is reset behind its back: no wrong result, and the next operation works."""

import hashlib

import pytest
from bare_core import BareCore

import sabrium
from sabrium._backends.driver import Driver
from sabrium._native import ffi
from sabrium_compiler import assemble
from verif import cycles


class Resetting:
    """A bus that pulses the reset line before one of its accesses."""

    def __init__(self, build):
        self.bare = BareCore(build)
        self.accesses_left = -1
        real = self.bare.backend
        self._callbacks = {
            "read32": ffi.callback("uint32_t(void *, uint32_t)", self._counting(real.read32)),
            "write32": ffi.callback("void(void *, uint32_t, uint32_t)", self._counting(real.write32)),
        }
        members = {"context": real.context, "wait": real.wait, "close": real.close, **self._callbacks}
        self.core = sabrium.Core(Driver(ffi.new("sabrium_backend *", members)), "verilator", build, True)

    def _counting(self, access):
        def counted(*arguments):
            if self.accesses_left == 0:
                self.bare.reset()
            self.accesses_left -= 1
            return access(*arguments)

        return counted


@pytest.fixture
def bus(build):
    bus = Resetting(build)
    with bus.core:
        yield bus


@pytest.mark.parametrize("wipe_is_over", [False, True])
def test_a_loaded_key_is_sent_again_after_a_reset(bus, wipe_is_over):
    """Otherwise the signature would be checked against a key of zeros, for which anyone can sign."""
    inputs, signer = cycles.pinned_case(bus.bare.build, "ml-dsa-44", "verify").inputs, bus.core.signer("ml-dsa-44")
    with signer.load_public_key(inputs["pk"]) as key:
        for _ in ("with the program not yet loaded", "with the program loaded"):
            bus.bare.reset()
            if wipe_is_over:
                bus.bare.settle()
            assert signer.verify(key, inputs["message"], inputs["signature"])


def test_a_reset_at_any_access_gives_the_right_result_or_an_error(bus, tmp_path):
    source = tmp_path / "digest.sasm"
    source.write_text(
        ".input key: 8\n.output digest: 8\nbegin shake128\nabsorb key\nabsorb.message\nfinish\nsqueeze digest\nhalt"
    )
    image, expected = assemble(source), {"digest": hashlib.shake_128(b"8 bytes!message").digest(8)}
    outcomes = set()
    for access in range(1000):
        bus.accesses_left = access
        try:
            assert bus.core.run(image, {"key": b"8 bytes!"}, b"message") == expected
            outcomes.add("right")
        except sabrium.BackendError as error:
            outcomes.add(str(error))
        if bus.accesses_left >= 0:
            break
        assert bus.core.run(image, {"key": b"8 bytes!"}, b"message") == expected
    assert 20 < access < 999
    assert outcomes == {"right", "the core was reset during the operation"}
