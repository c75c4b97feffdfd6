"""What users of each release stored still works on every build with the features: images, sources and key files."""

import functools
import hashlib
import zipfile
from contextlib import nullcontext

import pytest
from released import RELEASES, documented_macros, frozen, having, name_of, on_its_builds

import sabrium
from sabrium import keyfiles
from sabrium_compiler import Image, assemble, disassemble, isa

pytestmark = pytest.mark.each_build
each_release = pytest.mark.parametrize("release", RELEASES, ids=name_of)
CHAINS = [on_its_builds(release, name, name) for release in RELEASES for name in frozen(release, "runs")]
KEYS = [on_its_builds(release, each.name, each.name) for release in RELEASES for each in sorted(release.glob("keys/*"))]
SEALED = [(release, each.name) for release in RELEASES for each in sorted(release.glob("sealed/*"))]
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
            outputs = core.run(*arguments, key=run.get("key"))
            assert {name: digest(data) for name, data in outputs.items()} == run["outputs"], run["image"]
            known |= outputs
        assert core.last_run.attempts == run["attempts"], run["image"]


@functools.cache
def assembled(source, build=None, **defines):
    return assemble(source, defines, target=build)


def with_vault(release, build, approved=()):
    secret = bytes.fromhex(frozen(release, "vault")["device_secret"])
    return sabrium.open(build=build, device_secret=secret, approved=approved)


@pytest.fixture(scope="module")
def shipped_sources(tmp_path_factory):
    """For each release, the user's copies of its sources, and files that only include today's."""
    folder = tmp_path_factory.mktemp("released")
    for release in having("programs.zip"):
        with zipfile.ZipFile(release / "programs.zip") as archive:
            archive.extractall(folder / release.name / "copied")
            for name in archive.namelist():
                including = folder / release.name / "included" / name
                including.parent.mkdir(parents=True, exist_ok=True)
                including.write_text(f".include <{name}>\n")
    return folder


@pytest.mark.parametrize(("release", "chain"), CHAINS, ids=name_of)
def test_images_and_users_sources_give_the_same_outputs(verilator, build, release, chain):
    def stored(run):
        return (release / run["image"]).read_bytes()

    def afresh(run):
        is_users = run["source"].startswith("sources/")
        return assembled(release / run["source"], run.get("build"), **run["defines"]) if is_users else stored(run)

    runs = frozen(release, "runs")[chain]
    to_approve = [run for run in runs if "digest" in run]
    assert [sabrium.program_digest(stored(run)).hex() for run in to_approve] == [run["digest"] for run in to_approve]
    approved = [image_of(run) for run in to_approve for image_of in (stored, afresh)]
    with with_vault(release, build, approved) if approved else nullcontext(verilator) as core:
        for image_of in (stored, afresh):
            replay(core, runs, image_of)


@pytest.mark.parametrize("release", having("programs.zip"), ids=name_of)
@pytest.mark.parametrize("how", ["copied", "included"])
@pytest.mark.parametrize("chain", SMALLEST)
def test_shipped_sources_give_the_same_outputs(verilator, shipped_sources, release, chain, how):
    folder = shipped_sources / release.name / how
    runs = [run for run in frozen(release, "runs")[chain] if not run["source"].startswith("sources/")]
    replay(verilator, runs, lambda run: assembled(folder / run["source"], **run["defines"]))


@pytest.mark.parametrize("release", having("macros.json"), ids=name_of)
def test_the_librarys_files_keep_their_macros(release):
    today = documented_macros()
    for file, macros in frozen(release, "macros").items():
        assert today[file].items() >= macros.items(), file


@each_release
def test_every_instruction_keeps_its_encoding(release):
    for mnemonic, samples in frozen(release, "instructions").items():
        for sample in samples:
            word = int(sample["word"], 16)
            assert isa.encode(mnemonic, **sample["fields"]) == word, mnemonic
            decoded = isa.decode(word, sample["features"]) if "features" in sample else isa.decode(word)
            assert decoded.mnemonic == mnemonic
            assert decoded.fields.items() >= sample["fields"].items(), mnemonic


@each_release
def test_some_images_have_every_new_instruction_and_survive_disassembly(release, tmp_path):
    runs = [run for chain in frozen(release, "runs").values() for run in chain if "every-instruction" in run["image"]]
    found = set()
    for run in runs:
        stored = (release / run["image"]).read_bytes()
        image = Image.from_bytes(stored)
        found |= {isa.decode(word, image.features).mnemonic for word in image.words}
        (tmp_path / "again.sasm").write_text(disassemble(image))
        assert assemble(tmp_path / "again.sasm", target=run.get("build")).to_bytes() == stored
    older = {mnemonic for each in RELEASES[: RELEASES.index(release)] for mnemonic in frozen(each, "instructions")}
    assert found - older == frozen(release, "instructions").keys() - older


@pytest.mark.parametrize(("release", "chain"), KEYS, ids=name_of)
def test_key_files_give_the_same_keys_and_are_written_the_same(verilator, release, chain):
    paths = sorted(release.glob(f"keys/{chain}/*"))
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


@pytest.mark.needs("vault")
@pytest.mark.parametrize(("release", "scheme"), SEALED, ids=name_of)
def test_sealed_keys_open_and_are_sealed_the_same(build, release, scheme):
    folder, seed = release / "sealed" / scheme, bytes.fromhex(frozen(release, "vault")["seeds"][scheme])
    with with_vault(release, build) as core:
        again = core.generate_key(scheme, seed=seed, sealed=True)
        for format in ("pem", "hex", "raw"):
            assert again.sealed_bytes(format) == (folder / f"sealed.{format}").read_bytes()
            key = core.load_key(folder / f"sealed.{format}")
            assert key.public_key().encode() == (folder / "public.pem").read_bytes()
        public = core.load_key(folder / "public.pem")
        if key.scheme.kind == "kem":
            secret, ciphertext = public.encapsulate()
            assert key.decapsulate(ciphertext) == secret
        else:
            public.verify(key.sign(b"a message"), b"a message")
