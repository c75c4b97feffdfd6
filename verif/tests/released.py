"""The frozen releases in verif/released. Their tests use only public names, so that they outlast any move."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = sorted(path.parent for path in ROOT.glob("verif/released/*/runs.json"))


def frozen(release, name):
    return json.loads((release / f"{name}.json").read_text())


def name_of(value):
    return value.name if isinstance(value, Path) else value
