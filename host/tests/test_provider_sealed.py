"""The provider uses a sealed key's file as a private key, and never has the key."""

import base64
import functools
import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from provider_board import READ, Worker, shared_board
from provider_support import conda_prefix, on_core, openssl, stock

import sabrium
from host.provider import demo
from host.provider.peers import Peer
from host.provider.remote_core import peer_of_remote_core
from sabrium import Error, _vault_map
from sabrium._tools.provider.build import built_module
from sabrium._tools.provider.configuration import backend_setting
from sabrium._tools.provider.openssl import installed_at

pytestmark = pytest.mark.usefixtures("new_openssl")

BUILD, SECRET, SEED = "secure", bytes(range(200, 232)), bytes(range(131, 3, -2))
KEM, DSA = "ML-KEM-512", "ML-DSA-44"


@functools.cache
def module():
    return built_module(openssl(), build=BUILD)


def peer_in(folder, **settings):
    return on_core(folder, **{"module": module(), "backend": backend_setting("verilator", BUILD)} | settings)


def seed_of(name):
    return SEED[: sabrium.SCHEMES[name.lower()].keygen_seed_size]


@functools.cache
def sealed(name, form="pem", secret=SECRET):
    with sabrium.open(build=BUILD, device_secret=secret) as core:
        return core.load_key(seed_of(name), name.lower(), sealed=True).sealed_bytes(form)


def write_keys(name, secret=SECRET):
    """The sealed key, and the same in OpenSSL's own form."""
    Path("sealed.pem").write_bytes(sealed(name, secret=secret))
    stock().run("genpkey", "-algorithm", name, "-pkeyopt", f"hexseed:{seed_of(name).hex()}", "-out", "plain.pem")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SABRIUM_DEVICE_SECRET", raising=False)


@pytest.fixture
def peer(tmp_path):
    return peer_in(tmp_path, device_secret=SECRET.hex())


def public_key(peer, file="sealed.pem"):
    return peer.run("pkey", "-in", file, "-pubout")


@pytest.mark.parametrize("name", [KEM, "ML-KEM-768", "ML-KEM-1024"])
def test_it_decapsulates_what_openssl_encapsulated(peer, name):
    write_keys(name)
    stock().run("pkeyutl", "-encap", "-inkey", "plain.pem", "-out", "ct", "-secret", "sent")
    peer.run("pkeyutl", "-decap", "-inkey", "sealed.pem", "-in", "ct", "-secret", "received")
    assert Path("received").read_bytes() == Path("sent").read_bytes()
    peer.require_operations([f"{name} sealed-open", f"{name} sealed-decaps"])


@pytest.mark.parametrize(
    ("name", "option", "operation"),
    [
        (DSA, "mu:1", "sign-mu"),
        ("ML-DSA-65", "context-string:abc", "sign"),
        ("ML-DSA-87", "message-encoding:0", "sign"),
    ],
)
def test_openssl_verifies_what_it_signed(peer, name, option, operation):
    write_keys(name)
    Path("message").write_bytes(bytes(range(64)))
    common = ["pkeyutl", "-in", "message", "-pkeyopt", option]
    peer.run(*common, "-sign", "-inkey", "sealed.pem", "-out", "signature")
    assert "Success" in stock().run(*common, "-verify", "-inkey", "plain.pem", "-sigfile", "signature")
    peer.require_operations([f"{name} sealed-open", f"{name} sealed-{operation}"])


def test_every_form_of_the_file_gives_the_same_key(peer):
    write_keys(DSA)
    pem, raw, expected = sealed(DSA).decode(), sealed(DSA, "raw"), public_key(stock(), "plain.pem")
    certificate = stock().certify(Path("plain.pem")).path.read_text()
    for content in [
        raw,
        sealed(DSA, "hex"),
        base64.encodebytes(raw),
        ", ".join(f"0x{byte:02X}" for byte in raw).encode("utf-8-sig"),
        pem.replace("\n", "\r\n").encode("utf-8-sig"),
        pem.encode("utf-16"),
        "Schlüssel:\n  ".encode() + pem.strip().replace("\n", " \n  ").encode(),
        (certificate + pem + certificate).encode(),
    ]:
        Path("key").write_bytes(content)
        assert public_key(peer, "key") == expected
    assert peer.run("x509", "-in", "key") == certificate
    Path("key").write_text(
        f"-----BEGIN OTHER-----\nAAAA\n-----END OTHER-----\n{certificate}{Path('plain.pem').read_text()}"
    )
    assert public_key(peer, "key") == expected


