"""Holding back the signals that end a command, while it is in the middle of something."""

import signal
import threading
from collections.abc import Callable
from typing import Any, Self

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class HeldSignals:
    """A signal that arrives in the block has its usual effect at the block's end."""

    def __init__(self) -> None:
        self._usual: dict[int, Any] = {}
        self._arrived: int | None = None
        self._interruptible = False

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():  # no other may handle signals
            for number in _ENDING_SIGNALS:
                if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    self._usual[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)
        if self._arrived:
            signal.raise_signal(self._arrived)

    def interruptibly(self, action: Callable[[], None]) -> None:
        """Raises KeyboardInterrupt if a signal has arrived, or does before the action ends. That may never be."""
        self._interruptible = True
        try:
            self._interrupt_if_due()
            action()
        finally:
            self._interruptible = False

    def _note(self, number: int, _: object) -> None:
        self._arrived = self._arrived or number
        self._interrupt_if_due()

    def _interrupt_if_due(self) -> None:
        if self._arrived and self._interruptible:
            self._interruptible = False  # so that a second signal cannot break into the tidying up
            raise KeyboardInterrupt
