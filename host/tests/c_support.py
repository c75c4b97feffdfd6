"""Building and installing the C library as a user does."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

from uio_support import ROOT

CMAKE = Path(sysconfig.get_path("scripts"), "cmake")
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wpedantic", "-Wshadow", "-Wconversion"]


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def install(folder, *settings):
    """Returns the prefix."""
    build, prefix = folder / "build", folder / "my prefix"
    run(
        CMAKE, "-S", ROOT, "-B", build, "-DCMAKE_INSTALL_LIBDIR=lib", f"-DCMAKE_C_FLAGS={' '.join(WARNINGS)}", *settings
    )
    run(CMAKE, "--build", build, "--target", "sabrium")
    run(CMAKE, "--install", build, "--prefix", prefix)
    return prefix


def pkg_config(prefix, *options):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    return shlex.split(run("pkg-config", *options, "sabrium", env=environment))


def link(compiler, source, prefix, output, *options):
    run(compiler, "-std=c99", *WARNINGS, *options, source, *pkg_config(prefix, "--cflags", "--libs"), "-o", output)
    return output
