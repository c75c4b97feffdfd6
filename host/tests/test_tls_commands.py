"""`sabrium tls serve` and `sabrium tls connect`, as two processes."""

import re
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from cli_support import Cli
from tls_support import LOOPBACK, PATIENCE

from sabrium._tools.tls.channel import Message, frame

LISTENING = re.compile(r"Listening on 127\.0\.0\.1:(\d+)")


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@contextmanager
def server(cli, options):
    """Gives the port, and a function that waits for the server to end and returns what it printed."""
    command = [sys.executable, "-m", "sabrium._cli", "tls", "serve", "--port", "0", *shlex.split(options)]
    with subprocess.Popen(command, cwd=cli.folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            opening = ""
            while not (found := LISTENING.search(opening)):
                line = process.stdout.readline()
                assert line, opening
                opening += line

            def output():
                assert process.wait(PATIENCE) == 0
                return opening + process.stdout.read()

            yield int(found[1]), output
        finally:
            process.kill()


def messages(output, verb):
    return re.findall(rf"{verb} +(\w+) +([\d,]+) bytes", output)


def operations(output):
    return re.findall(r"core +(\S+ \w+): [1-9][\d,]+ cycles", output)


def test_the_default_is_saber_with_dilithium_on_the_rtl(cli):
    with server(cli, "-p server.pub --connections 1") as (port, output):
        client = cli.succeeds(f"tls connect -p server.pub --port {port}").out
        served = output()
    assert operations(client) == ["saber keygen", "dilithium3 verify", "saber decaps"]
    assert operations(served) == ["saber encaps", "dilithium3 sign"]
    assert messages(client, "sent") == messages(served, "received")
    assert messages(client, "received") == messages(served, "sent")
    assert messages(served, "sent")[:2] == [("ServerHello", f"{5 + 32 + 1088:,}"), ("ServerSignature", f"{5 + 3293:,}")]
    assert re.search(r"session \w{16}", client)[0] in served
    for said in client, served:
        assert "It is not TLS" in said
        assert "'hello'" in said


def test_the_server_outlives_failures_and_prints_a_peers_text_as_text(cli):
    for name in "server", "other":
        cli.succeeds(f"keygen --scheme ml-dsa-44 -p {name}.pub -k {name}.key --backend model")
    hostile = "\x1b[2J\n[9] closed"
    with server(cli, "-k server.key --connections 3 --backend model") as (port, output):
        connect = f"tls connect --port {port} --kem ML-KEM-512 --backend model"
        assert "not valid under the pinned key" in cli.refuses(f"{connect} -p other.pub")
        with socket.create_connection((LOOPBACK, port)) as peer:
            peer.sendall(frame(Message.Alert, hostile.encode()))
        assert "at most 16,384 bytes" in cli.refuses(f"{connect} -p server.pub --message {'x' * 16385}")
        client = cli.succeeds(f"{connect} -p server.pub --message '{hostile}' --message again").out
        served = output()
    assert "keys confirmed: ml-kem-512 with ml-dsa-44" in client
    assert sorted(re.findall(r"^\[(\d)\] (failed|closed)", served, re.MULTILINE)) == [
        ("1", "failed"),
        ("2", "failed"),
        ("3", "closed"),
    ]
    assert served.count(repr(hostile)) == 2
    assert "\x1b" not in served + client


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("serve", "give either --secret-key"),
        ("serve -k a -p b", "give either --secret-key"),
        ("serve -k missing.key", "missing.key"),
        ("serve -p new.pub --scheme saber", "saber is not a signature scheme"),
        ("serve -p new.pub --timeout nan", "--timeout must be above 0"),
        ("serve -p taken.pub", "already exists"),
    ],
)
def test_a_server_with_bad_options_does_not_start(cli, line, cause):
    (cli / "taken.pub").write_text("mine")
    assert cause in cli.refuses(f"tls {line} --port 0")


def test_a_port_that_is_taken_or_closed(cli):
    (cli / "server.pub").write_bytes(b"\x80" * 1312)
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        port = reserved.getsockname()[1]
        connect = f"tls connect -p server.pub --port {port} --backend model"
        assert f"cannot connect to 127.0.0.1:{port}: Connection refused" in cli.refuses(connect)
        assert "dilithium2 is not a KEM" in cli.refuses(f"{connect} --kem dilithium2")
        reserved.listen()
        assert "Address already in use" in cli.refuses(f"tls serve -p new.pub --port {port}")
