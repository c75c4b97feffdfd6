"""Which OpenSSL the provider is built for, among made-up installations."""

import pytest

from sabrium import Error
from sabrium._tools.provider.configuration import backend_setting
from sabrium._tools.provider.openssl import find_openssl


@pytest.fixture(autouse=True)
def system(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "usr/bin"))
    monkeypatch.setenv("SABRIUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SABRIUM_OPENSSL", raising=False)
    return tmp_path / "usr"


def script(path, line):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


def make_openssl(prefix, command, headers):
    script(prefix / "bin/openssl", f"echo OpenSSL {command} 1 Jan 2026")
    if headers:
        (prefix / "include/openssl").mkdir(parents=True)
        (prefix / "include/openssl/opensslv.h").write_text(f'# define OPENSSL_VERSION_STR "{headers}"\n')


@pytest.mark.parametrize("version", ["3.5.0", "3.10.1", "4.0.1"])
def test_the_systems_is_used_if_it_is_new_enough(system, version):
    make_openssl(system, version, version)
    assert (find_openssl().prefix, find_openssl().version) == (system, f"OpenSSL {version}")


@pytest.mark.parametrize(("command", "headers"), [("3.4.2", "3.4.2"), ("3.5.1", None), ("3.5.1", "3.0.19")])
def test_otherwise_the_error_says_what_to_install(system, command, headers):
    make_openssl(system, command, headers)
    with pytest.raises(Error, match=r"OpenSSL 3\.5 or later with its headers.*libssl-dev.*micromamba"):
        find_openssl()


def test_micromamba_installs_once_and_a_failure_is_tried_again(system, tmp_path, capsys):
    script(system / "bin/micromamba", "echo no network; exit 1")
    with pytest.raises(Error, match=r"could not install openssl=3\.5:\nno network"):
        find_openssl()
    make_openssl(tmp_path / "package", "3.5.9", "3.5.9")
    script(system / "bin/micromamba", f'echo "$@" >>{tmp_path}/calls; /bin/cp -R {tmp_path}/package "$5"')
    for _ in range(2):
        assert find_openssl().prefix.parent == tmp_path / "cache"
    (call,) = (tmp_path / "calls").read_text().splitlines()
    assert call.endswith("--override-channels --channel conda-forge openssl=3.5")
    assert "Installing openssl=3.5 from conda-forge" in capsys.readouterr().err


def test_a_named_prefix_is_used_or_refused(system, tmp_path, monkeypatch):
    make_openssl(system, "3.5.1", "3.5.1")
    monkeypatch.setenv("SABRIUM_OPENSSL", str(tmp_path / "mine"))
    with pytest.raises(Error, match="SABRIUM_OPENSSL is"):
        find_openssl()
    make_openssl(tmp_path / "mine", "3.6.0", "3.6.0")
    assert find_openssl().version == "OpenSSL 3.6.0"


def test_the_board_needs_no_verilator_and_the_model_is_refused():
    assert backend_setting("uio") == "uio"
    with pytest.raises(Error, match="no back end named 'model'; choose from verilator, bluesim, uio"):
        backend_setting("model")
