"""The frozen releases in verif/released. Their tests use only public names, so that they outlast any move."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASES = sorted(path.parent for path in ROOT.glob("verif/released/*/runs.json"))


def frozen(release, name):
    return json.loads((release / f"{name}.json").read_text())


def having(name):
    """The releases that hold this file or folder. Each holds only what it added."""
    return [release for release in RELEASES if (release / name).exists()]


def on_its_builds(release, sample, *arguments):
    """A test's parameters, for the builds with the features that a chain of runs or a script needs."""
    features = frozen(release, "needs").get(sample, []) if release in having("needs.json") else []
    return pytest.param(release, *arguments, marks=[pytest.mark.needs(feature) for feature in features])


def documented_macros():
    """For each file of the library, how many arguments each of its macros takes."""
    sections = re.findall(r"(?ms)^## `<(.*?)>`(.*?)(?=^## |\Z)", (ROOT / "docs/program/library.md").read_text())
    heads = {file: re.findall(r"(?m)^\| `(\w+) ?(.*?)` \|", text.partition("| Macro |")[2]) for file, text in sections}
    return {file: {name: len(rest.split(",")) if rest else 0 for name, rest in each} for file, each in heads.items()}


def name_of(value):
    return value.name if isinstance(value, Path) else value
