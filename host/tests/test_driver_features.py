"""The C driver takes any core that has an image's features and at least the versions that it needs."""

from dataclasses import replace

import pytest
from driver_support import Bus, job_for, request_for
from host_images import assert_usable, constant

import sabrium
from sabrium import _registers
from sabrium._backends.native import text
from sabrium._native import ffi, lib
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import features_in

UNMAPPED = 0x3FFC


def needing(*features):
    return replace(constant(7), features=frozenset({"base", *features}))


def answering(register, value):
    bus = Bus()
    bus.answer = lambda address, real: value if address == register else real
    return bus


@pytest.mark.parametrize("version", [0x0001_0002, 0x0002_0001, 0xFFFE_FFFE])
def test_a_newer_core_is_taken(version):
    with answering(_registers.REG_VERSION, version).open() as core:
        assert_usable(core)


def test_a_core_with_features_that_the_driver_does_not_know_is_taken():
    bus = answering(_registers.REG_FEATURES, 0x8000_0001)
    with bus.open() as core:
        assert lib.sabrium_features(bus.driver._core) == 0x8000_0001
        assert_usable(core)


@pytest.mark.parametrize("build", sabrium.BUILDS)
def test_each_build_reports_its_features_and_runs_an_image_that_needs_them_all(build):
    bus, features = Bus(build), Target.named(build).features
    with bus.open():
        assert features_in(lib.sabrium_features(bus.driver._core)) == features
        request = request_for(replace(constant(7), features=features))
        if bus.driver.vault:
            bus.driver.vault.boot([request.program.digest])
        assert bus.driver.run(request) == {"y": b"\7\0"}


@pytest.mark.parametrize(("features", "serving"), [(["q24"], "q24"), (["q25"], "q25"), (["q24", "q25"], None)])
def test_a_missing_feature_is_refused_before_the_bus_is_touched(features, serving):
    bus = Bus()
    with bus.open() as core:
        job = job_for(needing(*features))
        bus.writes.clear()
        assert lib.sabrium_run(bus.driver._core, job.native) == lib.SABRIUM_JOB_MISSING_FEATURE
        report = lib.sabrium_last_run(bus.driver._core)
        assert (text(report.serving_build) if report.serving_build else None, bus.writes) == (serving, [])
        assert_usable(core)
        assert report.serving_build == ffi.NULL


def test_a_core_from_before_the_features_register_has_the_base_alone():
    """There the register's address is unmapped: it reads zero, and sets MISUSE."""
    bus = Bus()

    def unmapped(address, real):
        return bus.real.read32(bus.real.context, UNMAPPED) if address == _registers.REG_FEATURES else real

    bus.answer = unmapped
    with bus.open() as core:
        assert features_in(lib.sabrium_features(bus.driver._core)) == {"base"}
        assert_usable(core)
        with pytest.raises(sabrium.MissingFeature, match="use the q25 build"):
            bus.driver.run(request_for(needing("q25")))
