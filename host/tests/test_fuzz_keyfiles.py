"""The key-file readers on damaged and made-up files. Only a key of the right size or InvalidInput may come out."""

import base64
import hashlib
import os
from dataclasses import dataclass

from asn1crypto import parser, pem
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sabrium import SCHEMES, InvalidInput
from sabrium.keyfiles import Format, KeyPair, PublicKey, SecretForm, parse_public_key, parse_secret_key

EXAMPLES = 300 * int(os.environ.get("SABRIUM_FUZZ_SCALE", "1"))
fuzz = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)

SCHEME = SCHEMES["ml-kem-512"]
SIZES = SCHEME.public_key_size, SCHEME.secret_key_size, SCHEME.keygen_seed_size
PAIR = KeyPair(SCHEME, *(hashlib.shake_128(bytes([part])).digest(size) for part, size in enumerate(SIZES)))
PUBLIC = PublicKey(SCHEME, PAIR.public_key)
INTEGER, BITS, OCTETS, OID, SEQUENCE, SET, CONTEXT, CONSTRUCTED = 2, 3, 4, 6, 0x30, 0x31, 0x80, 0x20


@dataclass(frozen=True)
class Node:
    """A DER value. Changing a tree of these keeps the lengths right, so the damage gets past the outer checks."""

    tag: int
    contents: bytes | tuple
    indefinite: bool = False

    def __bytes__(self):
        body = self.contents if isinstance(self.contents, bytes) else b"".join(map(bytes, self.contents))
        if self.indefinite:
            return bytes([self.tag, 0x80]) + body + b"\0\0"
        return bytes([self.tag]) + parser.emit(0, 0, OCTETS, body)[1:]

    def paths(self):
        children = () if isinstance(self.contents, bytes) else self.contents
        return [(), *((index, *path) for index, child in enumerate(children) for path in child.paths())]

    def changed(self, path, change):
        """The nodes that stand here once `change` has replaced the one at `path` by any number of others."""
        if not path:
            return change(self)
        index, children = path[0], self.contents
        children = (*children[:index], *children[index].changed(path[1:], change), *children[index + 1 :])
        return [Node(self.tag, children, self.indefinite)]


def sequence(*members):
    return Node(SEQUENCE, members)


def private_key(secret, *extras):
    return sequence(Node(INTEGER, bytes([bool(extras)])), ALGORITHM, Node(OCTETS, (secret,)), *extras)


ALGORITHM = sequence(Node(OID, bytes.fromhex("608648016503040401")))
INFO = sequence(ALGORITHM, Node(BITS, b"\0" + PAIR.public_key))
ATTRIBUTES = Node(CONTEXT | CONSTRUCTED, (sequence(Node(OID, b"\x2a\x03"), Node(SET, (Node(INTEGER, b"\1"),))),))
VERSION = Node(CONTEXT | CONSTRUCTED, (Node(INTEGER, b"\2"),))
TREES = [
    INFO,
    sequence(sequence(VERSION, Node(INTEGER, b"\7"), ALGORITHM, *[sequence()] * 3, INFO), ALGORITHM, Node(BITS, b"\0")),
    private_key(Node(CONTEXT, PAIR.seed), ATTRIBUTES, Node(CONTEXT | 1, b"\0" + PAIR.public_key)),
    private_key(Node(OCTETS, PAIR.secret_key)),
    private_key(sequence(Node(OCTETS, PAIR.seed), Node(OCTETS, PAIR.secret_key))),
]
TEXTS = [
    *(
        key.decode()
        for format in (Format.PEM, Format.HEX)
        for key in (PUBLIC.encode(format), PAIR.encode_secret_key(format))
    ),
    PAIR.encode_secret_key(Format.HEX, SecretForm.SEED).decode(),
    pem.armor("CERTIFICATE", bytes(TREES[1])).decode(),
    base64.b64encode(bytes(INFO)).decode(),
]

tags = st.integers(0, 0x31) | st.sampled_from([0x80, 0x81, 0xA0, 0xA1, 0xFF])
contents = st.binary(max_size=12) | st.sampled_from([b"\0", b"\x2a" + b"\xff" * 2500 + b"\1", b"\x30\x80" * 2000])
nodes = st.recursive(
    st.builds(Node, tags, contents), lambda inner: st.builds(Node, tags, st.tuples(inner)), max_leaves=3
)
changes = st.one_of(
    st.just(lambda node: []),
    st.just(lambda node: [node, node]),
    st.just(lambda node: [Node(node.tag | CONSTRUCTED, (node,))]),
    st.just(lambda node: [Node(node.tag | CONSTRUCTED, node.contents, indefinite=True)]),
    tags.map(lambda tag: lambda node: [Node(tag, node.contents)]),
    contents.map(lambda other: lambda node: [Node(node.tag, other)]),
    nodes.map(lambda other: lambda node: [node, other]),
    nodes.map(lambda other: lambda node: [other]),
)
PIECES = [
    "-----BEGIN ",
    "-----END ",
    "-----",
    "PRIVATE KEY",
    "=",
    "0x",
    "\r",
    "\x1c",
    "\x85",
    "\u2028",
    "\ufeff",
    *TEXTS,
]
edits = st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 2, 30, 9999]), st.sampled_from(PIECES) | st.text(max_size=3))


def keys_in(file):
    keys = []
    for parse in (parse_public_key, parse_secret_key):
        try:
            key = parse(file, SCHEME.name)
        except InvalidInput as error:
            assert len(str(error).splitlines()) == 1
            assert PAIR.seed.hex()[:16] not in str(error)
            continue
        parts = [getattr(key, name, None) for name in ("public_key", "expanded", "seed")]
        assert any(parts)
        assert all(part is None or len(part) == size for part, size in zip(parts, SIZES, strict=True))
        keys.append(key)
    return keys


def test_each_file_is_a_key_before_it_is_damaged():
    assert all(len(keys_in(file)) == 1 for file in [*map(bytes, TREES), *TEXTS])


@fuzz
@given(st.sampled_from(TREES), st.lists(st.tuples(st.integers(0, 99), changes), min_size=1, max_size=3))
def test_damaged_structures(tree, damage):
    for place, change in damage:
        if inner := tree.paths()[1:]:
            (tree,) = tree.changed(inner[place % len(inner)], change)
    assert len(keys_in(bytes(tree))) <= 1


@fuzz
@given(st.sampled_from(TEXTS), st.lists(edits, min_size=1, max_size=3), st.sampled_from(["utf-8", "utf-16", "latin-1"]))
@example(PAIR.public_key.hex(), [(0.5, 0, "\u2028")], "utf-8")
def test_damaged_text(text, damage, encoding):
    for share, removed, inserted in damage:
        at = int(share * len(text))
        text = text[:at] + inserted + text[at + removed :]
    keys_in(text.encode(encoding, errors="replace"))


@fuzz
@given(st.binary(max_size=80) | st.text(st.characters(), max_size=80))
def test_anything_else(file):
    keys_in(file)
