"""A source for release 0.1 may include a whole shipped program, and then use its working names."""

import hashlib

import pytest

from sabrium_compiler import PROGRAMS_FOLDER, AssemblyError, assemble, assemble_text, model

PROGRAMS = [f"{scheme}/{step}.sasm" for scheme in ("saber", "ml-kem") for step in ("keygen", "encaps", "decaps")]
PROGRAMS += [f"dilithium/{step}.sasm" for step in ("keygen", "sign", "verify")]


def test_a_flag_that_is_set_beforehand_is_the_programs_own():
    keys = model.run(assemble(PROGRAMS_FOLDER / "ml-kem/keygen.sasm"), {"seed": bytes(range(64))}).outputs
    sent = model.run(assemble(PROGRAMS_FOLDER / "ml-kem/encaps.sasm"), {"pk": keys["pk"], "seed": bytes(32)}).outputs
    image = assemble_text("call spoil\n.include <ml-kem/decaps.sasm>\nspoil: compare sk.h, sk.rho, differs\nreturn")
    rejection = hashlib.shake_256(bytes(range(32, 64)) + sent["ct"]).digest(32)
    assert model.run(image, {"sk": keys["sk"], "ct": sent["ct"]}).outputs == {"ss": rejection}
    assert [str(warning) for warning in image.warnings] == [
        "<text>:3:30: warning: decaps.sasm is read as release 0.1 shipped it, since otherwise: unknown name 'differs'"
    ]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_source_keeps_a_name_that_the_library_has_taken_since(program):
    image = assemble_text(f".const PublicKey = 1\n.include <{program}>", {"LEVEL": 3}, schedule=False)
    assert image.buffers == assemble(PROGRAMS_FOLDER / program, schedule=False).buffers
    assert ["'PublicKey' is already declared" in warning.cause for warning in image.warnings] == [True]


def test_a_mistake_that_the_earlier_text_does_not_mend_is_reported():
    with pytest.raises(AssemblyError, match="unknown name 'Pub'"):
        assemble_text(".include <saber/keygen.sasm>\n.const a = size(PublicKey)\n.const b = Pub")
