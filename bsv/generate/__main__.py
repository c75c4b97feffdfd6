import sys

from sabrium_compiler import Error, Target

try:
    Target.all()  # before the host package is imported, which would fail on a mistake in builds.toml
    from .command import main

    main()
except Error as error:
    sys.exit(f"error: {error}")
