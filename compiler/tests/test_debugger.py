"""Dumps of programs for other builds. host/tests/test_debugging.py has the rest, through the command."""

from sabrium_compiler import Target, model
from sabrium_compiler.debugger import Debugger

PRODUCT = """\
.poly p, product
.input a: 128
unpack.signed p, a, 4
convolve p, p
.if has_feature("convolution")
    convolve.add p, p
.end
interpolate product
done: halt
"""


def test_a_program_for_the_small_machine_is_dumped_as_it_is_assembled(tmp_path):
    (tmp_path / "p.sasm").write_text(PRODUCT)
    seen = []
    debugger = Debugger(tmp_path / "p.sasm", dumps=["done:p,product"], report=seen.append)
    model.run(debugger.image, {"a": b"\x11" + bytes(127)}, watcher=debugger._watcher(), target=Target.named("tiny"))
    assert [dump.value.centred[:4] for dump in seen] == [(1, 1, 0, 0), (2, 4, 2, 0)]
