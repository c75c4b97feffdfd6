"""From a source file to an image."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from . import isa
from ._analysis.checks import check_paths
from ._analysis.flow import Flow
from ._analysis.warnings import warnings_along_paths
from ._errors import AssemblyError, AssemblyWarning, EncodingError, Location, MissingFeature
from ._image import MAX_REASONS, Image
from ._language.emitter import Emitter
from ._language.expander import Expander
from ._language.parser import parse
from ._optimiser.driver import optimise
from ._program import Instruction, Program
from .isa._encoding import needed_features
from .isa._tables import BASE, MACHINE, OPERATIONS
from .target import Target


def assemble(
    path: str | PathLike[str],
    defines: Mapping[str, int] | None = None,
    *,
    schedule: bool = True,
    strict: bool = False,
    target: Target | str | None = None,
) -> Image:
    """Assembles a program, or raises AssemblyError at its first mistake.

    `defines` overrides the program's `.default` constants. Without `schedule`, instructions keep their source order.
    With `strict`, what would be the first of the image's `warnings` is a mistake.
    With a `target`, the program is ordered for that build, and may use only its features.
    """
    chosen = None if target is None else Target.named(target)
    emitter = Emitter((chosen or Target.default()).features)
    image = build_image(Expander(emitter, defines or {}).expand_file(Path(path)), schedule, chosen)
    if strict and image.warnings:
        first = image.warnings[0]
        raise AssemblyError(first.location, first.cause, first.expansions)
    return image


def assemble_text(text: str, emitter: Emitter | None = None) -> Image:
    """For source that a tool has made. It keeps its order."""
    return build_image(Expander(emitter or Emitter(), {}).expand(parse(text, "text"), "text"), schedule=False)


def build_image(program: Program, schedule: bool, target: Target | None = None) -> Image:
    warnings = list(program.warnings)
    if program.literal:
        order, slots = program.instructions, {slot: slot for slot in range(MACHINE.slots)}
    else:
        flow = Flow(program.instructions)
        check_paths(program, flow)
        warnings += warnings_along_paths(program, flow)
        order, slots = optimise(program, flow, schedule, target or Target.default())
    features = BASE.union(*(_features(instruction, target) for instruction in order))
    reasons: dict[str, int] = {}
    words = tuple(
        program.words.get(address, _encode(instruction, address, slots, reasons))
        for address, instruction in enumerate(order)
    )
    reads_message = any(map(_reads_message, words))
    source_map = tuple(instruction.source for instruction in order)
    return Image(
        words, program.buffers, tuple(reasons), reads_message, source_map, _once_each(warnings), program.files, features
    )


def _once_each(warnings: Iterable[AssemblyWarning]) -> tuple[AssemblyWarning, ...]:
    """A line in a macro or a loop is reported for its first expansion only."""
    firsts: dict[tuple[Location, str], AssemblyWarning] = {}
    for warning in warnings:
        firsts.setdefault((warning.location, warning.cause), warning)
    return tuple(firsts.values())


def _features(instruction: Instruction, target: Target | None) -> set[str]:
    needed = needed_features(instruction.operation, instruction.fields)
    try:
        if target:
            target.require(needed, f"this {instruction.mnemonic}")
    except MissingFeature as error:
        raise instruction.error(str(error)) from None
    return needed


def _reads_message(word: int) -> bool:
    try:
        return OPERATIONS[isa.decode(word).mnemonic].reads_message
    except EncodingError:
        return False


def _encode(instruction: Instruction, address: int, slots: Mapping[int, int], reasons: dict[str, int]) -> int:
    fields = instruction.fields | {field: slots[value] for field, value in instruction.sources.items()}
    if instruction.result is not None:
        fields["d"] = slots[instruction.result]
    if instruction.target is not None:
        fields["value"] = (instruction.target - address) & 0xFFFF
    if instruction.reason is not None:
        fields["value"] = reasons.setdefault(instruction.reason, len(reasons) + 1)
        if len(reasons) > MAX_REASONS:
            raise instruction.error(f"a program has at most {MAX_REASONS} different reasons")
    return isa.encode(instruction.mnemonic, **fields)
