import os
import shutil

import pytest
from c_schemes_support import Library
from c_support import install

import sabrium
from sabrium._backends import BOARDS
from sabrium._tools.provider.openssl import find_openssl


@pytest.fixture(scope="session", params=[name for name in sabrium.BACKENDS if name not in BOARDS])
def backend(request):
    if request.param == "bluesim" and shutil.which("bsc") is None:
        pytest.skip("bsc is not on the PATH, so nothing runs on Bluesim")
    return request.param


@pytest.fixture(scope="session")
def core():
    """Shared by all tests, which shows that none of their errors harms it."""
    with sabrium.open() as core:
        yield core


@pytest.fixture(scope="session")
def c_prefix(tmp_path_factory):
    """Where the C library is installed."""
    return install(tmp_path_factory.mktemp("native"))


@pytest.fixture(scope="session")
def c_library(c_prefix, tmp_path_factory):
    return Library(c_prefix, tmp_path_factory.mktemp("shared"))


@pytest.fixture(scope="session")
def new_openssl():
    """A user's machine may have no way to get one. CI must not skip the provider unnoticed."""
    try:
        find_openssl()
    except sabrium.Error as error:
        if os.environ.get("CI") or shutil.which("micromamba"):
            raise
        pytest.skip(str(error))
