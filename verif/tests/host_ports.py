"""For the tests that suit one kind of host port."""

from sabrium_compiler import Target


def builds_with_port(port):
    return [target.name for target in Target.all().values() if target.port == port]


def builds_for_the_board():
    """The ZCU102's design has nothing for a vault's pins."""
    return [name for name in builds_with_port("axi") if "vault" not in Target.named(name).features]
