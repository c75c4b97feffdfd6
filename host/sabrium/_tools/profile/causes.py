"""Why an engine can lose a cycle."""

from enum import Enum


class Cause(Enum):
    """Where several hold a queued instruction back, the first in this order is blamed."""

    OPERAND = "operand", "the other engine has yet to produce a polynomial"
    SLOT_IN_USE = "slot in use", "the other engine still uses the slot to be written"
    TABLE = "table", "the other engine fills, or still reads, the table of twiddles"
    READ_PORT = "read port", "the other engine reads from the same bank"
    WRITE_PORT = "write port", "the other engine writes to the same bank"
    SINGLE_ISSUE = "dual issue off", "the other engine is busy"
    PIPELINE = "pipeline", "the engine's own last instruction has yet to drain"
    SHARED_BANK = "shared bank", "two operands in one bank are read in turn"
    SPONGE = "sponge", "Keccak is permuting"
    MESSAGE = "message", "the host has yet to send more of the message"
    FULL_QUEUE = "full queue", "dispatch is stuck at the other engine's queue"
    BRANCH = "branch", "a branch, refuse or clear waits for its check"
    DISPATCH = "dispatch", "fetching, control and scalar instructions, and starting"
    FINISHED = "finished", "no instruction is left for this engine"
    UNKNOWN = "unknown", "the core waits for a reason that the profiler does not know"

    def __init__(self, label: str, meaning: str) -> None:
        self.label = label
        self.meaning = meaning


# These slow an instruction that has started. In all others the engine has none under way, or only drains.
WITHIN_INSTRUCTIONS = (Cause.SHARED_BANK, Cause.SPONGE, Cause.MESSAGE)
