"""builds.toml, and what a target and its features do to a program and its image."""

import zlib

import pytest

from sabrium_compiler import (
    PROGRAMS_FOLDER,
    AssemblyError,
    Image,
    ImageError,
    MissingFeature,
    Target,
    TargetError,
    assemble,
    disassemble,
    isa,
    model,
)
from sabrium_compiler._assembler import assemble_in_order
from sabrium_compiler._builds import read_builds

FIRST = '[first]\nlanes = 4\nkeccak_rounds = 1\nfeatures = ["base"]\n'
ON_Q25 = ".modulus 33538049\n.output y: 32\n.poly p\nzero p\nscale p, p, 33538048\npack y, p, 1\nhalt\n"


def builds(tmp_path, text, **saving):
    (tmp_path / "builds.toml").write_text(text, **saving)
    return read_builds(tmp_path / "builds.toml")


@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_a_build_takes_the_keys_of_the_one_that_it_is_like(tmp_path, saving):
    read = builds(tmp_path, FIRST + 'summary = "Its own"\n[mine]\nlike = "first"\nkeccak_rounds = 2\n', **saving)
    assert read["mine"] == {"summary": "", "lanes": 4, "keccak_rounds": 2, "features": {"base"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it describes no build"),
        ("lanes = 4", "lanes stands outside any build"),
        (FIRST + "[first]", r"Cannot declare .* twice \(at line 5"),
        (FIRST + '[My-Build]\nlike = "first"', "'My-Build' cannot name a module"),
        (FIRST + '[ram]\nlike = "first"', "'ram' cannot name a module"),
        (FIRST + '[mine]\nlike = "later"', r"\[mine\] is like 'later', which is no build above it"),
        (FIRST + '[mine]\nlike = ["first"]', "which is no build above it"),
        (FIRST + "[mine]\nlanes = 8", r"\[mine\] needs keccak_rounds"),
        (FIRST + "lane = 8", "the unknown key 'lane'"),
        (FIRST.replace("4", "16"), "lanes must be 4 or 8, not 16"),
        (FIRST.replace("1", "true"), "keccak_rounds must be 1 or 2, not True"),
        (
            FIRST.replace("base", "q24"),
            "features must be a list of base and any of indexing, items, q24, q25, rings, strings",
        ),
        (FIRST.replace('"base"', '"base", "q26"'), "features must be"),
        (FIRST + "area_limits = { lut = 1 }", "area_limits must be a table of numbers for some of luts"),
        (FIRST + "cycle_goals = { saber = 1 }", "cycle_goals must be a table of cycles by scheme and operation"),
        (FIRST + 'port = "i2c"', "port must be 'axi' or 'spi', not 'i2c'"),
        (FIRST + 'port = "spi"\nqueued_cores = 1', "has a job queue, which needs the port 'axi'"),
    ],
)
def test_a_mistake_in_the_builds_is_named(tmp_path, text, cause):
    with pytest.raises(TargetError, match=rf"builds\.toml: .*{cause}"):
        builds(tmp_path, text)


def test_an_unknown_target_is_refused():
    with pytest.raises(TargetError, match="no build named 'Fast'; choose from compact, fast, q24, q25"):
        assemble(PROGRAMS_FOLDER / "saber/keygen.sasm", target="Fast")


@pytest.mark.parametrize("target", Target.serving({"base"}), ids=lambda target: target.name)
def test_saber_takes_the_targets_largest_modulus_and_the_others_keep_their_own(target):
    def moduli(image):
        return {isa.decode(word, image.features).fields.get("modulus") for word in image.words} - {None}

    saber, ml_kem = (assemble(PROGRAMS_FOLDER / name / "keygen.sasm", target=target) for name in ("saber", "ml-kem"))
    assert saber.features == target.features & {"base", "q24", "q25"}
    assert moduli(saber) == {{8380417: 0, 16760833: 2, 33538049: 3}[max(target.moduli)]}
    assert (ml_kem.features, moduli(ml_kem)) == ({"base"}, {1})


def header(image):
    data = image.to_bytes()
    return int.from_bytes(data[8:10], "little"), int.from_bytes(data[28:32], "little")


def test_an_image_states_its_features_only_if_it_needs_a_new_one():
    image = assemble_in_order(ON_Q25)
    assert (header(assemble_in_order("halt")), header(image)) == ((1, 0), (2, 0b101))
    assert Image.from_bytes(image.to_bytes()) == image == assemble_in_order(disassemble(image))


def test_a_raw_word_asks_for_no_feature():
    image = assemble_in_order(f".literal\n.word {isa.encode('ntt', modulus=3)}\nhalt")
    assert header(image) == (1, 0)
    assert model.run(image, {}).fault.code is model.FaultCode.ILLEGAL_INSTRUCTION
    assert model.run(image, {}, target=Target.named("q25")).passed


@pytest.mark.parametrize(("features", "cause"), [(0, "states no features"), (1 | 1 << 20, "needs feature 20, which")])
def test_an_image_with_strange_features_is_refused(features, cause):
    data = bytearray(assemble_in_order(ON_Q25).to_bytes())
    data[28:32] = features.to_bytes(4, "little")
    data[16:20] = zlib.crc32(data[20:]).to_bytes(4, "little")
    with pytest.raises(ImageError, match=cause):
        Image.from_bytes(data)


def test_a_target_refuses_what_it_lacks_and_names_a_build_that_serves(tmp_path):
    (tmp_path / "p.sasm").write_text(ON_Q25)
    cause = "needs the feature q25, which the q24 build lacks; use the q25 build"
    with pytest.raises(AssemblyError, match=rf"p\.sasm:4:1: this zero {cause}"):
        assemble(tmp_path / "p.sasm", target="q24")
    with pytest.raises(MissingFeature, match=f"the image {cause}"):
        model.run(assemble(tmp_path / "p.sasm"), {}, target=Target.named("q24"))
    with pytest.raises(MissingFeature, match=r"the features q24 and q25, .*; no build has all that it needs"):
        Target.default().require({"base", "q24", "q25"})


def test_an_unknown_feature_is_a_mistake():
    with pytest.raises(AssemblyError, match="there is no feature 'q52'"):
        assemble_in_order('.assert has_feature("q52"), "no"\nhalt')
