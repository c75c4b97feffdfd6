"""Steps the model through the instructions that the RTL has finished, and says what differs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sabrium._errors import Fault, Refused
from sabrium_compiler import Image, Target, isa, model
from sabrium_compiler.debugger import Step
from sabrium_compiler.debugger._debugger import steps_of
from sabrium_compiler.isa._encoding import addresses
from sabrium_compiler.model._scalars import prefixed

from .divergence import Divergence
from .observer import Execution

_BYTES_SHOWN = 8


class Comparison:
    def __init__(
        self, image: Image, inputs: Mapping[str, bytes], message: Iterable[bytes] | None, target: Target
    ) -> None:
        self._image = image
        self._features = target.features
        self._machine = model.Machine(image, inputs, message, target)
        self._turns: Counter[int] = Counter()

    def check(self, execution: Execution) -> None:
        """For an instruction after which the RTL went on."""
        outcome = self._step(execution)
        self._require_none(execution, self._differences(execution, outcome))

    def check_last(self, execution: Execution, ending: Mapping[str, bytes] | Refused | Fault) -> None:
        """For the instruction that ended the RTL's run, with what the host then read over the bus."""
        outcome = self._step(execution)
        on_rtl, on_model = _rtl_ending(ending), _model_ending(outcome)
        if on_rtl != on_model:
            self._require_none(execution, [f"the RTL {on_rtl}, and the model {on_model}"])
        elif outcome and isinstance(ending, Mapping):
            wrong = [name for name, content in outcome.outputs.items() if ending[name] != content]
            self._require_none(execution, (_bytes(f"output {n}", ending[n], outcome.outputs[n]) for n in wrong))

    def _step(self, execution: Execution) -> model.Outcome | None:
        self._turns[execution.instruction.address] += 1
        operation = execution.instruction.operation
        if not operation or not operation.unspecified:
            return self._machine.step()
        # The model takes from the RTL what is left unspecified. The flag tells when, if it is clear before.
        state = self._machine.state
        fields = isa.decode(self._image.words[self._machine.address], self._features).fields
        if state.prefixes and execution.memory:  # without the latter it has faulted
            fields = prefixed(state.prefixes, operation.format, fields)
        was_set, state.flags[fields["flag"]] = state.flags[fields["flag"]], False
        outcome = self._machine.step()
        if state.flags[fields["flag"]] and execution.memory:
            for operand in operation.operands:
                if operand.name in operation.unspecified:
                    span = addresses(operand, fields)
                    state.write(span.start, bytes(execution.memory[span.start : span.stop]))
        state.raise_flag(fields["flag"], was_set)
        return outcome

    def _differences(self, rtl: Execution, outcome: model.Outcome | None) -> Iterator[str]:
        state = self._machine.state
        if outcome:
            yield f"the RTL goes on, and the model {_model_ending(outcome)}"
            return
        if rtl.following != self._machine.address:
            yield _both("the next address", rtl.following, self._machine.address)
        for slot, coefficients in rtl.slots.items():
            if wrong := _unequal(coefficients, state.slots[slot]):
                first = _both(f"the first, [{wrong[0]}],", coefficients[wrong[0]], state.slots[slot][wrong[0]])
                yield f"the result (slot {slot}) differs in {len(wrong)} of {len(coefficients)} coefficients: {first}"
        if rtl.memory is not None and rtl.memory != state.memory:
            yield self._memory(rtl.memory, state.memory)
        for kind, on_rtl, on_model in (("flag", rtl.flags, state.flags), ("scalar", rtl.scalars, state.scalars)):
            if on_rtl is not None:
                yield from (_both(f"{kind} {n}", int(on_rtl[n]), int(on_model[n])) for n in _unequal(on_rtl, on_model))
        if rtl.attempts != state.attempts:
            yield _both("the number of attempts", rtl.attempts, state.attempts)

    def _memory(self, on_rtl: bytearray, on_model: bytearray) -> str:
        first = _unequal(on_rtl, on_model)[0]
        for buffer in self._image.buffers:
            if first in (span := range(buffer.address, buffer.address + buffer.length)):
                return _bytes(f"'{buffer.name}'", on_rtl[span.start : span.stop], on_model[span.start : span.stop])
        return _bytes("byte memory", on_rtl, on_model)

    def _require_none(self, execution: Execution, differences: Iterable[str]) -> None:
        if found := tuple(differences):
            address, steps = execution.instruction.address, steps_of(self._image)
            step = steps[address] if 0 <= address < len(steps) else Step(address, "outside the image", None)
            raise Divergence(step, self._turns.total(), self._turns[address], execution.cycle, found)


def _unequal(on_rtl: Sequence[int], on_model: Sequence[int]) -> list[int]:
    if on_rtl == on_model:
        return []
    return [index for index, (first, second) in enumerate(zip(on_rtl, on_model, strict=True)) if first != second]


def _both(what: str, on_rtl: object, on_model: object) -> str:
    return f"{what} is {on_rtl} on the RTL and {on_model} on the model"


def _bytes(name: str, on_rtl: bytes | bytearray, on_model: bytes | bytearray) -> str:
    wrong = _unequal(on_rtl, on_model)
    start, stop = wrong[0], min(wrong[0] + _BYTES_SHOWN, wrong[-1] + 1)
    first = _both(f"[{start}:{stop}]", on_rtl[start:stop].hex(), on_model[start:stop].hex())
    return f"{name} differs in {len(wrong):,} of {len(on_rtl):,} bytes: {first}"


def _rtl_ending(ending: Mapping[str, bytes] | Refused | Fault) -> str:
    if isinstance(ending, Fault):
        return f"faults with {ending.code}"
    return f"refuses ({ending.reason})" if isinstance(ending, Refused) else "halts"


def _model_ending(outcome: model.Outcome | None) -> str:
    if outcome is None:
        return "goes on"
    if outcome.fault:
        return f"faults with {outcome.fault.code.name}"
    return "halts" if outcome.passed else f"refuses ({outcome.refusal})"
