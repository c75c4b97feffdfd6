"""Keeping secrets out of tracebacks and pickles."""

import functools
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn, ParamSpec, TypeVar

from sabrium._errors import WrongType

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def discreet(method: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Its errors carry no local variables, which test runners and crash reporters print."""

    @functools.wraps(method)
    def clearing(*arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        callers_own = sys.exception()
        try:
            return method(*arguments, **options)
        except BaseException as error:
            del arguments, options
            _clear_frames(error, callers_own)
            raise

    return clearing


def _clear_frames(error: BaseException | None, end: BaseException | None) -> None:
    while error is not None and error is not end:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


class Unpicklable:
    """This also stops `copy` from making an object that shares state with the first, unless a class says how."""

    def __reduce__(self) -> NoReturn:
        raise WrongType(f"cannot pickle {type(self).__name__!r} object")
