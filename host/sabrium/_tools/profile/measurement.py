"""Profiling one run of a core."""

from collections.abc import Callable

from sabrium._backends.probe import recorded, require_probe
from sabrium._errors import Fault, Refused
from sabrium._session import Session
from sabrium_compiler import Image

from .attribution import profile_of
from .timeline import Profile


def measure(core: Session, image: Image, run: Callable[[], object]) -> tuple[Profile, Refused | Fault | None]:
    """Profiles `run`, which runs the image on the core once. A run that ends early still has a profile."""
    require_probe(core.backend)
    ending: Refused | Fault | None = None
    with recorded(core.build) as recording:
        try:
            run()
        except (Refused, Fault) as error:
            ending = error
    return profile_of(image, recording, core.target.lanes, core.dual_issue), ending
