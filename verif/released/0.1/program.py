"""Uses every public Python name of release 0.1. Run it with a build's name."""

import hashlib
import io
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import sabrium
import sabrium_compiler as compiler
from sabrium import keyfiles
from sabrium_compiler import debugger, isa, model

HERE, BUILD = Path(__file__).parent, sys.argv[1]
LITERAL, DATA, TWICE = HERE / "sources/literal.sasm", {"data": b"\x21" + bytes(127)}, {"twice": b"\x82" + bytes(159)}


@contextmanager
def raises(kind):
    caught = SimpleNamespace()
    try:
        yield caught
    except kind as error:
        assert isinstance(error, sabrium.Error)
        caught.error = error
    else:
        raise AssertionError(f"no {kind.__name__}")


def tables():
    assert sabrium.__version__ and sabrium.Error is compiler.Error
    assert {"verilator", "bluesim", "model", "uio"} <= set(sabrium.BACKENDS) and {"compact", "fast"} <= set(sabrium.BUILDS)
    hashes = [f"sha{family}-{bits}" for family in (2, 3) for bits in (224, 256, 384, 512)]
    assert {*hashes, "sha2-512/224", "sha2-512/256", "shake-128", "shake-256"} <= set(sabrium.PREHASHES)
    kem, signature = sabrium.SCHEMES["saber"], sabrium.SCHEMES["ml-dsa-65"]
    assert isinstance(kem, sabrium.Scheme) and (kem.name, kem.kind, kem.family, kem.level) == ("saber", "kem", "saber", 3)
    assert (kem.public_key_size, kem.secret_key_size, kem.keygen_seed_size) == (992, 2304, 96)
    assert (kem.ciphertext_size, kem.shared_secret_size, kem.encaps_seed_size) == (1088, 32, 32)
    assert (signature.kind, signature.signature_size, signature.sign_seed_size) == ("signature", 3309, 32)


def key_exchange(core):
    kem = core.kem("Saber")
    assert isinstance(kem, sabrium.Kem) and kem.scheme == sabrium.SCHEMES["saber"]
    pk, sk = kem.keygen(seed=bytes(96))
    ct, ss = kem.encaps(pk, seed=None)
    assert kem.decaps(sk, ct) == ss and kem.public_key(sk) == pk
    counters = core.last_run
    assert isinstance(counters, sabrium.Counters) and counters.attempts == counters.message_wait == 0
    assert counters.cycles > max(counters.stream_busy, counters.arithmetic_busy, counters.stalls) > 0
    assert counters.bus_cycles > 0 and counters.wipe_cycles > 0
    with kem.load_secret_key(sk) as key:
        assert isinstance(key, sabrium.LoadedKey) and (key.scheme, key.kind) == (kem.scheme, "secret key")
        assert kem.decaps(key, ct) == ss
    key = kem.load_public_key(pk)
    assert kem.encaps(key, bytes(32)) == kem.encaps(pk, bytes(32))
    key.close()
    with raises(sabrium.InvalidInput) as caught:
        kem.encaps(key)
    assert isinstance(caught.error, ValueError)


def signatures(core):
    signer, zeros = core.signer(sabrium.SCHEMES["ml-dsa-44"]), bytes(32)
    assert isinstance(signer, sabrium.Signer)
    pk, sk = signer.keygen(zeros)
    signature = signer.sign(sk, io.BytesIO(b"hello"), context=b"c", seed=zeros)
    assert signer.verify(pk, b"hello", signature, context=b"c") and not signer.verify(pk, b"hello", signature)
    framed = b"\0\1chello"
    assert signer.sign_internal(sk, framed, zeros) == signature and signer.verify_internal(pk, framed, signature)
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + framed).digest(64)
    assert signer.sign_mu(sk, mu, zeros) == signature and signer.verify_mu(pk, mu, signature)
    with signer.load_secret_key(sk) as secret, signer.load_public_key(signer.public_key(sk)) as public:
        assert signer.verify(public, b"hello", signer.sign(secret, b"hello", prehash="sha2-512"), prehash="sha2-512")


def key_files(core):
    folder, formats, forms = HERE / "keys/ml-kem-512", keyfiles.Format, keyfiles.SecretForm
    secret = keyfiles.read_secret_key(folder / "both.pem", scheme="ml-kem-512", kind="kem")
    assert isinstance(secret, keyfiles.SecretKey) and secret.public_key is None
    pair = secret.check(core)
    assert pair == keyfiles.KeyPair.generate(core, secret.scheme, secret.seed)
    assert (pair.scheme, pair.seed, pair.secret_key) == (secret.scheme, secret.seed, secret.expanded)
    public = keyfiles.read_public_key(str(folder / "public.der"))
    assert public == keyfiles.PublicKey(pair.scheme, pair.public_key) == keyfiles.parse_public_key(public.encode().decode())
    assert pair.encode_public_key(formats.RAW) == public.public_key
    assert keyfiles.parse_secret_key(pair.encode_secret_key(formats.DER, forms.BOTH)) == secret
    assert keyfiles.parse_secret_key(pair.encode_secret_key(formats.PEM, forms.EXPANDED)).seed is None
    with raises(keyfiles.AmbiguousScheme) as caught:
        keyfiles.parse_secret_key(pair.encode_secret_key(formats.HEX, forms.SEED))
    assert pair.scheme in caught.error.schemes