def test_a_damaged_file_is_refused_with_the_cause(peer):
    pem, raw = sealed(DSA), sealed(DSA, "raw")
    for content, cause in [
        (raw[:10], "is truncated"),
        (raw[:-1], "is truncated"),
        (raw + bytes(5000), "has bytes after its end"),
        (raw[:8] + b"\2" + raw[9:], "of a later version or scheme"),
        (raw[:-1] + bytes([raw[-1] ^ 1]), "does not open: it is damaged"),
        (raw[:10] + b"\x12" + raw[11:], "sealed ML-DSA-65 key does not open"),
        (raw.hex()[:-1].encode(), "its hex is truncated or damaged"),
        (pem[:-20], "its PEM is truncated"),
        (pem.replace(b"U0FC", b"U0F?"), "its base64 is truncated or damaged"),
        (pem.replace(b"U0FC", b"AAAA"), "has lost its opening bytes"),
    ]:
        Path("key").write_bytes(content)
        with pytest.raises(Error, match=cause):
            public_key(peer, "key")


def test_the_key_is_not_exported_and_takes_no_chosen_randomness(peer):
    write_keys(DSA)
    sign = "pkeyutl -sign -inkey sealed.pem -in plain.pem -pkeyopt"
    for command, cause in [
        ("pkey -in sealed.pem", "is sealed, so it cannot leave the core"),
        ("pkcs8 -topk8 -nocrypt -in sealed.pem", "is sealed, so it cannot leave the core"),
        (f"{sign} deterministic:1", "only with the core's own entropy"),
        (f"{sign} hextest-entropy:{'00' * 32}", "only with the core's own entropy"),
    ]:
        with pytest.raises(Error, match=cause):
            peer.run(*command.split(), "-out", "out")
        assert not Path("out").read_bytes()


def test_the_device_secret_is_the_setting_or_else_the_variable_or_else_zeros(tmp_path, peer):
    write_keys(KEM)
    expected, unset = public_key(stock(), "plain.pem"), peer_in(tmp_path / "unset")
    assert public_key(replace(peer, variables={"SABRIUM_DEVICE_SECRET": "00" * 32})) == expected
    assert public_key(replace(unset, variables={"SABRIUM_DEVICE_SECRET": SECRET.hex(" ").upper()})) == expected
    with pytest.raises(Error, match="sealed by another device"):
        public_key(unset)
    with pytest.raises(Error, match="must be 64 hexadecimal digits"):
        public_key(replace(unset, variables={"SABRIUM_DEVICE_SECRET": "00" * 33}))
    with pytest.raises(Error, match="a board has its own device secret"):
        public_key(peer_in(tmp_path / "board", backend="uio", device=tmp_path / "none", device_secret=SECRET.hex()))
    write_keys(KEM, bytes(32))
    assert public_key(unset) == expected


def test_a_provider_or_a_core_without_a_vault_says_so(tmp_path):
    write_keys(KEM)
    with pytest.raises(Error, match="install it with --build secure"):
        public_key(on_core(tmp_path))
    with pytest.raises(Error, match="needs a core with a vault"):
        public_key(on_core(tmp_path, module=module()))


def test_openssl_4_reads_the_file_too(tmp_path):
    newer = installed_at(conda_prefix("openssl4", "openssl=4"))
    write_keys(DSA, bytes(32))
    peer = Peer.on_core(
        newer, tmp_path, module=built_module(newer, build=BUILD), backend=backend_setting("verilator", BUILD)
    )
    certificate = peer.certify(Path("sealed.pem")).path
    assert stock().run("verify", "-check_ss_sig", "-CAfile", certificate, certificate).endswith("OK\n")
    assert stock().run("x509", "-in", certificate, "-pubkey", "-noout") == public_key(stock(), "plain.pem")


@pytest.fixture
def shared_secret():
    """What OpenSSL's own decapsulation gives the workers."""
    write_keys(KEM, bytes(32))
    with Worker(stock(), "plain.pem") as worker:
        worker.ask("key")
        return worker.ask(KEM)


@pytest.mark.parametrize("file", ["sealed.pem", "plain.pem"])
def test_pem_read_finds_either_key_after_other_blocks(tmp_path, shared_secret, file):
    others = f"-----BEGIN OTHER-----\nAAAA\n-----END OTHER-----\n{public_key(stock(), 'plain.pem')}"
    Path("key").write_text(others * 2 + Path(file).read_text() + others)
    peer = peer_in(tmp_path)
    with Worker(peer, "key") as worker:
        assert [worker.ask("key"), worker.ask(KEM)] == [0, shared_secret]
    assert len(peer.take_log()) == 2


