"""The directives by which a program reaches the vault, and their place in an image."""

from dataclasses import replace

import pytest

from sabrium_compiler import AssemblyError, Direction, Image, ImageError, Peer, assemble_text, disassemble

EVERY_ROLE = """
.buffer secret work: 12
.output.key new: 20
.output second: 3
.input.entropy drawn: 20
.input first: 5
.input.device_secret device: 32
.input.key old
    name: 4
    secret value: 12
.end
.output third: 4
copy work, old.value
copy new, drawn
copy second, first[:3]
copy third, old.name
halt
"""


def test_the_hosts_buffers_lie_together_and_the_vaults_are_secret():
    image = assemble_text(EVERY_ROLE)
    assert image.features == {"base", "vault"}
    assert [(each.name, each.address, each.direction, each.peer, each.secret) for each in image.buffers] == [
        ("first", 0, Direction.INPUT, Peer.HOST, False),
        ("second", 8, Direction.OUTPUT, Peer.HOST, False),
        ("third", 16, Direction.OUTPUT, Peer.HOST, False),
        ("new", 40, Direction.OUTPUT, Peer.KEY, True),
        ("drawn", 64, Direction.INPUT, Peer.ENTROPY, True),
        ("device", 88, Direction.INPUT, Peer.DEVICE_SECRET, True),
        ("old", 120, Direction.INPUT, Peer.KEY, True),
    ]
    assert Image.from_bytes(image.to_bytes()) == image == assemble_text(disassemble(image))


@pytest.mark.parametrize("source", ["drawn[:4]", "device[28:]", "old.value[:4]"])
def test_no_secret_of_the_vault_reaches_a_public_output(source):
    with pytest.raises(AssemblyError, match="secret"):
        assemble_text(EVERY_ROLE.replace("third, old.name", f"third, {source}"))


def test_a_key_that_marks_nothing_secret_is_all_secret():
    with pytest.raises(AssemblyError, match="secret"):
        assemble_text(EVERY_ROLE.replace("secret value", "value"))


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        (".input.device_secret s: 16", None, "'s' has 16 bytes, and .input.device_secret takes 32"),
        (".output.key k: 5633", None, "'k' has 5,633 bytes, and .output.key takes 1 to 5,632"),
        (".input.entropy e: 0", None, "takes 1 to 16,384"),
        (".input.key a: 8\n.input.key b: 8", None, "a program has one .input.key, and it is at <text>:1"),
        (".output.entropy e: 8", None, "unknown directive '.output.entropy'"),
        (".input.key k: 8", "fast", ".input.key needs the feature vault, which the fast build lacks; use the secure"),
    ],
    ids=range(6),
)
def test_a_mistake_is_named(text, target, cause):
    with pytest.raises(AssemblyError) as error:
        assemble_text(f"{text}\nhalt", target=target)
    assert cause in error.value.cause


def test_an_image_with_roles_that_the_vault_lacks_is_refused():
    image = assemble_text(EVERY_ROLE)
    with pytest.raises(ImageError, match="needs the feature vault"):
        replace(image, features=frozenset({"base"}))
    for index, peer in [(0, Peer.KEY), (1, Peer.ENTROPY)]:
        buffers = list(image.buffers)
        buffers[index] = replace(buffers[index], peer=peer)
        with pytest.raises(ImageError, match="each at most once"):
            replace(image, buffers=tuple(buffers))
