"""The errors of the host library."""

from cryptography import exceptions

from sabrium_compiler import Error, MissingFeature


class InvalidInput(Error, ValueError):
    """An argument has the wrong length, type or name, or a key is malformed."""


class WrongType(InvalidInput, TypeError):
    """Where pyca/cryptography raises a TypeError."""


class KeyNotOpen(InvalidInput):
    """A key has lost its slot in the vault, and nothing ran. The session opens it again."""


class UnsupportedScheme(MissingFeature, exceptions.UnsupportedAlgorithm):
    """Where pyca/cryptography finds that its back end lacks an algorithm."""


class InvalidSignature(Error, exceptions.InvalidSignature):
    """A key object found that a signature is not valid."""


class AlreadyFinalized(Error, exceptions.AlreadyFinalized):
    """A message that was given in pieces has ended."""


class BackendError(Error):
    """A back end cannot start, or its core is closed or does not respond."""


class Timeout(Error):
    """A program would not end, so the driver stopped it. `address` is the instruction that it had come to, or None."""

    def __init__(self, *causes: object, address: int | None = None) -> None:
        super().__init__(*causes)
        self.address = address


class Refused(Error):
    """A program refused its input, for the `reason` that its source gives."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Fault(Error):
    """The core stopped a program. `code` names the cause, and `address` counts from the image's first instruction."""

    def __init__(self, code: str, address: int, description: str) -> None:
        super().__init__(code, address, description)
        self.code = code
        self.address = address
        self.description = description

    def __str__(self) -> str:
        return f"fault {self.code} at instruction {self.address}: {self.description}"