def test_threads_share_one_opening_and_a_forked_child_opens_the_key_again(tmp_path, shared_secret):
    peer = peer_in(tmp_path)
    with Worker(peer, "sealed.pem") as worker:
        worker.ask("key")
        assert worker.ask("crowd") == shared_secret
        peer.require_operations([f"{KEM} sealed-open", *[f"{KEM} sealed-decaps"] * 10])
        assert worker.ask("race") == shared_secret
    peer.require_operations([*[f"{KEM} sealed-open"] * 3, *[f"{KEM} sealed-decaps"] * 10])


def test_a_child_can_use_a_key_whose_first_use_a_thread_began_as_it_forked(tmp_path, shared_secret):
    peer = peer_in(tmp_path)
    with Worker(peer, "sealed.pem") as worker:
        assert [worker.ask("key"), worker.ask("overtake")] == [0, shared_secret]
    peer.require_operations([f"{KEM} sealed-open", f"{KEM} sealed-decaps"] * 2)


def test_on_a_board_it_needs_a_locked_list_and_its_key_stays_open_for_itself_alone(tmp_path, shared_secret):
    opened, resident = [f"{KEM} sealed-open", f"{KEM} sealed-decaps"], [f"{KEM} sealed-decaps"]
    with shared_board(tmp_path, BUILD) as board, ExitStack() as stack:
        peer = board.peer(module=module(), wait_seconds="0")

        def status():
            return board.call(READ, _vault_map.REG_VAULT_STATUS)

        def uses_key(expected):
            assert ours.ask(KEM) == shared_secret
            assert status() & _vault_map.VAULT_STATUS_FULL_SLOTS_MASK
            peer.require_operations(expected)

        with pytest.raises(Error, match="not on the vault's list, or that is not locked"):
            public_key(peer)
        assert not status() & (_vault_map.VAULT_STATUS_LOCKED | _vault_map.VAULT_STATUS_APPROVED_MASK)
        board.boot()

        ours, other = (stack.enter_context(Worker(peer, "sealed.pem")) for _ in range(2))
        ours.ask("key")
        uses_key(opened)
        uses_key(resident)
        assert other.ask(KEM)
        assert not status() & _vault_map.VAULT_STATUS_FULL_SLOTS_MASK
        uses_key([f"{KEM} keygen", *opened])
        ours.ask("free")
        assert not status() & _vault_map.VAULT_STATUS_FULL_SLOTS_MASK


def memory_of(process):
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for start, end in re.findall(r"(?m)^(\w+)-(\w+) rw", Path(f"/proc/{process.pid}/maps").read_text()):
            with suppress(OSError):
                memory.seek(int(start, 16))
                yield memory.read(int(end, 16) - int(start, 16))


def test_the_servers_memory_holds_a_plain_key_but_not_a_sealed_one(tmp_path):
    write_keys(DSA)
    certificate = stock().certify(Path("plain.pem"))
    with sabrium.open("model") as core:
        _, sk = core.signer(DSA.lower()).keygen(seed_of(DSA))
    sought = {"seed": seed_of(DSA), "K": sk[32:64], "s1": sk[128:160], "device secret": SECRET}

    def found_with(peer, key):
        with peer.serving(peer.s_server(replace(certificate, key=key), "MLKEM768"), tmp_path) as server:
            assert stock().connect(server.port, certificate, "MLKEM768")["Verification"] == "OK"
            return {name for region in memory_of(server.process) for name in sought if sought[name] in region}

    with peer_of_remote_core(openssl(), tmp_path, "verilator", BUILD, SECRET) as peer:
        assert found_with(peer, "sealed.pem") == set()
        peer.require_operations([f"{DSA} sealed-open", "ML-KEM-768 encaps", f"{DSA} sealed-sign"])
        assert found_with(peer, "plain.pem") == {"seed", "K", "s1"}


def test_make_tls_serves_with_a_sealed_key(tmp_path, capsys):
    demo.show_sealed_key(openssl(), "verilator", BUILD, tmp_path)
    out = capsys.readouterr().out
    for line in "BEGIN SABRIUM SEALED KEY", "version: TLSv1.3", "Verification: OK", "cannot leave the core":
        assert line in out
    signing = ["ML-DSA-65 sealed-open", "ML-DSA-65 sealed-sign"]
    assert re.findall(r"On the core: (.*) \d+ cycles", out) == [*signing, signing[0], "ML-KEM-768 encaps", signing[1]]