def assembler():
    image = compiler.assemble(HERE / "sources/language.sasm", {"N": 1 + 1}, schedule=False)
    assert compiler.Image.from_bytes(image.to_bytes()) == image and (image.reasons, image.reads_message) == ((), False)
    key, mixed = image.buffers[:2]
    assert key == compiler.Buffer("key", 0, 112, compiler.Direction.INPUT, True)
    assert (mixed.name, mixed.length, mixed.direction, mixed.secret) == ("mixed", 128, compiler.Direction.OUTPUT, True)
    line = image.source_map[1]
    assert key.address == 0 and isinstance(line, compiler.SourceLine) and "hash sha3_256" in line.text
    assert isinstance(line.location, compiler.Location) and line.location.file.endswith("mixing.sasm")
    assert (line.location.line, line.location.column) == (5, 5)
    call = line.expansions[0]
    assert isinstance(call, compiler.Expansion) and "Mix" in call.description and call.location.line == 35
    assert "sample.uniform" in compiler.disassemble(image) and "sample.uniform" in compiler.listing(image)
    with raises(compiler.AssemblyError) as caught:
        compiler.assemble(compiler.PROGRAMS_FOLDER / "saber/keygen.sasm", defines={"LEVEL": 2})
    assert "LEVEL" in caught.error.cause and caught.error.location.line and caught.error.expansions
    with raises(compiler.ImageError):
        compiler.Image.from_bytes(image.to_bytes()[:-1])


def instruction_set():
    machine = compiler.isa.MACHINE
    assert (machine.q, machine.coefficients, machine.slots, machine.banks, machine.bytes) == (8380417, 256, 64, 8, 16384)
    assert (machine.program_length, machine.flags, machine.scalars, machine.call_depth) == (1024, 4, 8, 4)
    assert isa.VERSION >= 1 and "halt" in isa.MNEMONICS
    assert list(isa.MODULI.items())[:2] == [("dilithium", 8380417), ("kem", 3329)]
    assert list(isa.ENUMS["HashFunction"][:4]) == ["sha3_256", "sha3_512", "shake128", "shake256"]
    assert list(isa.ENUMS["Combine"][:4]) == ["none", "single", "sum", "difference"]
    assert list(isa.ENUMS["Modulus"][:2]) == ["dilithium", "kem"]
    decoded = isa.decode(isa.encode("jump", value=3))
    assert isinstance(decoded, isa.Decoded) and (decoded.mnemonic, decoded.fields["value"]) == ("jump", 3)
    with raises(compiler.EncodingError) as caught:
        isa.decode(0)
    assert isinstance(caught.error, ValueError)


def own_programs(core):
    image = compiler.assemble(LITERAL)
    assert core.run(image.to_bytes(), DATA, message=None, cycle_limit=10_000) == core.lockstep(image, DATA) == TWICE
    with raises(sabrium.Fault) as caught:
        core.run(compiler.Image((isa.encode("attempt"), isa.encode("return"))), {})
    assert (caught.error.code, caught.error.address) == ("CALL_UNDERFLOW", 1) and caught.error.description
    words = (isa.encode("compare", target=8, length=1), isa.encode("refuse", value=1), *image.words)
    with raises(sabrium.Refused) as caught:
        core.run(replace(image, words=words, reasons=("no",)), DATA)
    assert caught.error.reason == "no"
    step = debugger.Step(0, "halt", None)
    error = sabrium.Divergence(step, 1, 2, 3, ("a flag",))
    assert (error.instruction, error.step, error.turn, error.cycle, error.differences) == (step, 1, 2, 3, ("a flag",))
    assert all(issubclass(kind, sabrium.Error) for kind in (sabrium.Divergence, sabrium.Timeout))


def debugging():
    seen = []
    watched = debugger.Debugger(HERE / "sources/language.sasm", {}, trace=True, dumps=["done:b[0]"], report=seen.append)
    with sabrium.open("model") as core:
        inputs = {"key": bytes(112)}
        assert core.debug(watched, inputs) == core.run(watched.image, inputs) and core.last_run.cycles is None
    step, (dump,) = seen[0], [event for event in seen if isinstance(event, debugger.Dump)]
    assert isinstance(step, debugger.Step) and step.address == 0 and "nonce" in step.text and step.source.location.line == 32
    assert (dump.request, dump.label, dump.name) == (*watched.dumps, "done", "b[0]") and dump.place.location.line == 56
    value = dump.value
    assert isinstance(value, debugger.Coefficients) and "Ntt" in value.written_by.text
    assert [each % value.modulus for each in value.centred] == list(value.values)


def the_model():
    image, addresses = compiler.assemble(LITERAL), []
    watcher: model.Watcher = lambda state, address: addresses.append(address)
    outcome = model.run(image, DATA, limit=10, watcher=watcher)
    assert isinstance(outcome, model.Outcome) and outcome.passed and outcome.outputs == TWICE and addresses == [0, 1, 2, 3]
    assert outcome.refusal is None and outcome.attempts == 0 and isinstance(outcome.state, model.State)
    assert model.run(image, DATA, limit=1).fault == model.Fault(model.FaultCode.CYCLE_LIMIT, 1)
    machine = model.Machine(image, DATA, None)
    assert machine.step() is None and machine.address == 1 and machine.state.read(0, 1) == b"\x21"
    assert model.is_taken(machine.state, "jump", isa.decode(isa.encode("jump")).fields)
    with raises(model.StarvedError) as caught:
        model.run(compiler.Image((isa.encode("begin"), isa.encode("absorb.message"))), {}, None)
    assert isinstance(caught.error, model.UndefinedError)


for part in (tables, assembler, instruction_set, debugging, the_model):
    part()
with sabrium.open(backend="verilator", build=BUILD, dual_issue=True, waveform=None) as core:
    assert isinstance(core, sabrium.Core) and (core.backend, core.build, core.dual_issue) == ("verilator", BUILD, True)
    for part in (key_exchange, signatures, key_files, own_programs):
        part(core)
core.close()
with raises(sabrium.BackendError):
    core.kem("saber").keygen()
print("passed")
