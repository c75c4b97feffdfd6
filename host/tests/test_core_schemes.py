"""What a core says that it runs."""

from dataclasses import replace

import pytest

import sabrium
from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium._schemes.programs import shipped_program
from sabrium_compiler import Target


@pytest.mark.parametrize("build", [target.name for target in Target.serving({"base"})])
def test_every_build_with_base_runs_the_twelve(build):
    with sabrium.open("model", build) as core:
        assert core.target is Target.named(build)
        assert core.schemes == (ALL_SCHEMES if build == "agile" else sabrium.SCHEMES)
    assert len(sabrium.SCHEMES) == 12


@pytest.mark.parametrize("scheme", sabrium.SCHEMES.values(), ids=sabrium.SCHEMES)
def test_a_scheme_states_the_features_of_its_programs(scheme):
    least = replace(Target.default(), features=scheme.features)
    assert shipped_program(scheme, "keygen", least).decoded.features == scheme.features


def test_a_scheme_whose_features_the_core_lacks_is_left_out_and_refused():
    with sabrium.open("model") as core:
        core.target = replace(core.target, features=frozenset({"q24"}))
        assert not core.schemes
        for use, name in (core.kem, "saber"), (core.signer, "ml-dsa-44"):
            with pytest.raises(sabrium.MissingFeature, match=f"{name} needs the feature base"):
                use(name)
