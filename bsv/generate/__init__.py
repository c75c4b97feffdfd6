"""Makes every build of builds.toml from the one source (`make rtl`)."""

from sabrium_compiler import Error


class GenerateError(Error):
    """The Verilog could not be generated; nothing was written."""
