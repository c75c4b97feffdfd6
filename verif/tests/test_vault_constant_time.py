"""No secret changes the cycles or any RAM's ports while a sealed key is opened, used or refused.

A refusal matters most: work that the scheduler lifted above it would run on secrets that nothing vouches for.
"""

from random import Random

import pytest
from bare_core import ram_accesses
from bare_vault import PASSED, REFUSED, field
from bare_vault import vaults as vaults
from vault_programs import HALT, shipped

from sabrium import SCHEMES
from sabrium._schemes.sealing import CODES, HEADER
from verif import pqclean

pytestmark = pytest.mark.needs("vault")

KEMS = [scheme.name for scheme in CODES if scheme.kind == "kem"]
SEALABLE = [scheme.name for scheme in CODES]
USES = [(name, step) for name in SEALABLE for step in (["decaps"] if name in KEMS else ["sign", "sign-mu"])]


@pytest.fixture
def vault(vaults):
    return vaults[0]


def observed(vault, program, inputs, verdict):
    """The outputs, and what shows of the run: the RAMs' ports, the reason, and the cycles, the vault's included."""
    vault.enclose(program)
    vault.write_bytes(program.inputs.start, inputs)
    with ram_accesses(vault.build) as accesses:
        assert vault.run() == verdict
    shown = accesses, vault.read("CYCLES"), field(vault.read("STATUS"), "STATUS_REASON")
    outputs = vault.read_span(program.outputs)
    vault.release()
    return outputs, shown


def all_alike(runs):
    return len(runs) > 1 and all(shown == runs[0][1] for _, shown in runs)


def sealed_by(vault, scheme, seed):
    """Boots the core for opening."""
    (importer, buffers), (opener, _) = (shipped(vault.build, scheme, step) for step in ("import", "open"))
    vault.boot(importer, opener)
    return vault.use(importer, seed)[buffers["sealed"].address - importer.outputs.start :][: buffers["sealed"].length]


def damaged(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize("scheme", ["ml-kem-512", "ml-dsa-44"])
def test_opening_shows_only_what_key_generation_declassifies(vaults, scheme):
    """The device secrets differ, and so does ML-KEM's z. The rest of a seed decides the public key."""
    opener, _ = shipped(vaults[0].build, scheme, "open")

    def opening(vault, first_half):
        seed = (first_half + vault.device_secret[::-1])[: SCHEMES[scheme].keygen_seed_size]
        return observed(vault, opener, sealed_by(vault, scheme, seed), PASSED)

    runs = [opening(vault, bytes(32)) for vault in vaults]
    assert all_alike(runs)
    assert not all_alike([runs[0], opening(vaults[0], bytes(range(32)))])


@pytest.mark.parametrize("scheme", SEALABLE)
def test_every_forged_key_is_refused_alike(vaults, scheme):
    opener, _ = shipped(vaults[0].build, scheme, "open")
    seeds = [Random(number).randbytes(SCHEMES[scheme].keygen_seed_size) for number in (1, 2)]
    keys = [sealed_by(vault, scheme, seed) for vault, seed in zip(vaults, seeds, strict=True)]
    runs = []
    for vault, own, foreign in zip(vaults, keys, keys[::-1], strict=True):
        places = HEADER.size, HEADER.size + 31, HEADER.size + 32, len(own) - 1
        runs += [observed(vault, opener, each, REFUSED) for each in (foreign, *(damaged(own, at) for at in places))]
    assert all_alike(runs)


def with_a_store(vault, program):
    """Boots the core, and returns a program that puts the host's bytes where that one takes its key from."""
    store = HALT.but(inputs=program.key, new_key=program.key)
    vault.boot(store, program)
    return store


@pytest.mark.parametrize(("scheme", "step"), USES)
def test_any_key_of_another_scheme_is_refused_alike(vault, scheme, step):
    """Its secret bytes may lie where this scheme's keys have their public matrix seed."""
    program, _ = shipped(vault.build, scheme, step)
    store, runs = with_a_store(vault, program), []
    for number in range(4):
        vault.use(store, Random(number).randbytes(len(program.key)))
        runs.append(observed(vault, program, b"", REFUSED))
    assert all_alike(runs)


@pytest.mark.parametrize("scheme", KEMS)
def test_decapsulation_valid_or_not(vault, scheme):
    program, _ = shipped(vault.build, scheme, "decaps")
    store, runs = with_a_store(vault, program), []
    keys = pqclean.outputs(scheme, "keygen", seed=bytes(64))
    other = pqclean.outputs(scheme, "keygen", seed=Random(0).randbytes(64))["sk"]
    sent = pqclean.outputs(scheme, "encaps", pk=keys["pk"], seed=bytes(32))
    vector = len(keys["pk"]) - 32
    for sk in (keys["sk"], other[:vector] + keys["sk"][vector:-32] + other[-32:]):
        vault.use(store, 4 * CODES[SCHEMES[scheme]].to_bytes(2, "little") + sk)
        for ct in (sent["ct"], damaged(sent["ct"], 0), damaged(sent["ct"], len(sent["ct"]) - 1)):
            runs.append(observed(vault, program, ct, PASSED))
            assert runs[-1][0] == pqclean.outputs(scheme, "decaps", sk=sk, ct=ct)["ss"]
    assert all_alike(runs)
