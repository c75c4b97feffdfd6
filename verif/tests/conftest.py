"""The simulators under test. Bluesim is the slower one, so it runs a share of the tests unless asked for all."""

import shutil

import pytest

import sabrium


def pytest_addoption(parser):
    parser.addoption("--all-on-bluesim", action="store_true", help="also run the tests marked long_on_bluesim there")
    parser.addoption("--every-cycle", action="store_true", help="reset and fault the core in each cycle, not in a few")


def pytest_configure(config):
    config.addinivalue_line("markers", "long_on_bluesim: runs only on Verilator, unless --all-on-bluesim is given")


def pytest_collection_modifyitems(config, items):
    def is_long(item):
        return item.get_closest_marker("long_on_bluesim") and item.callspec.params.get("core") == "bluesim"

    if not config.getoption("--all-on-bluesim", default=False):
        config.hook.pytest_deselected(items=[item for item in items if is_long(item)])
        items[:] = [item for item in items if not is_long(item)]


@pytest.fixture(scope="session")
def verilator():
    with sabrium.open(backend="verilator") as core:
        yield core


@pytest.fixture(scope="session")
def bluesim():
    if shutil.which("bsc") is None:
        pytest.skip("bsc is not on the PATH, so nothing runs on Bluesim")
    with sabrium.open(backend="bluesim") as core:
        yield core


@pytest.fixture(params=["verilator", "bluesim"])
def core(request):
    simulator = request.getfixturevalue(request.param)
    yield simulator
    simulator.dual_issue = True
