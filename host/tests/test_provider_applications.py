"""curl, Python and nginx under the provider's configuration: on the core, or not at all."""

import json
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from provider_applications import PAGE, WORKER, Applications
from provider_support import conda_prefix, stock
from uio_support import ROOT, MockBoard

from host.provider.peers import Peer
from sabrium._tools.provider.build import built_module
from sabrium._tools.provider.configuration import backend_setting
from sabrium._tools.provider.openssl import installed_at

pytestmark = pytest.mark.usefixtures("new_openssl")
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give nginx's workers another user")

CLIENT = ["ML-KEM-768 keygen", "ML-KEM-768 decaps", "ML-DSA-44 verify"]
SERVER = ["ML-KEM-768 encaps", "ML-DSA-44 keygen", "ML-DSA-44 sign"]
DAMAGE = {
    "missing": Path.unlink,
    "empty": lambda file: file.write_bytes(b""),
    "no library": lambda file: file.write_text("text\n" * 100),
    "another library": lambda file: shutil.copy(backend_setting("verilator"), file),
}


@pytest.fixture(scope="module")
def applications():
    return Applications(conda_prefix("tls-applications", "openssl=3.5", "curl", "nginx", "python=3.13"))


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return stock().make_certificate("ML-DSA-44", tmp_path_factory.mktemp("certificate"))


@pytest.fixture(scope="module")
def stock_port(applications, certificate, tmp_path_factory):
    with applications.nginx(stock().environment, certificate, tmp_path_factory.mktemp("nginx")) as server:
        yield server.port


@pytest.fixture
def folder():
    """Unlike pytest's own, one that other users can enter."""
    with tempfile.TemporaryDirectory(prefix="sabrium-", dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def install(applications, folder):
    """Gives a peer with its own copies of the files, and the access that docs/use/tls.md asks for."""

    def install(build="compact", **settings):
        openssl, module, simulator = installed_at(applications.prefix), folder / "sabrium.so", folder / "simulator.so"
        shutil.copyfile(built_module(openssl, build=build), module)
        shutil.copyfile(backend_setting("verilator", build), simulator)
        peer = Peer.on_core(openssl, folder, **{"module": module, "backend": simulator} | settings)
        for file in module, peer.configuration:
            file.chmod(0o600)
        simulator.chmod(0o644)
        give_to_workers(peer.log)
        return peer

    return install


def give_to_workers(file):
    file.touch()
    if os.geteuid() == 0:
        os.chown(file, 0, WORKER.pw_gid)
    file.chmod(0o660)


def assert_refused(request):
    assert request.returncode > 0, "it went on in software, or crashed"
    assert not request.stdout


def assert_logged(server, cause):
    """Once nginx has ended, since a worker answers before it logs."""
    assert cause in server.errors
    assert "exited on signal" not in server.errors


@pytest.mark.parametrize("client", ["curl", "python"])
def test_a_client_runs_on_the_core(applications, install, stock_port, certificate, client):
    peer = install()
    assert applications.fetch(client, peer, stock_port, certificate).stdout == PAGE
    peer.require_operations(CLIENT)


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("client", ["curl", "python"])
def test_a_client_fails_without_the_module(applications, install, folder, stock_port, certificate, client, damage):
    peer = install()
    DAMAGE[damage](folder / "sabrium.so")
    request = applications.fetch(client, peer, stock_port, certificate)
    assert_refused(request)
    assert {"curl": "error initializing curl library", "python": "library has no ciphers"}[client] in request.stderr


@pytest.mark.parametrize("client", ["curl", "python"])
def test_a_client_fails_without_the_core(applications, install, folder, stock_port, certificate, client):
    request = applications.fetch(client, install(backend=folder / "gone.so"), stock_port, certificate)
    assert_refused(request)
    assert {"curl": "the core cannot start", "python": "do_handshake"}[client] in request.stderr


def test_nginx_runs_on_the_core(applications, install, folder, certificate):
    peer = install()
    with applications.nginx(peer.environment, certificate, folder / "nginx") as server:
        assert applications.fetch("curl", stock(), server.port, certificate).stdout == PAGE
    peer.require_operations(SERVER)


def test_nginx_serves_with_a_released_sealed_key_though_it_clears_its_workers_environment(
    applications, install, folder
):
    released = ROOT / "verif/released/0.2"
    secret = json.loads((released / "vault.json").read_text())["device_secret"]
    peer = replace(install("secure"), variables={"SABRIUM_DEVICE_SECRET": secret})
    certificate = peer.certify(Path(shutil.copy(released / "sealed/ml-dsa-44/sealed.pem", folder)))
    with applications.nginx(peer.environment, certificate, folder / "nginx") as server:
        assert applications.fetch("curl", stock(), server.port, certificate).stdout == PAGE
    # For the certificate, in the master and in the worker.
    peer.require_operations([*["ML-DSA-44 sealed-open"] * 3, *["ML-DSA-44 sealed-sign"] * 2, "ML-KEM-768 encaps"])


@pytest.mark.parametrize("damage", DAMAGE)
def test_nginx_does_not_start_without_the_module(applications, install, folder, certificate, damage):
    peer = install()
    DAMAGE[damage](folder / "sabrium.so")
    with applications.nginx(peer.environment, certificate, folder / "nginx") as server:
        assert_refused(applications.fetch("curl", stock(), server.port, certificate))
    assert_logged(server, str(folder / "sabrium.so"))
    assert_logged(server, "SSL_CTX_new() failed")
    assert server.process.returncode == 1


@as_root
@pytest.mark.parametrize(
    ("file", "cause"), [("operations.log", "cannot write to the log"), ("simulator.so", "the core cannot start")]
)
def test_nginxs_workers_need_the_log_and_the_simulator(applications, install, folder, certificate, file, cause):
    peer = install()
    (folder / file).chmod(0o600)
    with applications.nginx(peer.environment, certificate, folder / "nginx") as server:
        assert_refused(applications.fetch("curl", stock(), server.port, certificate))
        give_to_workers(folder / file)
        assert applications.fetch("curl", stock(), server.port, certificate).stdout == PAGE
    assert_logged(server, cause)
    peer.require_operations(SERVER)


@as_root
def test_nginxs_workers_need_the_device(applications, install, folder, certificate):
    peer, board = install(backend="uio"), MockBoard(folder)
    board.device.chmod(0o600)
    give_to_workers(folder / "polls")  # the mock's own log
    board.environment |= {"OPENSSL_CONF": peer.configuration, "MOCK_UIO_SIMULATOR": folder / "simulator.so"}
    kept = "env SABRIUM_UIO_ROOT; env MOCK_UIO_SIMULATOR; env MOCK_UIO_LOG;"
    with applications.nginx(board.environment, certificate, folder / "nginx", kept) as server:
        assert_refused(applications.fetch("curl", stock(), server.port, certificate))
        give_to_workers(board.device)
        assert applications.fetch("curl", stock(), server.port, certificate).stdout == PAGE
    assert_logged(server, f"cannot open {board.device}: Permission denied")
    peer.require_operations(SERVER)
