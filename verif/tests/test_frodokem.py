"""FrodoKEM against PQClean, on the model. `make regress` and `make bench` run every set on the RTL."""

import pytest

from sabrium_compiler import PROGRAMS_FOLDER, assemble, assemble_text, isa, model
from sabrium_compiler.model._items import cut, joined
from verif.operations import on_core
from verif.random_cases import random_case

D_AND_B = {640: (15, 2), 976: (16, 3), 1344: (16, 4)}


@pytest.mark.parametrize("operation", ["keygen", "decaps"])
def test_an_operation_gives_the_oracles_bytes(open_core, operation):
    case = random_case("frodokem-640-shake", operation, seed=0, number=0)
    assert case.mismatches(on_core(open_core("model", "agile"))) == []


@pytest.mark.parametrize("n", D_AND_B)
def test_each_entry_is_decoded_up_to_its_thresholds(n):
    """With B' = 0, M is C. Honest noise never comes near these."""
    d, b = D_AND_B[n]
    lines = [f".include <frodokem/kem.sasm> as frodo, N={n}", ".input ct: frodo.Ciphertext"]
    lines += [".input S_T: 8 * frodo.ROW_BYTES", ".output mu: frodo.KEY_BYTES", "frodo.Decrypt mu, ct, S_T", "halt"]
    half, values = 1 << d - b - 1, [i // 2 % 2**b for i in range(64)]
    c = [(2 * half * value + (half - 1 if i % 2 else -half)) % 2**d for i, value in enumerate(values)]
    inputs = {"ct": bytes(d * n) + joined(c, d, big=True), "S_T": b"\xff" * 16 * n}
    outcome = model.run(assemble_text("\n".join(lines), target="agile", strict=True), inputs)
    assert cut(outcome.outputs["mu"], b) == values


@pytest.mark.parametrize("n", D_AND_B)
def test_decapsulation_fits_and_tests_no_flag(n):
    """The constant-time check would allow a branch on the ciphertext, which is public."""
    image = assemble(PROGRAMS_FOLDER / "frodokem/decaps.sasm", {"N": n}, target="agile", strict=True)
    used = {isa.decode(word, image.features).mnemonic for word in image.words}
    assert used.isdisjoint({"branch.set", "branch.clear", "refuse", "sample.below", "filter"})
