"""Finding an OpenSSL that knows ML-KEM and ML-DSA, or installing one into the user's cache."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sabrium._tools.conda import from_conda_forge
from sabrium_compiler import Error

_OLDEST = (3, 5)
_PACKAGE = "openssl=3.5"  # the long-term release, and the oldest that the provider supports
_ADVICE = (
    "the provider needs OpenSSL 3.5 or later with its headers. Install it (on Debian 13 or later: apt install openssl "
    "libssl-dev), or name its prefix in SABRIUM_OPENSSL, or install micromamba, which then fetches it from conda-forge"
)


@dataclass(frozen=True)
class OpenSsl:
    prefix: Path
    version: str

    @property
    def command(self) -> Path:
        return self.prefix / "bin/openssl"

    @property
    def library_folders(self) -> list[Path]:
        """Empty where the linker finds the libraries by itself, as Debian's."""
        return sorted({library.parent for library in self.prefix.glob("lib*/libcrypto.so")})


def installed_at(prefix: Path) -> OpenSsl | None:
    """The OpenSSL under this prefix, if both its command and its headers are new enough."""
    try:
        headers = (prefix / "include/openssl/opensslv.h").read_text(errors="replace")
        environment = os.environ | {"OPENSSL_CONF": os.devnull}
        banner = subprocess.check_output([prefix / "bin/openssl", "version"], env=environment, text=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    running = re.match(r"OpenSSL (\d+)\.(\d+)\S*", banner)
    declared = re.search(r'OPENSSL_VERSION_STR "(\d+)\.(\d+)', headers)
    if running and declared and all((int(each[1]), int(each[2])) >= _OLDEST for each in (running, declared)):
        return OpenSsl(prefix, running[0])
    return None


def _from_conda_forge() -> OpenSsl:
    prefix = from_conda_forge("openssl", _PACKAGE)
    if not prefix:
        raise Error(_ADVICE)
    if found := installed_at(prefix):
        return found
    raise Error(f"the OpenSSL in {prefix} does not run; delete that folder to have it installed again")


def find_openssl() -> OpenSsl:
    """The one that SABRIUM_OPENSSL names, else the one on the PATH if it will do, else conda-forge's."""
    if chosen := os.environ.get("SABRIUM_OPENSSL"):
        if found := installed_at(Path(chosen).expanduser().absolute()):
            return found
        raise Error(f"SABRIUM_OPENSSL is {chosen}, which has no bin/openssl and include/openssl of 3.5 or later")
    command = shutil.which("openssl")
    system = installed_at(Path(command).resolve().parents[1]) if command else None
    return system or _from_conda_forge()
