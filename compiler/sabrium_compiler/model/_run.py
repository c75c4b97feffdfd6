"""The controller: loads an image, follows its control flow and reports how it ended."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from .. import isa
from .._errors import EncodingError, Error
from .._image import Direction, Image
from ..isa._description import Control
from ..isa._tables import OPERATIONS, byte_count
from ..target import Target
from . import _arithmetic, _bytes, _coefficients, _convolution, _hints, _items, _scalars
from ._state import FaultCode, Fields, State, Trap, UndefinedError, Unspecified

_UNITS = (_arithmetic, _bytes, _coefficients, _convolution, _hints, _items, _scalars)
_ENGINES = {name: unit.execute for unit in _UNITS for name in unit.MNEMONICS}

Watcher = Callable[[State, int], None]  # is given the state and the address before each instruction


@dataclass(frozen=True)
class Fault:
    code: FaultCode
    address: int


@dataclass(frozen=True)
class Outcome:
    """How a run ended. As on the core, only a run that reaches `halt` has outputs."""

    state: State = field(repr=False)
    outputs: Mapping[str, bytes] = field(default_factory=dict)
    refusal: str | None = None
    fault: Fault | None = None

    @property
    def passed(self) -> bool:
        return self.refusal is None and self.fault is None

    @property
    def attempts(self) -> int:
        return self.state.attempts


class Machine:
    """A wiped machine that has been given an image and its inputs. `address` is that of its next instruction."""

    def __init__(
        self,
        image: Image,
        inputs: Mapping[str, bytes],
        message: bytes | Iterable[bytes] | None,
        target: Target | None = None,
    ) -> None:
        if target:
            target.require(image.features)
        self._features = (target or image).features
        pieces = [message] if isinstance(message, bytes | bytearray) else message
        self.state = State(pieces, bytearray(byte_count(self._features)))
        self.address = 0
        self._image = image
        self._decoded: dict[int, tuple[str, Fields]] = {}
        _load(self.state, image, inputs)

    def step(self) -> Outcome | None:
        """Runs one instruction. Returns the outcome if that ends the run."""
        try:
            return self._execute(self.state, self.address)
        except Trap as trap:
            return Outcome(self.state, fault=Fault(trap.code, self.address % isa.MACHINE.program_length))
        except Unspecified as cause:
            mnemonic = self._decoded[self.address][0]
            raise UndefinedError(f"instruction {self.address}, {mnemonic}, has no defined result: {cause}") from None

    def _execute(self, state: State, address: int) -> Outcome | None:
        if address not in self._decoded:
            self._decoded[address] = _fetch(self._image, address, self._features)
        mnemonic, fields = self._decoded[address]
        if mnemonic == "halt":
            return Outcome(state, outputs=_outputs(state, self._image))
        if mnemonic == "refuse" and state.flags[fields["flag"]]:
            return Outcome(state, refusal=_reason(self._image, fields["value"] % 256))
        operation = OPERATIONS[mnemonic]
        if state.prefixes and not operation.prefix:
            fields = _scalars.prefixed(state.prefixes, operation.format, fields)
        if mnemonic in _ENGINES:
            _ENGINES[mnemonic](state, mnemonic, fields)
            following = address + 1
        else:
            following = _control(state, mnemonic, fields, address)
        self.address = following
        if not operation.prefix:
            state.prefixes = None
        return None


def run(
    image: Image,
    inputs: Mapping[str, bytes],
    message: bytes | Iterable[bytes] | None = b"",
    *,
    limit: int = 1_000_000,
    watcher: Watcher | None = None,
    target: Target | None = None,
) -> Outcome:
    """Run an image on a wiped machine. `limit` counts instructions and stands for the core's cycle limit.

    The message may come in pieces, which are taken only as the program absorbs them. Without a `target`, the machine
    has just the features that the image needs.
    """
    machine = Machine(image, inputs, message, target)
    for _ in range(limit):
        if watcher:
            watcher(machine.state, machine.address)
        if outcome := machine.step():
            return outcome
    return Outcome(machine.state, fault=Fault(FaultCode.CYCLE_LIMIT, machine.address))


def _load(state: State, image: Image, inputs: Mapping[str, bytes]) -> None:
    buffers = {buffer.name: buffer for buffer in image.buffers if buffer.direction is Direction.INPUT}
    if inputs.keys() != buffers.keys():
        raise Error(f"the program's inputs are {sorted(buffers)}, not {sorted(inputs)}")
    for name, buffer in buffers.items():
        if len(inputs[name]) != buffer.length:
            raise Error(f"input {name} takes {buffer.length} bytes, not {len(inputs[name])}")
        state.write(buffer.address, inputs[name])
    if image.constants:
        state.write(image.constants.address, image.constants.data)


def _outputs(state: State, image: Image) -> dict[str, bytes]:
    buffers = [buffer for buffer in image.buffers if buffer.direction is Direction.OUTPUT]
    return {buffer.name: state.read(buffer.address, buffer.length) for buffer in buffers}


def _reason(image: Image, number: int) -> str:
    return image.reasons[number - 1] if 1 <= number <= len(image.reasons) else "the program gave no reason"


def _fetch(image: Image, address: int, features: frozenset[str]) -> tuple[str, Fields]:
    if address >= isa.MACHINE.program_length:
        raise Trap(FaultCode.OUT_OF_RANGE)
    word = image.words[address] if address < len(image.words) else 0
    try:
        decoded = isa.decode(word, features)
    except EncodingError:
        raise Trap(FaultCode.ILLEGAL_INSTRUCTION) from None
    return decoded.mnemonic, decoded.fields


def is_taken(state: State, mnemonic: str, fields: Fields) -> bool:
    """Whether the instruction that has just left this state goes to its target."""
    if condition := _scalars.CONDITIONS.get(mnemonic):
        return condition(*_scalars.operands(state, fields))
    match mnemonic:
        case "branch.set":
            return state.flags[fields["flag"]]
        case "branch.clear":
            return not state.flags[fields["flag"]]
        case "loop":
            # Scalar 0 stays zero, so counting it down always gives 0xFFFF.
            return fields["scalar"] == 0 or state.scalars[fields["scalar"]] != 0
    return mnemonic in ("jump", "call")


def _control(state: State, mnemonic: str, fields: Fields, address: int) -> int:
    """Execute a Control instruction that does not end the run, and return the next address."""
    match mnemonic:
        case "return":
            if not state.calls:
                raise Trap(FaultCode.CALL_UNDERFLOW)
            return state.calls.pop()
        case "loop":
            state.set_scalar(fields["scalar"], state.scalar_plus(fields["scalar"], -1))
        case "set":
            state.set_scalar(fields["scalar"], state.scalar_plus(fields["base"], fields["value"]))
        case "clear":
            state.flags[fields["flag"]] = False
        case "attempt":
            state.attempts += 1
        case _:
            assert OPERATIONS[mnemonic].control is not Control.CONTINUES, f"the model has no {mnemonic}"
    if not is_taken(state, mnemonic, fields):
        return address + 1
    target = (address + fields["value"]) & 0xFFFF
    if target >= isa.MACHINE.program_length:
        raise Trap(FaultCode.OUT_OF_RANGE)
    if mnemonic == "call":
        if len(state.calls) == isa.MACHINE.call_depth:
            raise Trap(FaultCode.CALL_OVERFLOW)
        state.calls.append(address + 1)
    return target
