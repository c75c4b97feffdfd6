"""The error that lockstep raises."""

from sabrium_compiler import Error
from sabrium_compiler._text import printable
from sabrium_compiler.debugger import Step


class Divergence(Error):
    """The first `instruction`, in the program's order, after which the RTL and the model differ.

    It was number `step` of the run and had now run `turn` times, both counting from 1. The RTL had finished it by
    `cycle`. Each of `differences` names a piece of state, with both values.
    """

    def __init__(self, instruction: Step, step: int, turn: int, cycle: int, differences: tuple[str, ...]) -> None:
        super().__init__(instruction, step, turn, cycle, differences)
        self.instruction = instruction
        self.step = step
        self.turn = turn
        self.cycle = cycle
        self.differences = differences

    def __str__(self) -> str:
        when = f"step {self.step:,} (turn {self.turn:,} of this instruction, cycle {self.cycle:,})"
        lines = [f"The RTL and the model first differ at {when}:", str(self.instruction)]
        return "\n".join([*lines, *(f"      {printable(difference)}" for difference in self.differences)])
