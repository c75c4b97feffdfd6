"""What a user's own driver of each release sends still gets the same answer: a job in memory, and SPI frames."""

from contextlib import closing

import pytest
from bare_core import BareCore
from released import frozen, having, name_of
from spi_wire import Wire, digits

from sabrium._native import ffi
from sabrium_compiler import Target

pytestmark = pytest.mark.each_build


def builds_where(holds):
    return pytest.mark.parametrize("build", [name for name, target in Target.all().items() if holds(target)])


def without_cycles(completion):
    """Leaves its outcome and its attempts."""
    return completion[:8] + completion[12:16]


@builds_where(lambda target: target.queued_cores)
@pytest.mark.parametrize("release", having("job.json"), ids=name_of)
def test_a_descriptor_gives_the_same_completion_and_outputs(release, build):
    job = frozen(release, "job")
    names = {name.removeprefix("SABRIUM_"): int(value, 16) for name, value in frozen(release, "constants").items()}

    def places(part):
        return [(int(offset), bytes.fromhex(text)) for offset, text in job[part].items()]

    with closing(BareCore(build)) as core:
        bus, size = core.backend, job["registers"]["QUEUE_SIZE"]
        window = ffi.buffer(ffi.cast("uint8_t *", bus.memory.bytes), size)
        for offset, data in [(0, bytes(size)), (0, bytes.fromhex(job["descriptor"])), *places("data")]:
            window[offset : offset + len(data)] = data
        core.settle()
        writes = {"QUEUE_BASE_LOW": bus.memory.bus_address % 2**32, "QUEUE_BASE_HIGH": bus.memory.bus_address >> 32}
        writes |= job["registers"] | {"QUEUE_COMMAND": names["QUEUE_ORDER_START_QUEUE"], "QUEUE_SUBMITTED": 1}
        for name, value in writes.items():
            bus.write32(bus.context, names[f"REG_{name}"], value)
        core.wait(50_000)
        assert bus.read32(bus.context, names["REG_QUEUE_STATUS"]) & names["QUEUE_STATUS_COMPLETED_MASK"] == 1
        for offset, data in places("completion"):
            assert without_cycles(window[offset : offset + len(data)]) == without_cycles(data)
        for offset, data in places("outputs"):
            assert window[offset : offset + len(data)] == data


@pytest.mark.without_base
@builds_where(lambda target: target.port == "spi")
@pytest.mark.parametrize("release", having("spi.json"), ids=name_of)
def test_spi_frames_get_the_same_answers(release, build):
    with closing(Wire(build)) as wire:
        for frame in frozen(release, "spi"):
            assert wire.exchange(digits(bytes.fromhex(frame["mosi"]))) == digits(bytes.fromhex(frame["miso"]))
