"""Wrote this folder's data. It was run once, by release 0.1 and from the top of its checkout."""

import hashlib
import importlib
import inspect
import json
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import sabrium
from sabrium import keyfiles
from sabrium_compiler import PROGRAMS_FOLDER, Direction, assemble, isa
from sabrium_compiler._description import OPERATIONS

HERE = Path(__file__).parent
SABRIUM = Path(sys.executable).with_name("sabrium")
MODULES = ["sabrium", "sabrium.keyfiles", "sabrium_compiler"]
MODULES += [f"sabrium_compiler.{name}" for name in ("isa", "model", "debugger")]
COMMANDS = "demo keygen pubkey encaps decaps sign verify asm disasm run profile programs simulator bench acvp"


def save(name, data):
    """One entry a line, two levels deep."""

    def text(value, depth):
        if depth == 2 or not isinstance(value, dict | list):
            return json.dumps(value)
        entries = [(f"{json.dumps(k)}: ", v) for k, v in value.items()] if isinstance(value, dict) else [("", v) for v in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        lines = ",\n".join(" " * (depth + 1) + key + text(each, depth + 1) for key, each in entries)
        return f"{opening}\n{lines}\n{' ' * depth}{closing}"

    (HERE / name).write_text(text(data, 0) + "\n")


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def made_up(label, size):
    return hashlib.shake_128(label.encode()).digest(size)


class Chain:
    """Runs in order. An input that is not given is the latest output of that name."""

    def __init__(self, core, name, **defines):
        self.core, self.name, self.defines, self.runs, self.known = core, name, defines, [], {}
        chains[name] = self.runs

    def run(self, step, source, message="a message", **defines):
        defines = self.defines | defines
        image = assemble((HERE if source.startswith("sources/") else PROGRAMS_FOLDER) / source, defines)
        file = f"images/{self.name}-{step}.img"
        (HERE / file).write_bytes(image.to_bytes())
        sizes = {each.name: each.length for each in image.buffers if each.direction == Direction.INPUT}
        given = {name: made_up(file + name, size) for name, size in sizes.items() if name not in self.known}
        if "mu" in given:
            given["mu"] = made_up("mu", 64)
        run = {"image": file, "source": source, "defines": defines, "given": {k: v.hex() for k, v in given.items()}}
        run["earlier"] = [name for name in sizes if name not in given]
        run["message"] = message if image.reads_message else None
        inputs = given | {name: self.known[name] for name in run["earlier"]}
        try:
            outputs = self.core.run(image, inputs, message.encode() if image.reads_message else None)
            run["outputs"] = {name: hashlib.sha256(data).hexdigest() for name, data in outputs.items()}
            self.known |= {name: data for name, data in outputs.items() if name != "m"}
        except sabrium.Refused as refusal:
            assert message == "another message"
            run["refusal"] = refusal.reason
        run["attempts"] = self.core.last_run.attempts
        self.runs.append(run)


def scheme_chain(core, scheme):
    folder = "dilithium" if scheme.kind == "signature" else scheme.family
    chain = Chain(core, scheme.name, LEVEL=scheme.level, **({"ML_DSA": 1} if scheme.family == "ml-dsa" else {}))
    for step in ("keygen", "pubkey", *(("encaps", "decaps") if scheme.kind == "kem" else ("sign", "verify"))):
        chain.run(step, f"{folder}/{step}.sasm")
    if scheme.kind == "signature":
        chain.run("verify", "dilithium/verify.sasm", "another message")
    if scheme.family == "ml-dsa":
        chain.run("sign-mu", "dilithium/sign.sasm", EXTERNAL_MU=1)
        chain.run("verify-mu", "dilithium/verify.sasm", EXTERNAL_MU=1)
    if scheme.name == "dilithium2":
        chain.run("sign-one-column", "dilithium/sign.sasm", KEPT_COLUMNS=1)
    if scheme.family == "saber":
        for step in ("split", "decrypt"):
            chain.run(f"masked-{step}", f"examples/masked-saber/{step}.sasm")
        chain.run("masked-constants", "sources/masked_saber.sasm")
    chain.run("macros", f"sources/{folder.replace('-', '_')}.sasm")


def write_keys(core, scheme):
    pair = keyfiles.KeyPair.generate(core, scheme, bytes.fromhex(chains[scheme.name][0]["given"]["seed"]))
    standard, every_form = scheme.family in ("ml-dsa", "ml-kem"), scheme.name in ("ml-dsa-44", "ml-kem-512")
    folder = HERE / "keys" / scheme.name
    folder.mkdir(parents=True, exist_ok=True)
    formats = ["pem", "der", "raw", "hex"] if every_form else ["pem"] if standard else ["raw"]
    for format in formats + (["hex"] if scheme.name in ("lightsaber", "dilithium2") else []):
        (folder / f"public.{format}").write_bytes(pair.encode_public_key(format))
        for form in ["seed", "expanded", "both"] if every_form else ["seed"] if standard else ["expanded"]:
            if form != "both" or format in ("pem", "der"):
                (folder / f"{form}.{format}").write_bytes(pair.encode_secret_key(format, form))


def words(operation):
    chance, moduli = random.Random(operation.mnemonic), [list(isa.MODULI).index(name) for name in operation.under]
    for choose in (lambda most: 0, lambda most: most, chance.randrange, chance.randrange):
        fields = {}
        for field in operation.format.fields:
            most = list(isa.MODULI.values())[fields["modulus"]] - 1 if field.residue else field.most
            value = chance.randint(0, most) if choose == chance.randrange else choose(most)
            fields[field.name] = moduli[value % len(moduli)] if field.name == "modulus" else value
        yield {"word": f"{isa.encode(operation.mnemonic, **fields):024x}", "fields": fields}


def parameters(function):
    return [[each.name, each.kind.name, each.default is not each.empty] for each in inspect.signature(function).parameters.values()]


def python_names(module):
    names = {}
    for name in module.__all__:
        value = getattr(module, name)
        names[name] = parameters(value) if inspect.isfunction(value) else None
        if inspect.isclass(value) and name != "State":  # the model keeps its state to itself
            ours = [base for base in value.__mro__ if base.__module__.startswith("sabrium")]
            if name not in ("Core", "Kem", "Signer", "LoadedKey") and any("__init__" in vars(base) for base in ours):
                names[name] = parameters(value)
            for member in sorted({member for base in ours for member in vars(base) if member[0] != "_"}):
                if inspect.isroutine(getattr(value, member)):
                    names[f"{name}.{member}"] = parameters(getattr(value, member))
    return names


def constants():
    text = "".join(path.read_text() for path in sorted(Path("host/driver/include").iterdir()))
    names = [name for name in dict.fromkeys(re.findall(r"\bSABRIUM_[A-Z0-9_]+", text)) if not name.endswith(("_H", "_LIST", "_DEVICE"))]
    lines = "".join(f'printf("%lu ", (unsigned long){name});' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.c").write_text(f"#include <stdio.h>\n#include <sabrium.h>\n#include <sabrium_registers.h>\nint main(){{{lines}}}")
        output_of("cc", "-Ihost/driver/include", f"{folder}/c.c", "-o", f"{folder}/c")
        return {name: hex(int(value)) for name, value in zip(names, output_of(f"{folder}/c").split(), strict=True)}


def options(command):
    columns = re.findall(r"^  (-\S.*?)(?:  |$)", output_of(SABRIUM, *command.split(), "--help"), re.MULTILINE)
    return re.findall(r"(?<!\S)--?[a-zA-Z][a-z-]*", " ".join(columns))


def make_targets():
    targets = re.findall(r"^([a-z][a-z-]*):", Path("Makefile").read_text(), re.MULTILINE)
    variables = ["BUILD", "BACKEND", "CASES", "SEED", "JOBS", "PART", "ARGS"]
    plans = {target: output_of("make", "-n", target, *(f"{name}=given_{name}" for name in variables)) for target in targets}
    return {target: [name for name in variables if f"given_{name}" in plan] for target, plan in plans.items()}


def ports(top):
    declared = re.findall(r"^\s*(input|output)\s+(?:\[(\d+) : 0\] )?(\w+);", Path(f"bsv/generated/{top}.v").read_text(), re.MULTILINE)
    return {name: [direction, int(high or 0) + 1] for direction, high, name in declared}


chains = {}
(HERE / "images").mkdir(exist_ok=True)
with sabrium.open() as core:
    for scheme in sabrium.SCHEMES.values():
        scheme_chain(core, scheme)
        write_keys(core, scheme)
    for level, size in ((1, 512), (3, 768), (5, 1024)):
        chain = Chain(core, f"kyber-{size}", LEVEL=level)
        for step in ("keygen", "encaps", "decaps"):
            chain.run(step, f"examples/kyber/{step}.sasm")
    chain = Chain(core, "own")
    for name in ("every_instruction", "language", "literal"):
        chain.run(name.replace("_", "-"), f"sources/{name}.sasm")
    chain.run("language-of-three", "sources/language.sasm", N=3)
save("runs.json", chains)
with zipfile.ZipFile(HERE / "programs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    for path in sorted(PROGRAMS_FOLDER.rglob("*.sasm")):
        archive.writestr(zipfile.ZipInfo(str(path.relative_to(PROGRAMS_FOLDER))), path.read_bytes(), zipfile.ZIP_DEFLATED)
save("instructions.json", {mnemonic: list(words(operation)) for mnemonic, operation in OPERATIONS.items()})
save("python.json", {name: python_names(importlib.import_module(name)) for name in MODULES})
save("constants.json", constants())
commands = ["", *COMMANDS.split(), "tls serve", "tls connect"]
save("commands.json", {"sabrium": {command: options(command) for command in commands}, "make": make_targets()})
save("ports.json", {build: ports(f"sabrium_{build}") for build in sabrium.BUILDS})
