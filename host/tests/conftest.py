import shutil

import pytest

import sabrium


@pytest.fixture(scope="session", params=[name for name in sabrium.BACKENDS if name != "uio"])
def backend(request):
    if request.param == "bluesim" and shutil.which("bsc") is None:
        pytest.skip("bsc is not on the PATH, so nothing runs on Bluesim")
    return request.param


@pytest.fixture(scope="session")
def core():
    """Shared by all tests, which shows that none of their errors harms it."""
    with sabrium.open() as core:
        yield core
