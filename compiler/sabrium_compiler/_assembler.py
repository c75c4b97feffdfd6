"""From source to an image."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

from . import isa
from ._analysis.checks import check_paths
from ._analysis.flow import Flow
from ._analysis.warnings import warnings_along_paths
from ._errors import AssemblyError, AssemblyWarning, EncodingError, Location, MissingFeature
from ._image import Constants, Image, Peer
from ._language.emitter import Emitter
from ._language.expander import Expander
from ._language.includes import programs_of_0_1
from ._language.parser import Sources, parse
from ._linking import Word, link
from ._optimiser.driver import optimise
from ._program import Instruction, Place, Program
from .isa._encoding import beyond_small, needed_features
from .isa._tables import BASE, FEATURES, INDEXING, MACHINE, OPERATIONS, SMALL, VAULT, foundation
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
    return _assemble(lambda expander: expander.expand_file(Path(path)), defines, schedule, strict, target)


def assemble_text(
    text: str,
    defines: Mapping[str, int] | None = None,
    *,
    name: str | PathLike[str] = "<text>",
    schedule: bool = True,
    strict: bool = False,
    target: Target | str | None = None,
) -> Image:
    """Assembles source in a string, as `assemble` would if it were the file `name`.

    So mistakes are located in `name`, and `.include "FILE"` starts from its folder. No file of that name is read.
    """
    if not isinstance(text, str):
        raise TypeError(f"the source must be a str, not {type(text).__name__}; `assemble` reads a file")
    return _assemble(lambda expander: expander.expand_text(text, fspath(name)), defines, schedule, strict, target)


def _assemble(
    expand: Callable[[Expander], Program],
    defines: Mapping[str, int] | None,
    schedule: bool,
    strict: bool,
    target: Target | str | None,
) -> Image:
    image = assembly(expand, defines or {}, schedule, None if target is None else Target.named(target)).image
    if strict and image.warnings:
        first = image.warnings[0]
        raise AssemblyError(first.location, first.cause, first.expansions)
    return image


class Assembly(NamedTuple):
    """An image, and what it was made from."""

    image: Image
    program: Program
    expander: Expander


def assembly(
    expand: Callable[[Expander], Program], defines: Mapping[str, int], schedule: bool, target: Target | None
) -> Assembly:
    """A source that assembles only with release 0.1's text of a shipped program gets that, and a warning."""

    def attempt(sources: Sources) -> Assembly:
        program = expand(expander := Expander(Emitter(target), defines, sources))
        if (chosen := target or _small_target(program)) is not target:
            program = expand(expander := Expander(Emitter(chosen), defines, sources))
        return Assembly(_built_image(program, schedule, chosen), program, expander)

    sources = Sources()
    try:
        return attempt(sources)
    except AssemblyError as mistake:
        if rewritten := [file for file in sources.files if file in programs_of_0_1()]:
            with suppress(AssemblyError):
                image, program, expander = attempt(Sources(programs_of_0_1()))
                cause = f"{rewritten[0].name} is read as release 0.1 shipped it, since otherwise: {mistake.cause}"
                warning = AssemblyWarning(mistake.location, cause, mistake.expansions)
                return Assembly(replace(image, warnings=(warning, *image.warnings)), program, expander)
        raise


def _small_target(program: Program) -> Target | None:
    """A program with an instruction that only the small machine has must fit that machine."""
    needs_it = any(each.operation.feature.name == SMALL.feature for each in program.instructions)
    return next(iter(Target.serving({SMALL.feature})), None) if needs_it else None


def assemble_in_order(text: str, emitter: Emitter | None = None) -> Image:
    """For source that a tool has made. It keeps its order."""
    program = Expander(emitter or Emitter(), {}).expand(parse(text, "text"), "text")
    return _built_image(program, False, _small_target(program))


def _built_image(program: Program, schedule: bool, target: Target | None) -> Image:
    warnings = list(program.warnings)
    if program.literal:
        order, slots = program.instructions, {slot: slot for slot in range(MACHINE.slots)}
    else:
        flow = Flow(program.instructions)
        check_paths(program, flow)
        warnings += warnings_along_paths(program, flow)
        order, slots = optimise(program, flow, schedule, target or Target.default())
    return linked_image(program, order, slots, warnings, target)


def linked_image(
    program: Program,
    order: Sequence[Instruction],
    slots: Mapping[int, int],
    warnings: Iterable[AssemblyWarning],
    target: Target | None,
) -> Image:
    linked, reasons = link(order, slots, program.literal)
    least = foundation(target.features) if target else BASE
    features = least.union(*(_features(word, target) for word in linked), _memory_features(program, order[0], target))
    features |= {VAULT for buffer in program.buffers if buffer.peer is not Peer.HOST}
    words = tuple(program.words.get(address, word.encoded) for address, word in enumerate(linked))
    return Image(
        words,
        program.buffers,
        tuple(reasons),
        reads_message=any(map(_reads_message, words)),
        source_map=tuple(word.instruction.source for word in linked),
        warnings=_once_each(warnings),
        source_files=program.files,
        features=features,
        constants=program.constants,
    )


def _once_each(warnings: Iterable[AssemblyWarning]) -> tuple[AssemblyWarning, ...]:
    """A line in a macro or a loop is reported for its first expansion only."""
    firsts: dict[tuple[Location, str], AssemblyWarning] = {}
    for warning in warnings:
        firsts.setdefault((warning.location, warning.cause), warning)
    return tuple(firsts.values())


def _features(word: Word, target: Target | None) -> set[str]:
    subject = f"this {word.instruction.mnemonic}" + "'s operand" * word.operation.prefix
    offered = target.features if target else BASE
    if SMALL.feature in offered and SMALL.has(word.operation) and (excess := beyond_small(word.operation, word.fields)):
        subject += f", with {excess},"
    return _required(needed_features(word.operation, word.fields, offered), subject, word.instruction, target)


def _memory_features(program: Program, first: Instruction, target: Target | None) -> set[str]:
    if constants := program.constants:
        users = (each for each in program.instructions if any(_is_within(place, constants) for place in each.mentions))
        return _required({INDEXING}, "a literal that the image must hold", next(users, first), target)
    return {INDEXING for buffer in program.buffers if buffer.address + buffer.length > MACHINE.bytes}


def _is_within(place: Place, constants: Constants) -> bool:
    return isinstance(place, range) and place.start >= constants.address


def _required(features: set[str], subject: str, instruction: Instruction, target: Target | None) -> set[str]:
    try:
        if target:
            target.require(features, subject)
    except MissingFeature as error:
        raise instruction.error(str(error)) from None
    return features


def _reads_message(word: int) -> bool:
    try:
        return OPERATIONS[isa.decode(word, FEATURES).mnemonic].reads_message
    except EncodingError:
        return False
