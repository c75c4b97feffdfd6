"""The demo runs every step on the RTL, and its checks can fail."""

import re

import pytest
from cli_support import Cli

import sabrium

SMALLEST = "demo --kem lightsaber --signer dilithium2"


def test_each_step_has_its_cycles_beside_the_papers(tmp_path):
    out = Cli(tmp_path).succeeds("demo").out
    steps = re.findall(r"^(?:Client|Server) +(\w+ \w+) +[\d,]+ +([\d,]+) ", out, re.MULTILINE)
    assert steps == [
        ("dilithium3 keygen", "22,957"),
        ("saber keygen", "10,980"),
        ("saber encaps", "13,941"),
        ("dilithium3 sign", "47,418"),
        ("dilithium3 verify", "25,535"),
        ("saber decaps", "18,991"),
        ("dilithium3 verify", "25,535"),
    ]
    assert re.search(r"\d+ attempts?\n", out)
    assert re.search(r" attempts?\n +\d+ more awaited the message; both vary with the speed of the bus\n", out)
    server, client = re.findall(r"secret ([0-9a-f]{16})", out)
    assert server == client
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("owner", "method", "answer", "failure"),
    [
        (sabrium.Kem, "decaps", bytes(32), "different secrets"),
        (sabrium.Signer, "verify", False, "signature was rejected"),
        (sabrium.Signer, "verify", True, "tampered message was accepted"),
    ],
)
def test_a_wrong_answer_fails_the_demo(tmp_path, monkeypatch, owner, method, answer, failure):
    monkeypatch.setattr(owner, method, lambda *_: answer)
    assert failure in Cli(tmp_path).refuses(SMALLEST)
