"""Liberty's Boolean functions, as truth tables."""

import functools
import operator
from collections.abc import Sequence

import lark

from . import FlowError

_GRAMMAR = r"""
    ?start: product | start ("+" | "|") product -> or_
    ?product: parity | product ("*" | "&")? parity -> and_
    ?parity: factor | parity "^" factor -> xor
    ?factor: atom | "!" factor -> invert
    ?atom: WORD | "(" start ")" | atom "'" -> invert
    WORD: /\w+/
    %ignore /\s+/
"""


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


@functools.cache
def _tree(function: str) -> lark.Tree[lark.Token] | lark.Token:
    try:
        return _parser().parse(function)
    except lark.LarkError:
        raise FlowError(f"the library has the function {function!r}, which is not a Boolean expression") from None


def variables(function: str) -> list[str]:
    words = lark.Tree("function", [_tree(function)]).scan_values(lambda word: word not in ("0", "1"))
    return sorted(set(map(str, words)))


def truth_table(function: str, names: Sequence[str]) -> int:
    """Bit r of the table is the function's value where names[i] is bit i of r."""
    rows = range(1 << len(names))
    columns = {name: sum(1 << row for row in rows if row >> i & 1) for i, name in enumerate(names)} | {"0": 0, "1": -1}

    def column(node: lark.Tree[lark.Token] | lark.Token) -> int:
        return (
            columns[node] if isinstance(node, str) else int(getattr(operator, node.data)(*map(column, node.children)))
        )

    return column(_tree(function)) & ((1 << len(rows)) - 1)
