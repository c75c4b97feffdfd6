"""Inputs within the limits on which the work could grow faster than their size."""

import cProfile
import pstats
from contextlib import suppress
from pathlib import Path

import pytest

from sabrium_compiler import AssemblyError, Buffer, Direction, Error, Image, disassemble, isa
from sabrium_compiler._disassembler.names import Names
from sabrium_compiler._language.parser import _LINE_END
from sabrium_compiler.debugger import Debugger


def calls(action, *arguments):
    with cProfile.Profile() as profile, suppress(Error):
        action(*arguments)
    return pstats.Stats(profile).total_calls


def test_a_run_of_carriage_returns_is_searched_for_a_line_feed_once(build):
    text = "\r\r\r\n"
    assert [_LINE_END.match(text, start)[0] for start in range(3)] == [text, "\r", "\r"]
    with pytest.raises(AssemblyError, match=r"main\.sasm:131002:1: unknown instruction"):
        build("\r" * 131_000 + "halt\r\r\nstop")


def test_the_name_of_a_slice_of_a_slice_does_not_grow(build):
    source = "".join(f".const a{i + 1} = a{i}{'[1:]' * 50}\n" for i in range(20))
    with pytest.raises(AssemblyError, match=r"overruns 'a0.{1,60}', which has 24 bytes"):
        build(f".buffer a0: 1024\n{source}write a20[:25], 0")


def test_an_include_in_a_loop_is_looked_for_once(build):
    Path("empty.sasm").touch()
    Path("a").mkdir()

    def cost(turns, file):
        return calls(build, f".for i in 0..{turns}\n.include {file}\n.end\nhalt")

    cost(1, "<vectors.sasm>")
    for file in (f'"{"a/../" * 500}empty.sasm"', "<vectors.sasm>"):
        assert cost(200, file) - cost(100, file) < 100 * 200


def test_too_many_live_names_are_refused_before_each_is_followed_through_each_call(build):
    def cost(names):
        endings = ("Read\nhalt", "return", "return")
        tree = "".join(f"call s{depth}\n" * 8 + f"{ending}\ns{depth}:\n" for depth, ending in enumerate(endings))
        each = f".for i in 0..{names}\n%s p[i]\n.end\n"
        return calls(build, f".poly p[{names}]\n.macro Read\n{each % 'ntt'}.end\n{each % 'zero'}{tree}return")

    assert cost(400) - cost(100) < 300 * 1000


def empty_outputs(count):
    return tuple(Buffer(f"b{number}", 16_376, 0, Direction.OUTPUT, False) for number in range(count))


def test_an_operand_is_named_without_a_walk_over_all_buffers():
    looks = []

    class Address(int):
        def __lt__(self, other):
            looks.append(other)
            return int(self) < other

        def __ge__(self, other):
            return not self < other

    assert Names(empty_outputs(2000), isa.MACHINE.bytes, None).bytes(Address(8), 1) == "work0[8:9]"
    assert 0 < len(looks) < 20


def test_more_buffers_than_a_source_can_declare_are_shown_in_a_comment():
    source = disassemble(Image((isa.encode("halt"),), empty_outputs(65_535)))
    assert source.count(";   output 'b") == 65_535


def test_a_misspelt_dump_is_looked_up_once_however_many_labels_have_its_name(tmp_path):
    def cost(labels):
        constants = "".join(f".const name{number} = 1\n" for number in range(200))
        (tmp_path / "p.sasm").write_text(f"{constants}.for i in 0..{labels}\nhere:\n.end\nhalt")
        return calls(lambda: Debugger(tmp_path / "p.sasm", dumps=["here:namez"]))

    cost(1)
    assert cost(200) - cost(100) < 100 * 200
