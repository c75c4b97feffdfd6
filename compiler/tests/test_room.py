"""Locals give their room back, and a program that still does not fit is told what takes it."""

import re

import pytest

from sabrium_compiler import AssemblyError, assemble_text, isa, model

# Each writes 1 to its target, provided that its register starts as zero, and leaves the register changed.
MACROS = """.input one: 1
.output o[12]: 1
.buffer two: 1
write two, 2
write o, 0
.macro UseFlag target
    .flag {0} f
    copy target, one
    cmov target, two, f
    compare one, two, f
.end
.macro UseScalar target
    .scalar {0} n
    write target, n + 1
    set n, n + 5
.end
"""
LARGE = ".macro Large target, value\n.buffer large: 9000\nwrite large, value\ncopy target, large[8998:8999]\n.end\n"


def outputs(source):
    return list(model.run(assemble_text(f"{source}\nhalt"), {"one": b"\1"}).outputs["o"])


def cause(source):
    with pytest.raises(AssemblyError) as raised:
        assemble_text(f"{source}\nhalt", name="p")
    return raised.value.cause


def mnemonics(source):
    return [isa.decode(word).mnemonic for word in assemble_text(f"{source}\nhalt", schedule=False).words]


@pytest.mark.parametrize("attribute", ["", "fresh"])
@pytest.mark.parametrize("macro", ["UseFlag", "UseScalar"])
def test_a_register_that_is_given_back_starts_as_zero_again(macro, attribute):
    assert outputs(MACROS.format(attribute) + f".for i in 0..12\n{macro} o[i]\n.end") == [1] * 12


def test_nothing_is_cleared_while_there_are_unused_registers():
    assert [mnemonics(f".for i in 0..{count}\n.flag f\n.end").count("clear") for count in (4, 5)] == [0, 1]
    assert mnemonics(".flag fresh f, g\n.scalar fresh n") == ["halt"]


@pytest.mark.parametrize(
    ("macro", "attribute", "second"),
    [("UseFlag", "", 2), ("UseScalar", "", 6), ("UseFlag", "fresh", 1), ("UseScalar", "fresh", 1)],
)
def test_only_a_fresh_register_starts_again_in_a_subroutine(macro, attribute, second):
    calls = f"call sub\ncall sub\njump done\nsub: {macro} o[0]\nreturn\ndone:"
    assert outputs(MACROS.format(attribute) + calls)[0] == second


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("again: UseFlag o[0]\nloop turns, again\n.flag a, b, c", None),
        ("again: UseFlag o[0]\nloop turns, again\n.flag a, b, c, d", "'f' shares its place"),
        (".flag a, b, c\nUseFlag o[0]\nagain: UseFlag o[1]\nloop turns, again", "'f' is cleared here"),
        (".flag a, b, c\nUseFlag o[0]\njump over\n.flag d\nover: cmov o[1], two, d", "'d' shares its place"),
        (".flag a, b, c\nagain: UseFlag o[0]\n.flag fresh d\nloop turns, again", "'f' shares its place"),
        (
            ".flag a, b, c\n.for i in 0..1\n.flag d\ncall s\ncmov o[1], two, d\n.end\nhalt\ns: UseFlag o[0]\nreturn",
            "'d' shares its place",
        ),
    ],
)
def test_sharing_a_register_never_changes_what_a_program_means(body, report):
    source = MACROS.format("") + ".scalar turns\nset turns, 2\n" + body
    assert report in cause(source) if report else outputs(source)[0] == 2


def test_local_buffers_share_memory_only_when_it_is_short():
    head = ".input one: 1\n.output o[3]: 1\n" + LARGE
    calls = "Large o[0], 7\n.buffer kept: 7000\nwrite kept, 9\nLarge o[1], 8\ncopy o[2], kept[:1]"
    assert outputs(head + calls) == [7, 8, 9]
    assert assemble_text(".for i in 0..2\n.buffer b: 8\nwrite b, 1\n.end\nhalt") == assemble_text(
        ".buffer a: 8\n.buffer b: 8\nwrite a, 1\nwrite b, 1\nhalt"
    )


def test_a_shared_buffer_cannot_show_what_another_left():
    peek = ".output o: 1\n" + LARGE + "Large o, 7\n.for i in 0..1\n.buffer b: 9000\ncopy o, b[:1]\n.end"
    assert cause(peek).startswith("'b' shares its place with other locals, and can hold a stale value here")


def test_memory_can_be_filled_to_its_last_byte():
    source = ".output o: 1\n" + LARGE + "Large o, 7\nLarge o, 8\n.buffer rest\na: 3\nb: {}\n.end"
    assemble_text(source.format(7373) + "\nhalt")
    assert cause(source.format(7374)) == (
        "byte memory is exhausted: 'rest.b' needs 7374 bytes, and 7373 of 16384 are left, "
        "after 9,000 for 'large' at p:3:9, 3 for 'rest' at p:9:9, 1 for 'o' at p:1:9; the agile build has more"
    )


def test_only_the_largest_takers_are_named():
    buffers = "".join(f".buffer b{n}: {400 * n}\n" for n in range(1, 10))
    assert re.search(r"after 3,200 for 'b8' .* 1,200 for 'b3' at p:3:9, 1,200 for 2 more; the agile", cause(buffers))


def test_instructions_are_charged_to_the_outermost_call_or_loop():
    source = ".macro M\n.for i in 0..700\nattempt\n.end\n.end\nM\n.for i in 0..{}\nattempt\n.end"
    assert cause(source.format(400)).endswith(
        "this program has 1,101: 700 for 'M' at p:6:1, 400 for the loop at p:7:1, 1 for the plain lines of p"
    )
    assert "has more than 4,096: 3,396 for the loop" in cause(source.format(10**9))


def test_polynomials_and_registers_are_named():
    each = ".for i in 0..40\n{0} a[i]\n{0} b[i][1]\n.end\n"
    source = ".poly a[40], b[40][2]\n" + each.format("zero") + each.format("ntt")
    assert cause(source).endswith("32 for 'a', 32 for 'b'")
    assert cause(".flag a, b\n.for i in 0..1\n.flag c, d, e\n.end").endswith(
        "held by 'a' at p:1:7, 'b' at p:1:10, 'c' at p:3:7, 'd' at p:3:10"
    )
    assert "the core has 7, and they are held by 'a' at p:1:9" in cause(".scalar a, b, c, d, e, f, g, h")
