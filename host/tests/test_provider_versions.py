"""The configuration under both OpenSSL 3.5 and 4: its certificates, and a module built for the other."""

import subprocess

import pytest
from cryptography import x509
from provider_support import conda_prefix

from host.provider.peers import Certificate, Peer
from sabrium._tools.provider.build import built_module
from sabrium._tools.provider.configuration import backend_setting
from sabrium._tools.provider.openssl import installed_at

NEW_KEY = ["-newkey", "ML-DSA-44", "-noenc"]
KEY_IDENTIFIERS = {x509.SubjectKeyIdentifier, x509.AuthorityKeyIdentifier}
PREFIXES = {"3.5": "openssl", "4": "openssl4"}


def release(version):
    return installed_at(conda_prefix(PREFIXES[version], f"openssl={version}"))


def peer_for(version, folder, built_for=None):
    module = built_module(release(built_for or version))
    return Peer.on_core(release(version), folder, module=module, backend=backend_setting("verilator"))


@pytest.fixture(params=PREFIXES)
def peer(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return peer_for(request.param, tmp_path)


def extensions(path):
    return {type(each.value): each for each in x509.load_pem_x509_certificate(path.read_bytes()).extensions}


def signed_on_core(peer):
    return any(line.startswith("ML-DSA-44 sign ") for line in peer.take_log())


def make_authority(peer):
    peer.run("req", "-x509", *NEW_KEY, "-subj", "/CN=authority", "-keyout", "ca.key", "-out", "ca.crt")


def test_req_makes_an_authority(peer, tmp_path):
    make_authority(peer)
    found = extensions(tmp_path / "ca.crt")
    assert found[x509.BasicConstraints].value.ca
    assert found[x509.BasicConstraints].critical
    assert x509.SubjectKeyIdentifier in found
    assert signed_on_core(peer)


def test_x509_issues_a_certificate_that_serves(peer, tmp_path):
    make_authority(peer)
    peer.run("req", "-new", *NEW_KEY, "-subj", "/CN=localhost", "-keyout", "leaf.key", "-out", "leaf.csr")
    peer.take_log()
    peer.run("x509", "-req", "-in", "leaf.csr", "-CA", "ca.crt", "-CAkey", "ca.key", "-out", "leaf.crt")
    assert signed_on_core(peer)
    assert extensions(tmp_path / "leaf.crt").keys() == KEY_IDENTIFIERS

    leaf, authority = (Certificate(tmp_path / f"{name}.crt", tmp_path / f"{name}.key") for name in ("leaf", "ca"))
    with peer.serving(peer.s_server(leaf, "MLKEM768"), tmp_path) as server:
        assert Peer(peer.openssl).connect(server.port, authority, "MLKEM768")["Verification"] == "OK"
    peer.require_operations(["ML-KEM-768 encaps", "ML-DSA-44 keygen", "ML-DSA-44 sign"])


def test_req_asks_for_a_subject(peer, tmp_path):
    peer.run("req", "-new", *NEW_KEY, "-out", "leaf.csr", stdin="example\n")
    assert x509.load_pem_x509_csr((tmp_path / "leaf.csr").read_bytes()).subject.rfc4514_string() == "CN=example"
    assert (tmp_path / "privkey.pem").exists()


def test_a_command_with_openssls_own_file_still_runs_on_the_core(peer):
    own = ["-config", peer.openssl.prefix / "ssl/openssl.cnf", "-reqexts", "v3_req"]
    peer.run("req", "-new", *NEW_KEY, *own, "-subj", "/CN=leaf", "-out", "leaf.csr")
    peer.require_operations(["ML-DSA-44 keygen", "ML-DSA-44 sign"])


@pytest.mark.parametrize(("version", "built_for"), [("4", "3.5"), ("3.5", "4")])
def test_a_module_for_another_major_version_is_refused(tmp_path, version, built_for):
    peer = peer_for(version, tmp_path, built_for)
    # The loader finds the other libcrypto too, as where a system has both.
    environment = peer.environment | {"LD_LIBRARY_PATH": str(release(built_for).prefix / "lib")}
    command = [peer.openssl.command, "genpkey", "-algorithm", "ML-KEM-512"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"built for OpenSSL {built_for[0]}, but this program uses OpenSSL {version[0]}" in done.stderr
