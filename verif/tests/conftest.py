"""The builds and simulators under test. The other builds and Bluesim each run a share of the tests, unless asked."""

import functools
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

import sabrium
from sabrium._schemes.catalogue import known_scheme, schemes_of
from sabrium_compiler import Target

# The cores behind a job queue or a vault are another build's, which runs these files itself.
OF_A_CORE_ALONE = (
    "test_instructions",
    "test_random",
    "test_raw",
    "test_latencies",
    "test_constant",
    "test_saber",
    "test_bus",
)


def pytest_addoption(parser):
    parser.addoption(
        "--build", choices=sabrium.BUILDS, default=sabrium.BUILDS[0], help="the build that runs every test"
    )
    parser.addoption("--all-on-bluesim", action="store_true", help="also run the tests marked long_on_bluesim there")
    parser.addoption("--long", action="store_true", help="also run the tests marked long or long_elsewhere")
    parser.addoption("--every-cycle", action="store_true", help="reset and fault the core in each cycle, not in a few")


def pytest_configure(config):
    config.addinivalue_line("markers", "each_build: also runs on the other builds, but not under Bluesim")
    config.addinivalue_line(
        "markers", "without_base: also runs on the builds that lack `base`, if they have its scheme"
    )
    config.addinivalue_line("markers", "needs(feature): runs on the builds that have it, and on no other")
    config.addinivalue_line("markers", "long: runs only with --long")
    config.addinivalue_line("markers", "long_elsewhere: runs on the other builds only with --long")
    config.addinivalue_line("markers", "long_on_bluesim: runs only on Verilator, unless --all-on-bluesim is given")


def scheme_of(parameters):
    return known_scheme(parameters.get("scheme") or getattr(parameters.get("case"), "scheme", None))


def suits(item, parameters, target, needed):
    """A build without `base` runs only the tests that say so, and those on its own schemes."""
    if "base" in target.features:
        return True
    scheme = scheme_of(parameters)
    return (needed or item.get_closest_marker("without_base")) and (not scheme or scheme.name in schemes_of(target))


def pytest_collection_modifyitems(config, items):
    chosen, all_on_bluesim = config.getoption("--build", sabrium.BUILDS[0]), config.getoption("--all-on-bluesim", False)

    def is_too_long(item, build):
        is_behind = Target.named(build).queued_cores or "vault" in Target.named(build).features
        if is_behind and item.path.name.startswith(OF_A_CORE_ALONE):
            item.add_marker("long_elsewhere")
        is_long = item.get_closest_marker("long") or (build != chosen and item.get_closest_marker("long_elsewhere"))
        return is_long and not config.getoption("--long", False)

    def is_left_out(item):
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        on_bluesim = parameters.get("core") == "bluesim" or "bluesim" in item.fixturenames
        build, q = parameters.get("build", chosen), parameters.get("q")
        if is_too_long(item, build):
            return True
        if q and "build" in parameters and q not in Target.named(build).moduli:
            return True
        needed = {mark.args[0] for mark in item.iter_markers("needs")}
        if "build" in parameters and needed - Target.named(build).features:
            return True
        if "build" in parameters and not suits(item, parameters, Target.named(build), needed):
            return True
        if build != chosen:  # it also runs the tests of any modulus or feature that the chosen build lacks
            needs_this_build = (q and q not in Target.named(chosen).moduli) or needed - Target.named(chosen).features
            is_own = "base" not in Target.named(build).features and scheme_of(parameters)
            is_shared = is_own or item.get_closest_marker("each_build")
            return on_bluesim or not (is_shared or needs_this_build)
        return on_bluesim and item.get_closest_marker("long_on_bluesim") and not all_on_bluesim

    ours = [item for item in items if item.path.is_relative_to(Path(__file__).parent)]
    left_out = {item for item in ours if is_left_out(item)}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(params=sabrium.BUILDS)
def build(request):
    return request.param


@pytest.fixture(scope="session")
def open_core():
    """Opens each simulator of each build once."""
    with ExitStack() as stack:
        yield functools.cache(lambda backend, build: stack.enter_context(sabrium.open(backend, build)))


@pytest.fixture
def verilator(open_core, build):
    return open_core("verilator", build)


@pytest.fixture
def bluesim(open_core, build):
    if shutil.which("bsc") is None:
        pytest.skip("bsc is not on the PATH, so nothing runs on Bluesim")
    return open_core("bluesim", build)


@pytest.fixture(params=["verilator", "bluesim"])
def core(request, build):
    simulator = request.getfixturevalue(request.param)
    yield simulator
    simulator.dual_issue = True
