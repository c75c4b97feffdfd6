"""What an instruction's keys must agree on."""

from ._description import Access, Control, Engine, Operation

_STATE_KINDS = ("polynomial", "combination", "bytes", "words", "input", "flag", "scalar", "offset", "residue")
_OTHER_STATE = ("sponge", "message", "attempts", "ring", "accumulator")
_GOES_TO_A_LABEL = (Control.JUMPS, Control.CALLS, Control.BRANCHES, Control.LOOPS)


class DescriptionError(ValueError):
    """A mistake in instruction_set.toml."""


def require(condition: bool, cause: str) -> None:
    if not condition:
        raise DescriptionError(cause)


def check_operation(operation: Operation) -> None:
    _check_accesses(operation)
    _check_control(operation)
    names = {operand.name for operand in operation.operands}
    givers = [giver for giver in (*operation.widths.values(), operation.widest) if isinstance(giver, str)]
    for name in (*operation.ranges, *operation.widths, *givers):
        require(name in names, f"it has no operand {name}")


def _check_accesses(operation: Operation) -> None:
    accesses = operation.accesses
    state = [operand.name for operand in operation.operands if operand.kind in _STATE_KINDS]
    for name in state:
        require(name in accesses, f"{name} is in none of 'reads', 'writes' and 'sets'")
    for name in accesses:
        require(name in state or name in _OTHER_STATE, f"{name} is nothing that it could read or write")
    for name in operation.timing:
        require(accesses.get(name) in (Access.READS, Access.UPDATES), f"{name} is in 'timing', but not in 'reads'")
    for name in operation.unspecified:
        require(accesses.get(name) is Access.WRITES, f"{name} is in 'unspecified', so it belongs in 'writes' alone")
    for operand in operation.operands:
        may_survive = operand.access is Access.UPDATES or operand.name in operation.unspecified
        require(operand.kind != "polynomial" or not may_survive, f"polynomial {operand.name} must be written whole")
    on_sponge = (Access.WRITES if operation.restarts_sponge else Access.UPDATES) if operation.sponge else None
    require(accesses.get("sponge") is on_sponge, "'sponge' disagrees with 'reads' and 'writes'")


def _check_control(operation: Operation) -> None:
    control = operation.control
    in_controller = operation.format.engine is Engine.CONTROL
    require(in_controller or control is Control.CONTINUES, f"only the controller {control.value}")
    require(operation.has_operand("label") == (control in _GOES_TO_A_LABEL), "'control' disagrees with its operands")
    require(bool(operation.timing) or not control.decides, f"it {control.value}, so 'timing' must say on what")
    conditions = ("flag set", "flag clear") if control.decides and operation.has_operand("flag") else (None,)
    require(operation.acts_if in conditions, '\'acts_if\' says when it acts on its flag: "flag set" or "flag clear"')
