"""The standard-cell flow: Yosys maps a build to a Liberty library, and OpenSTA times it."""


class FlowError(Exception):
    """A tool or a file is missing, or the flow cannot use it."""
