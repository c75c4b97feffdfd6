"""Uses key objects, sealed keys and the toolchain's additions of release 0.2. Run it with the name of a build with a vault."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

import sabrium
import sabrium_compiler as compiler

HERE, BUILD = Path(__file__).parent, sys.argv[1]
SECRET = bytes.fromhex(json.loads((HERE / "vault.json").read_text())["device_secret"])


@contextmanager
def raises(kind):
    try:
        yield
    except kind:
        return
    raise AssertionError(f"no {kind.__name__}")


target = compiler.Target.named(BUILD)
assert target in compiler.Target.serving({"vault"}) and compiler.Target.default().name == "compact"
with raises(compiler.TargetError):
    compiler.Target.named("none")
make = compiler.assemble_text(".input.entropy fresh: 8\n.output.key key: 8\ncopy key, fresh\nhalt", strict=True, target=target)
assert {buffer.peer for buffer in make.buffers} == {compiler.Peer.ENTROPY, compiler.Peer.KEY}
assert len(sabrium.program_digest(make)) == 32
assert isinstance(compiler.assemble_text(".output unwritten: 8\nhalt").warnings[0], compiler.AssemblyWarning)

with sabrium.open(build=BUILD, device_secret=SECRET, approved=[make]) as core:
    assert core.target == target and set(sabrium.SCHEMES) <= set(core.schemes)
    assert core.run(make, {}, key="own") == {}
    core.close_key("own")

    with core.generate_key("ml-dsa-44", seed=bytes(32)) as key:
        public = key.public_key()
        assert key.private_bytes_raw() == bytes(32) and not key.is_sealed
        assert core.load_key(public.public_bytes_raw(), "ml-dsa-44") == public
        signer, verifier, hasher = key.signer(b"c", deterministic=True), public.verifier(b"c"), sabrium.MLDSAMuHasher(public, b"c")
        for stream in (signer, verifier, hasher):
            stream.update(b"message")
        verifier.verify(signature := signer.finalize())
        with raises(sabrium.AlreadyFinalized):
            signer.finalize()
        assert hasher.finalize() == (mu := sabrium.compute_mu(public, b"message", b"c"))
        public.verify_mu(signature, mu)
        with raises(sabrium.InvalidSignature):
            public.verify(signature, b"message")
        assert core.load_key(key.encode(), sealed=True).public_key() == public

    sealed = core.generate_key("ml-kem-512", sealed=True)
    secret, ciphertext = sealed.public_key().encapsulate()
    with core.executor() as pool:
        assert pool.submit(core.load_key(sealed.sealed_bytes()).decapsulate, ciphertext).result() == secret
    with raises(sabrium.Error):
        sealed.private_bytes_raw()

with raises(sabrium.MissingFeature):
    sabrium.open("model", "compact").generate_key("newhope-512")
print("passed")
