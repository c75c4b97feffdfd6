"""TLS 1.3 between unmodified OpenSSL commands, with one side on the core. Every test counts what ran there."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from provider_support import on_core, stock

import sabrium
from host.provider import demo, install, soak
from host.provider.peers import Certificate, Peer
from sabrium import Error

pytestmark = pytest.mark.usefixtures("new_openssl")

SERVER = ["ML-KEM-768 encaps", "ML-DSA-44 keygen", "ML-DSA-44 sign"]
CLIENT = ["ML-KEM-768 keygen", "ML-KEM-768 decaps", "ML-DSA-44 verify"]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return stock().make_certificate("ML-DSA-44", tmp_path_factory.mktemp("certificate"))


def handshake(server, client, certificate, group, folder):
    with server.serving(server.s_server(certificate, group), folder) as running:
        return client.connect(running.port, certificate, group)


def test_make_tls_shows_both_groups_in_both_directions(capsys):
    demo.demo()
    out = capsys.readouterr().out
    assert out.count("keys confirmed: saber with dilithium3") == 2
    for group in "MLKEM768", "X25519MLKEM768":
        for title, operations in [
            ("s_server on the core, stock s_client", ["ML-KEM-768 encaps", "ML-DSA-65 keygen", "ML-DSA-65 sign"]),
            ("stock s_server, s_client on the core", ["ML-KEM-768 keygen", "ML-KEM-768 decaps", "ML-DSA-65 verify"]),
        ]:
            section = out.partition(f"\n{group}: {title}\n")[2].partition("\n\n")[0]
            for line in "version: TLSv1.3", f"group: {group}", "Signature type: mldsa65", "Verification: OK":
                assert f"{line}\n" in section
            assert re.findall(r"On the core: (.*) [1-9]\d+ cycles", section) == operations


def test_make_tls_takes_the_fast_build(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(demo, "GROUPS", ["MLKEM768"])
    demo.demo(build="fast")
    out = capsys.readouterr().out.replace(",", "")
    with sabrium.open(build="fast") as core:
        for name, operation in ("saber", "encaps"), ("saber", "decaps"), ("ml-kem-768", "encaps"):
            kem = core.kem(name)
            pk, sk = kem.keygen()
            ct, _ = kem.encaps(pk)
            if operation == "decaps":
                kem.decaps(sk, ct)
            (shown,) = re.findall(rf"{name} {operation}:? (\d+) cycles", out, re.IGNORECASE)
            # ML-KEM's cycles vary a little with the key. The compact build takes far more.
            assert int(shown) == pytest.approx(core.last_run.cycles, rel=0.2)


def test_the_provider_is_installed_with_the_chosen_build(tmp_path: Path) -> None:
    install.install(tmp_path, log=tmp_path / "log", build="fast")
    installed = Peer(stock().openssl, tmp_path / "sabrium.cnf", tmp_path / "log")
    installed.run("genpkey", "-algorithm", "ML-KEM-512", "-pkeyopt", f"hexseed:{bytes(64).hex()}")
    with sabrium.open(build="fast") as core:
        core.kem("ml-kem-512").keygen(bytes(64))
        assert installed.take_log() == [f"ML-KEM-512 keygen {core.last_run.cycles} cycles"]
    with pytest.raises(Error, match="no build named 'huge'; choose from compact, fast"):
        install.install(tmp_path, backend="uio", build="huge")


@pytest.mark.parametrize(("kem", "signer"), [("ML-KEM-512", "ML-DSA-44"), ("ML-KEM-1024", "ML-DSA-87")])
def test_the_other_levels_with_both_sides_on_cores(tmp_path, kem, signer):
    server, client = on_core(tmp_path / "server"), on_core(tmp_path / "client")
    handshake(server, client, stock().make_certificate(signer, tmp_path), kem.replace("-", ""), tmp_path)
    server.require_operations([f"{kem} encaps", f"{signer} keygen", f"{signer} sign"])
    client.require_operations([f"{kem} keygen", f"{kem} decaps", f"{signer} verify"])


def test_a_fall_back_to_software_is_noticed(tmp_path, certificate):
    """With only -propquery, the hybrid group uses OpenSSL's own ML-KEM, and the handshake still succeeds."""
    server = on_core(tmp_path)
    server.configuration.write_text(server.configuration.read_text().replace("default_properties", "#"))
    command = [*server.s_server(certificate, "X25519MLKEM768"), "-propquery", "?provider=sabrium"]
    with server.serving(command, tmp_path) as running:
        assert stock().connect(running.port, certificate, "X25519MLKEM768")["Verification"] == "OK"
    with pytest.raises(Error, match=r"should have run .*encaps.*, but ran (?!.*encaps)"):
        server.require_operations(SERVER)


@pytest.mark.parametrize("group", ["MLKEM768", "X25519MLKEM768", "X25519"])
def test_without_a_core_neither_side_goes_on_in_software(tmp_path, certificate, group):
    broken = on_core(tmp_path, backend=tmp_path / "gone.so")
    with pytest.raises(Error, match=r"the core cannot start.*gone\.so"):
        handshake(stock(), broken, certificate, group, tmp_path)
    with pytest.raises(Error, match="alert"):
        handshake(broken, stock(), certificate, group, tmp_path)


def test_a_certificate_from_another_key_is_refused_on_the_core(tmp_path, certificate):
    client, other = on_core(tmp_path), stock().make_certificate("ML-DSA-44", tmp_path)
    leaf = Certificate(tmp_path / "leaf.crt", other.key)
    # Signed by the other key, in the name of the trusted one.
    issuer = ["-CA", other.path, "-CAkey", other.key, "-config", "/dev/null"]
    identifiers = ["-addext", "authorityKeyIdentifier=none", "-addext", "subjectAltName=DNS:localhost"]
    stock().run("req", "-key", leaf.key, "-subj", "/CN=leaf", *issuer, *identifiers, "-out", leaf.path)
    with stock().serving(stock().s_server(leaf, "MLKEM768"), tmp_path) as running:
        with pytest.raises(Error, match="certificate signature failure"):
            client.connect(running.port, certificate, "MLKEM768")
        client.require_operations([*CLIENT[:2], "ML-DSA-44 verify refused"])
        client.connect(running.port, other, "MLKEM768")
        client.require_operations([*CLIENT, "ML-DSA-44 verify"])


def test_threads_share_the_provider_and_one_key(tmp_path):
    server = on_core(tmp_path)
    trial = soak.Soak(server, stock().make_certificate("ML-DSA-65", tmp_path), 4, 4, tmp_path)
    assert min(trial.threaded_server()) > 1024  # it has counted the operations, and the key was checked once


def test_the_soak_fails_if_memory_grows():
    soak.require_steady([9000, 9012, 8996])
    with pytest.raises(Error, match="grew by 600 KiB"):
        soak.require_steady([9000, 9300, 9600])


def test_an_installed_folder_works_whatever_its_name(tmp_path, capsys, certificate):
    folder = tmp_path / 'a "b" $c #d \\é'
    install.install(folder, log=tmp_path / "log")
    advice = capsys.readouterr().out.splitlines()[-1]
    assert "name: Sabrium" in subprocess.check_output(["env", *shlex.split(advice)], text=True)
    server = Peer(stock().openssl, folder / "sabrium.cnf", tmp_path / "log")
    handshake(server, stock(), certificate, "MLKEM768", tmp_path)
    server.require_operations(SERVER)
