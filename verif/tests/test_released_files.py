"""What users of each release stored still works on every build: images, sources and key files."""

import functools
import hashlib
import zipfile

import pytest
from released import RELEASES, frozen, name_of

import sabrium
from sabrium import keyfiles
from sabrium_compiler import Image, assemble, disassemble, isa

pytestmark = pytest.mark.each_build
each_release = pytest.mark.parametrize("release", RELEASES, ids=name_of)
CHAINS = [(release, name) for release in RELEASES for name in frozen(release, "runs")]
# Assembling is slow, so shipped sources are tried in the smallest set of each family.
SMALLEST = ["lightsaber", "dilithium2", "ml-kem-512", "ml-dsa-44", "kyber-512"]


def digest(data):
    return hashlib.sha256(data).hexdigest()


def replay(core, runs, image_of):
    known = {}
    for run in runs:
        inputs = {name: bytes.fromhex(text) for name, text in run["given"].items()}
        inputs |= {name: known[name] for name in run["earlier"]}
        arguments = image_of(run), inputs, run["message"] and run["message"].encode()
        if "refusal" in run:
            with pytest.raises(sabrium.Refused) as refused:
                core.run(*arguments)
            assert refused.value.reason == run["refusal"]
        else:
            outputs = core.run(*arguments)
            assert {name: digest(data) for name, data in outputs.items()} == run["outputs"], run["image"]
            known |= outputs
        assert core.last_run.attempts == run["attempts"], run["image"]


@functools.cache
def assembled(source, **defines):
    return assemble(source, defines)


@pytest.fixture(scope="module")
def shipped_sources(tmp_path_factory):
    """For each release, the user's copies of its sources, and files that only include today's."""
    folder = tmp_path_factory.mktemp("released")
    for release in RELEASES:
        with zipfile.ZipFile(release / "programs.zip") as archive:
            archive.extractall(folder / release.name / "copied")
            for name in archive.namelist():
                including = folder / release.name / "included" / name
                including.parent.mkdir(parents=True, exist_ok=True)
                including.write_text(f".include <{name}>\n")
    return folder


@pytest.mark.parametrize(("release", "chain"), CHAINS, ids=name_of)
def test_images_and_users_sources_give_the_same_outputs(verilator, release, chain):
    def stored(run):
        return (release / run["image"]).read_bytes()

    def afresh(run):
        is_users = run["source"].startswith("sources/")
        return assembled(release / run["source"], **run["defines"]) if is_users else stored(run)

    for image_of in (stored, afresh):
        replay(verilator, frozen(release, "runs")[chain], image_of)


@each_release
@pytest.mark.parametrize("how", ["copied", "included"])
@pytest.mark.parametrize("chain", SMALLEST)
def test_shipped_sources_give_the_same_outputs(verilator, shipped_sources, release, chain, how):
    folder = shipped_sources / release.name / how
    runs = [run for run in frozen(release, "runs")[chain] if not run["source"].startswith("sources/")]
    replay(verilator, runs, lambda run: assembled(folder / run["source"], **run["defines"]))


@each_release
def test_every_instruction_keeps_its_encoding(release):
    for mnemonic, samples in frozen(release, "instructions").items():
        for sample in samples:
            word = int(sample["word"], 16)
            assert isa.encode(mnemonic, **sample["fields"]) == word, mnemonic
            assert isa.decode(word).mnemonic == mnemonic
            assert isa.decode(word).fields.items() >= sample["fields"].items(), mnemonic


@each_release
def test_one_image_has_every_instruction_and_survives_disassembly(release, tmp_path):
    stored = (release / "images/own-every-instruction.img").read_bytes()
    image = Image.from_bytes(stored)
    assert {isa.decode(word).mnemonic for word in image.words} == frozen(release, "instructions").keys()
    (tmp_path / "again.sasm").write_text(disassemble(image))
    assert assemble(tmp_path / "again.sasm").to_bytes() == stored


@each_release
def test_key_files_give_the_same_keys_and_are_written_the_same(verilator, release):
    paths = sorted(release.glob("keys/*/*"))
    assert paths
    for path in paths:
        scheme, form, format = path.parent.name, path.stem, path.suffix[1:]
        named = None if format in ("pem", "der") else scheme
        generated = frozen(release, "runs")[scheme][0]["outputs"]
        if form == "public":
            key = keyfiles.read_public_key(path, named)
            written = key.encode(format)
        else:
            key = keyfiles.read_secret_key(path, named).check(verilator)
            written = key.encode_secret_key(format, form)
            assert digest(key.secret_key) == generated["sk"], path
        assert (key.scheme.name, digest(key.public_key), written) == (scheme, generated["pk"], path.read_bytes()), path
