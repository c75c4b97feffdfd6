"""Writes this folder's data: what release 0.2 has and 0.1 had not.

It was last run by release 0.2, from the top of its checkout, as `.venv/bin/python verif/released/0.2/freeze.py`.
"""

import dataclasses
import enum
import hashlib
import importlib
import inspect
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import typer

import sabrium
from sabrium import _queue_map, _registers
from sabrium._cli import _app
from sabrium._native import ffi
from sabrium._schemes.sealing import CODES
from sabrium._session.checks import checked_program
from sabrium_compiler import PROGRAMS_FOLDER, Direction, Peer, assemble, isa
from sabrium_compiler.isa._encoding import needed_features
from sabrium_compiler.isa._tables import MODULI_BY_CODE, OPERATIONS

sys.path.append("verif/tests")
from released import documented_macros
from spi_wire import Wire

HERE = Path(__file__).parent
EARLIER = HERE.with_name("0.1")
DEVICE_SECRET = bytes(range(100, 132))
HEADERS = ["host/driver/include", "host/library/include", "host/library/generated"]
# Only the library makes these, so their parameters are its own.
NOT_CONSTRUCTED = "Core Kem Signer LoadedKey PrivateKey PublicKey SigningStream VerifyingStream Scheme Target".split()


def earlier(name):
    return json.loads((EARLIER / f"{name}.json").read_text())


def changed(now, before):
    return {key: value for key, value in now.items() if key not in before or before[key] != value}


