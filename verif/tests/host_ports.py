"""For the tests that suit one kind of host port."""

from sabrium_compiler import Target


def builds_with_port(port):
    return [target.name for target in Target.all().values() if target.port == port]
