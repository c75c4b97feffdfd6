"""Refuses a program that shows a secret without declassifying it, or declassifies what it need not."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from ..._errors import AssemblyError, Location
from ..._image import macro_calls
from ..._program import SPONGE, Declassification, Program
from ...isa._description import Control
from ..cells import cells
from ..flow import Flow
from .graph import Graph, Node
from .steps import Step, is_always_excused


def check_constant_time(program: Program, flow: Flow) -> None:
    """Takes the program before renaming. Also marks the instructions whose time shows what is declassified."""
    at_start = sum(cells(field.addresses) for field in program.fields if field.secret)
    if not at_start and not program.declassifications:
        return
    public_outputs = sum(cells(field.addresses) for field in program.fields if field.is_output and not field.secret)
    graph = Graph(program, flow, public_outputs)
    secrets = graph.secrets(at_start)

    @lru_cache(maxsize=1)
    def unexcused(*excuses: Declassification) -> list[int]:
        return graph.secrets_missing(at_start, excuses) if excuses else secrets

    for node, secret in zip(graph.nodes, secrets, strict=True):
        if secret & node.step.shows and node.step.instruction and not is_always_excused(node.step.instruction):
            left = unexcused(*node.step.instruction.timing_declassifications)
            if left[node.number] & node.step.shows:
                raise _leak(program, graph, left, node)
    if program.declassifications:
        _check_needed(program, graph, secrets)
        for node, secret in zip(graph.nodes, graph.secrets(at_start, declassify=False), strict=True):
            if secret & node.step.shows and node.step.instruction and node.step.instruction.varies_in_time:
                node.step.instruction.reveals = True


def _leak(program: Program, graph: Graph, secrets: list[int], node: Node) -> AssemblyError:
    instruction, shown = node.step.instruction, secrets[node.number] & node.step.shows
    assert instruction, "only an instruction shows anything"
    location = None
    if instruction.control is Control.HALTS:
        output = next(field for field in program.fields if cells(field.addresses) & shown)
        shown &= cells(output.addresses)
        cause = f"the public output '{output.name}' can hold a secret here"
        advice = f'declare it `secret`, or write `.declassify {output.name}, "REASON"`'
    else:
        name = "the sponge"
        if not shown & cells(SPONGE):
            mention = next(mention for place, mention in instruction.mentions.items() if cells(place) & shown)
            name, location = f"'{mention.name}'", mention.location
        cause = f"the time of {instruction.mnemonic} depends on {name}, which can be secret"
        if not instruction.operation.timing:
            cause = f"the index {name} of {instruction.mnemonic} can be secret"
            advice = f'if it may be known, write `.declassify {name[1:-1]}, "REASON"` first'
        elif instruction.control.decides:
            cause = f"{instruction.mnemonic} depends on {name}, which can be secret"
            kind = "FLAG" if instruction.operation.has_operand("flag") else "SCALAR"
            advice = f'if it may be known, write `.declassify {kind}, "REASON"` first'
        elif instruction.timing_declassifications:
            missed = instruction.timing_declassifications[0].source.location
            advice = f"a jump to the label below the `.declassify timing` at {missed} misses it: put the label first"
        else:
            advice = 'if the time may be known, write `.declassify timing, "REASON"` first'
    origin, route = graph.trace(secrets, node, shown)
    field = next(field for field in program.fields if cells(field.addresses) & origin)
    way = " and ".join(f"the {carrier.mnemonic} at {carrier.source.location}" for carrier in route)
    source = f"from '{field.name}' at {field.location}" + (f", through {way}" if way else "")
    return instruction.error(f"{cause} ({source}): {advice}", location)


def _check_needed(program: Program, graph: Graph, secrets: list[int]) -> None:
    """One that is expanded many times is needed if any expansion is. One that no run reaches is dropped."""
    secret_at: defaultdict[Step, int] = defaultdict(int)
    exposed_at: defaultdict[Step, int] = defaultdict(int)
    for node, secret, exposed in zip(graph.nodes, secrets, graph.exposures(secrets), strict=True):
        secret_at[node.step] |= secret
        exposed_at[node.step] |= secret & exposed
    reached: set[Declassification] = set()
    finds_secret: set[Location] = set()
    needed: set[Location] = set()
    for step, secret in secret_at.items():
        if step.instruction and secret & step.shows:
            for timing in step.instruction.timing_declassifications:
                needed.add(timing.mention.location)
                if not timing.can_be_missed:
                    break
        for declassification in step.declassifications:
            if declassification.place is None:
                continue
            reached.add(declassification)
            found = secret & cells(declassification.place)
            secret &= ~found
            if found:
                finds_secret.add(declassification.mention.location)
            if found & exposed_at[step]:
                needed.add(declassification.mention.location)
    running = {step.instruction for step in secret_at}
    for declassification in program.declassifications:
        name, location = declassification.mention
        if location in needed or _is_in_library(declassification):
            continue
        if declassification.place is None and running.intersection(program.instructions[declassification.index :][:1]):
            cause = "the time of the next statement depends on no secret"
        elif declassification not in reached:
            continue
        elif location in finds_secret:
            cause = f"nothing needs '{name}' to be public here"
        else:
            cause = f"'{name}' is already public here"
        raise AssemblyError(location, f"needless declassification: {cause}", declassification.source.expansions)


def _is_in_library(declassification: Declassification) -> bool:
    """A macro that another file calls cannot know whether this caller needs it, and the caller cannot remove it."""
    source = declassification.source
    return any(call.file != source.location.file for call in macro_calls(source))
