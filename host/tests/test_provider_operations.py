"""The provider's operations give the bytes that OpenSSL's own give, and its failures name their cause."""

import hashlib
import subprocess
from pathlib import Path

import pytest
from c_support import WARNINGS
from call_graph import lowest_first
from provider_support import on_core, openssl, stock
from uio_support import INCLUDE, ROOT

from sabrium import Error
from sabrium._tools.provider.build import built_program

pytestmark = pytest.mark.usefixtures("new_openssl")


@pytest.fixture
def core(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return on_core(tmp_path)


def fixed(count):
    return hashlib.shake_256(b"provider").hexdigest(count)


def same_file(core, command, name):
    """Both write the file, and must write the same."""
    core.run(*command.split())
    ours = Path(name).read_bytes()
    Path(name).unlink()
    stock().run(*command.split())
    assert Path(name).read_bytes() == ours
    return ours


@pytest.mark.parametrize("name", ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"])
def test_ml_kem_equals_openssls(core, name):
    same_file(core, f"genpkey -algorithm {name} -pkeyopt hexseed:{fixed(64)} -out key", "key")
    ciphertext = same_file(core, f"pkeyutl -encap -inkey key -pkeyopt hexikme:{fixed(32)} -out ct -secret sent", "ct")
    assert same_file(core, "pkeyutl -decap -inkey key -in ct -secret ss", "ss") == Path("sent").read_bytes()
    core.require_operations([f"{name} {operation}" for operation in ("keygen", "encaps", "keygen", "decaps")])

    Path("ct").write_bytes(ciphertext[:-1])
    with pytest.raises(Error, match=f"ciphertext has {len(ciphertext)} bytes, not {len(ciphertext) - 1}"):
        core.run("pkeyutl", "-decap", "-inkey", "key", "-in", "ct", "-secret", "ss")


@pytest.mark.parametrize(
    ("name", "option", "length", "suffix"),
    [
        ("ML-DSA-44", "message-encoding:0", 1, ""),
        ("ML-DSA-44", "mu:1", 64, "-mu"),
        ("ML-DSA-65", f"hextest-entropy:{fixed(32)}", 3000, ""),
        ("ML-DSA-87", f"hexcontext-string:{fixed(255)}", 5, ""),
    ],
    ids=["internal", "mu", "hedged", "context"],
)
def test_ml_dsa_equals_openssls(core, name, option, length, suffix):
    message = bytes.fromhex(fixed(length))
    Path("message").write_bytes(message)
    same_file(core, f"genpkey -algorithm {name} -pkeyopt hexseed:{fixed(32)} -out key", "key")
    common = f"-inkey key -in message -pkeyopt {option}"
    same_file(core, f"pkeyutl -sign {common} -pkeyopt deterministic:1 -out signature", "signature")
    verify = f"pkeyutl -verify {common} -sigfile signature".split()
    core.run(*verify)
    Path("message").write_bytes(bytes([message[0] ^ 1]) + message[1:])
    with pytest.raises(Error, match="Signature Verification Failure"):
        core.run(*verify)
    operations = ["keygen", "keygen", f"sign{suffix}", f"verify{suffix}", f"verify{suffix} refused"]
    lines = core.require_operations([f"{name} {operation}" for operation in operations])
    warned = ["cycles (varies with the speed of the bus)" in line for line in lines]
    assert warned == [False, False, *[length > 251 or "context" in option] * 3]


def test_openssl_accepts_a_certificate_from_the_core(core, tmp_path):
    made = core.make_certificate("ML-DSA-44", tmp_path)
    core.require_operations(["ML-DSA-44 keygen", "ML-DSA-44 sign"])
    assert stock().run("verify", "-check_ss_sig", "-CAfile", made.path, made.path).endswith("OK\n")


def test_keys_and_misuse_through_the_c_interface(core):
    program = built_program("host/tests/provider_interface.c", openssl())
    outcome = subprocess.run([program], env=core.environment, capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout) == (0, "PASS\n"), outcome.stderr
    ran = [" ".join(line.split()[:2]) for line in core.take_log()]
    assert {"ML-KEM-512 pubkey", "ML-DSA-44 pubkey"} <= set(ran)
    assert ran.count("ML-KEM-1024 keygen") == 1  # for all the threads


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"backend": "verilator"}, "set backend to uio or to the absolute path of a simulator"),
        ({"backend": "uio"}, "the core cannot start.*cannot list the UIO devices"),
        ({"backend": "uio", "device": "missing"}, "the core cannot start.*cannot open missing"),
        ({"backend": "uio", "wait_seconds": "soon"}, "wait_seconds must be a whole number"),
        ({"log": "missing/log"}, "cannot write to the log missing/log: No such file"),
        ({"module": "/dev/null/sabrium.so"}, "could not load the shared library"),
    ],
)
def test_a_bad_setting_is_an_error_and_not_software(tmp_path, monkeypatch, settings, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SABRIUM_UIO_ROOT", str(tmp_path))
    monkeypatch.delenv("SABRIUM_UIO_DEVICE", raising=False)
    with pytest.raises(Error, match=cause):
        on_core(tmp_path, **settings).run("genpkey", "-algorithm", "ML-KEM-512")


def test_the_modules_files_compile_without_a_warning_and_their_calls_run_one_way(tmp_path):
    sources = ROOT.glob("host/provider/module/*.c")
    options = ["-std=c99", "-O2", *WARNINGS, INCLUDE, "-isystem", openssl().prefix / "include"]
    subprocess.run(["cc", "-c", *options, *sources], cwd=tmp_path, check=True)
    assert lowest_first(list(tmp_path.iterdir()))[-1] == "provider.o"
