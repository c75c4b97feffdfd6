"""An open core: taking turns on it, and running programs through its back end."""

from .session import KeptKey, Session

__all__ = ["KeptKey", "Session"]