def save(name, data):
    """One entry a line, two levels deep."""

    def text(value, depth):
        if depth == 2 or not isinstance(value, dict | list):
            return json.dumps(value)
        entries = [(f"{json.dumps(k)}: ", v) for k, v in value.items()] if isinstance(value, dict) else [("", v) for v in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        lines = ",\n".join(" " * (depth + 1) + key + text(each, depth + 1) for key, each in entries)
        return f"{opening}\n{lines}\n{' ' * depth}{closing}"

    (HERE / f"{name}.json").write_text(text(data, 0) + "\n")


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def made_up(label, size):
    return hashlib.shake_128(label.encode()).digest(size)


def source_path(source):
    return (HERE if source.startswith("sources/") else PROGRAMS_FOLDER) / source


def chain(name, build, *steps):
    """Runs (step, source, defines) in order, on the model. An input that is not given is the latest output of that name."""
    images = [assemble(source_path(source), defines, strict=True, target=build) for _, source, defines in steps]
    approved = [image for image in images if "vault" in image.features]
    needs[name] = sorted(frozenset().union(*(image.features for image in images)))
    runs, known = chains.setdefault(name, []), {}
    with sabrium.open("model", build, approved=approved, device_secret=DEVICE_SECRET if approved else None) as core:
        for (step, source, defines), image in zip(steps, images, strict=True):
            file = f"images/{name}-{step}.img"
            (HERE / file).write_bytes(image.to_bytes())
            sizes = {each.name: each.length for each in image.buffers if (each.direction, each.peer) == (Direction.INPUT, Peer.HOST)}
            given = {name: made_up(file + name, size) for name, size in sizes.items() if name not in known}
            run = {"image": file, "source": source, "defines": defines, "build": build}
            run |= {"given": {k: v.hex() for k, v in given.items()}, "earlier": [name for name in sizes if name in known], "message": None}
            if approved:
                run["digest"] = sabrium.program_digest(image).hex()
                run["key"] = "own" if any(each.peer is Peer.KEY for each in image.buffers) else None
            outputs = core.run(image, given | {name: known[name] for name in run["earlier"]}, key=run.get("key"))
            known |= outputs
            run["outputs"] = {name: hashlib.sha256(data).hexdigest() for name, data in outputs.items()}
            runs.append(run | {"attempts": core.last_run.attempts})


def kem_steps(folder, **defines):
    return [(step, f"{folder}/{step}.sasm", defines) for step in ("keygen", "encaps", "decaps")]


def every_instruction(feature):
    return "every-instruction", f"sources/every_instruction_of_{feature}.sasm", {}


def write_chains():
    chain("strings", "compact", every_instruction("strings"))
    chain("operations", "compact", *((step, "sources/operations.sasm", {"SIGNS": n}) for n, step in enumerate(["kems", "signing"])))
    for build in ("q24", "q25"):
        chain(build, build, ("product", "sources/wide_modulus.sasm", {}), *kem_steps("saber", LEVEL=1))
    chain("convolution", "tiny", every_instruction("convolution"), *kem_steps("saber", LEVEL=1))
    chain("indexing", "agile", every_instruction("indexing"))
    chain("rings", "agile", every_instruction("rings"), ("macros", "sources/ring_macros.sasm", {}))
    chain("items", "agile", every_instruction("items"))
    chain("newhope-512", "agile", *kem_steps("newhope", N=512))
    chain("slh-dsa-shake-128f", "agile", ("keygen", "slh-dsa/keygen.sasm", {"BITS": 128, "FAST": 1}))
    chain("vault", "secure", *((step, "sources/own_sealed_key.sasm", {"STEP": n}) for n, step in enumerate(["seal", "open", "use"])))


def write_keys(scheme, format):
    folder = HERE / "keys" / scheme
    folder.mkdir(parents=True)
    with sabrium.open("model", "agile") as core:
        key = core.generate_key(scheme, seed=bytes.fromhex(chains[scheme][0]["given"]["seed"]))
        (folder / f"public.{format}").write_bytes(key.public_key().encode(format))
        (folder / f"expanded.{format}").write_bytes(key.encode(format))
    needs[scheme] = sorted(key.scheme.features)


def write_sealed_keys():
    seeds = {scheme.name: made_up(scheme.name, scheme.keygen_seed_size) for scheme in CODES}
    with sabrium.open("model", "secure", device_secret=DEVICE_SECRET) as core:
        for scheme, seed in seeds.items():
            key, folder = core.generate_key(scheme, seed=seed, sealed=True), HERE / "sealed" / scheme
            folder.mkdir(parents=True)
            (folder / "public.pem").write_bytes(key.public_key().encode())
            for format in ("pem", "hex", "raw"):
                (folder / f"sealed.{format}").write_bytes(key.sealed_bytes(format))
    save("vault", {"device_secret": DEVICE_SECRET.hex(), "seeds": {scheme: seed.hex() for scheme, seed in seeds.items()}})


def words(operation):
    """A new instruction's at their least, their greatest and random, and a random one for each new modulus or function."""
    chance, is_new = random.Random(operation.mnemonic), operation.mnemonic not in earlier("instructions")
    places = [{"modulus": each.code, "ring": 0} for each in MODULI_BY_CODE if each.name in operation.under and (is_new or each.code > 1)]
    places += [{"modulus": 0, "ring": chance.randint(1, 3)}] * ("ring" in operation.under)
    if operation.mnemonic in ("hash", "begin"):
        places = [{"hash": isa.ENUMS["HashFunction"].index(name)} for name in ("cshake128", "cshake256")]
    cases = [(lambda most: chance.randint(0, most), place) for place in places or [{}] * is_new]
    for choose, place in [(lambda most: 0, cases[0][1]), (lambda most: most, cases[-1][1]), *cases] if is_new else cases:
        q = 1 << 24 if place.get("ring") else MODULI_BY_CODE[place.get("modulus", 0)].q
        fields = {field.name: choose(q - 1 if field.residue else field.most) for field in operation.format.fields} | place
        word = isa.encode(operation.mnemonic, **fields)
        yield {"word": f"{word:024x}", "features": sorted(needed_features(operation, fields)), "fields": fields}


def job():
    """The window as the driver fills it for one job, and what the queue writes there."""
    image = assemble(HERE / "sources/queued.sasm", strict=True)
    windows = []
    with sabrium.open(build="server") as core:
        device, bus = core._device, core._device._backend
        memory = ffi.buffer(ffi.cast("uint8_t *", bus.memory.bytes), bus.memory.size)

        def watched(request):
            ticket = device.submit(request)
            windows.append(memory[:])
            while (outputs := ticket.step()) is None:
                pass
            windows.append(memory[:])
            ticket.close()
            return outputs

        outputs = core._check_and_run(checked_program(image), {"salt": made_up("salt", 16)}, b"a message", 100_000, watched)
        registers = {"QUEUE_SIZE": 1 << 16, "QUEUE_SETUP": bus.read32(bus.context, _queue_map.REG_QUEUE_SETUP)}  # room for one job
    size = 8 * _queue_map.DESCRIPTOR_WORDS
    ring_end = size << (registers["QUEUE_SETUP"] & _queue_map.QUEUE_SETUP_RING_ORDER_MASK)
    output = int.from_bytes(windows[0][8 * _queue_map.DESCRIPTOR_OUTPUTS :][:8], "little") & _queue_map.DESCRIPTOR_TRANSFER_OFFSET_MASK
    stretches = re.compile(rb"[^\0](?:\0{0,31}[^\0])*").finditer(windows[0], ring_end)
    return {
        "registers": registers,
        "descriptor": windows[0][:size].hex(),
        "data": {str(stretch.start()): stretch[0].hex() for stretch in stretches},
        "completion": {str(ring_end): windows[1][ring_end:][: 8 * _queue_map.COMPLETION_WORDS].hex()},
        "outputs": {str(output): outputs["digest"].hex()},
    }


def spi_frames():
    """What the C back end sends, and the core answers."""
    with closing(Wire("tiny")) as wire:
        wire.read(_registers.REG_IDENTITY)
        wire.write(_registers.REG_CYCLE_LIMIT, 0x12345678)
        assert wire.read(_registers.REG_CYCLE_LIMIT) == 0x12345678
        for count in range(3):  # which go as one frame
            wire.write(_registers.WINDOW_BYTES + 4 * count, 0x11223344 + count)
        assert wire.read(_registers.WINDOW_BYTES + 8) == 0x11223346
        sent = list(wire.frames)
    with closing(Wire("tiny")) as wire:
        return [{pin: f"{int(bits, 2):0{len(bits) // 4}x}" for pin, bits in (("mosi", mosi), ("miso", wire.exchange(mosi)))} for mosi in sent]


def parameters(function):
    return [[each.name, each.kind.name, each.default is not each.empty] for each in inspect.signature(function).parameters.values()]


def python_names(module):
    names = {}
    for name in module.__all__:
        value = getattr(module, name)
        names[name] = parameters(value) if inspect.isfunction(value) else None
        if not inspect.isclass(value) or name == "State":  # the model keeps its state to itself
            continue
        ours = [base for base in value.__mro__ if base.__module__.startswith("sabrium")]
        is_made = name not in NOT_CONSTRUCTED or module is sabrium.keyfiles
        if is_made and not issubclass(value, enum.Enum) and any("__init__" in vars(base) for base in ours):
            names[name] = parameters(value)
        members = {member for base in ours for member in vars(base)}
        members |= {field.name for field in dataclasses.fields(value)} if dataclasses.is_dataclass(value) else set()
        for member in sorted(members):
            if member[0] != "_" and not member.endswith(("_goal", "_goals", "_limits")):  # a build's are the project's own
                is_called = inspect.isroutine(found := getattr(value, member, None)) and callable(found)
                names[f"{name}.{member}"] = parameters(found) if is_called else None
    return names


def python():
    before = earlier("python")
    now = {name: changed(python_names(importlib.import_module(name)), before.get(name, {})) for name in [*before, "sabrium.litex"]}
    return {name: names for name, names in now.items() if names}


def header_paths():
    return [path for folder in HEADERS for path in sorted(Path(folder).glob("sabrium*.h"))]


def public_c():
    """The headers without their comments, and without the members that those call private."""
    text = "".join(path.read_text() for path in header_paths())
    text = re.sub(r"(?s)members are private\. \*/\s*typedef struct (\w+) \{.*?\n\} \1;", "*/", text)
    text = re.sub(r"(?s)/\* The rest is private.*?\n\}", "\n}", text)
    return re.sub(r"(?s)/\*.*?\*/", "", text)


def constants():
    text = public_c()
    names = re.findall(r"(?m)^#define (SABRIUM_\w+) +\(?(?:\d|SABRIUM_)", text)
    names += re.findall(r"\bSABRIUM_\w+", "".join(re.findall(r"\benum\b[\w\s]*\{[^}]*\}", text)))
    names = [name for name in dict.fromkeys(names) if not name.endswith("_")]
    includes = "".join(f"#include <{name}>\n" for name in ["stdio.h", *(path.name for path in header_paths())])
    lines = "".join(f'printf("%llu ", (unsigned long long){name});' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.c").write_text(f"{includes}int main(){{{lines}}}")
        output_of("cc", *(f"-I{each}" for each in HEADERS), f"{folder}/c.c", "-o", f"{folder}/c")
        values = output_of(f"{folder}/c").split()
    return changed({name: hex(int(value)) for name, value in zip(names, values, strict=True)}, earlier("constants"))


def members(body):
    without_parameters = re.sub(r"\(\*(\w+)\)\([^)]*\)", r"\1", body)
    return [name for name in re.findall(r"(\w+)(?:\[\w+\])*[,;]", without_parameters) if not name.endswith("_")]


def declarations():
    """Those of the functions and objects that 0.1's program does not use, and the public members of each struct."""
    text, used = public_c(), set(re.findall(r"\w+", (EARLIER / "program.c").read_text()))
    found = re.finditer(r"(?m)^(?:extern )?(?:const )?\w+ \**(sabrium_\w*[^\W_])[(\[][^;{]*;", text)
    return {
        "headers": [path.name for path in header_paths()],
        "symbols": {each[1]: " ".join(each[0].split()) for each in found if each[1] not in used},
        "structs": {name: members(body) for name, body in re.findall(r"(?s)typedef struct (\w+) \{(.*?)\n\} \1;", text)},
    }


def options(command, name=""):
    yield name, [option for each in command.params for option in each.opts + each.secondary_opts if option[0] == "-"]
    for word, inner in getattr(command, "commands", {}).items():
        yield from options(inner, f"{name} {word}".strip())


def make_targets():
    targets = dict.fromkeys(re.findall(r"^([a-z][a-z-]*):", Path("Makefile").read_text(), re.MULTILINE))
    variables = ["BUILD", "BACKEND", "CASES", "SEED", "JOBS", "PART", "KIND", "WIDTH", "ARGS"]
    plans = {target: output_of("make", "-n", target, *(f"{name}=given_{name}" for name in variables)) for target in targets}
    return {target: [name for name in variables if f"given_{name}" in plan] for target, plan in plans.items()}


def additions(now, before):
    added = {key: [each for each in values if each not in before.get(key, [])] for key, values in now.items()}
    return {key: values for key, values in added.items() if values or key not in before}


def commands():
    now = {"sabrium": dict(options(typer.main.get_command(_app))), "make": make_targets()}
    return {tool: additions(now[tool], earlier("commands")[tool]) for tool in now}


def ports(top):
    declared = re.findall(r"^\s*(input|output)\s+(?:\[(\d+) : 0\] )?(\w+);", Path(f"bsv/generated/{top}.v").read_text(), re.MULTILINE)
    return {name: [direction, int(high or 0) + 1] for direction, high, name in declared}


if not sabrium.__version__.startswith(f"{HERE.name}."):
    sys.exit(f"this is Sabrium {sabrium.__version__}, and only release {HERE.name} may write its folder")
for written in ("images", "keys", "sealed"):
    shutil.rmtree(HERE / written, ignore_errors=True)
(HERE / "images").mkdir()
chains, needs = {}, {"program.py": ["base", "vault"], "commands.sh": ["base", "vault"]}
write_chains()
write_keys("newhope-512", "raw")
write_keys("slh-dsa-shake-128f", "pem")
write_sealed_keys()
save("runs", chains)
save("needs", needs)
save("instructions", {mnemonic: samples for mnemonic, operation in OPERATIONS.items() if (samples := list(words(operation)))})
save("macros", documented_macros())
save("job", job())
save("spi", spi_frames())
save("python", python())
save("constants", constants())
save("declarations", declarations())
save("commands", commands())
save("ports", {build: ports(f"sabrium_{build}") for build in sabrium.BUILDS if build not in earlier("ports")})
