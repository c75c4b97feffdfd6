"""What users wrote against each release still works on every build: Python, C, commands, registers and ports."""

import importlib.metadata
import inspect
import operator
import os
import re
import shlex
import subprocess
import sys
import sysconfig

import pytest
from released import RELEASES, ROOT, frozen, having, name_of, on_its_builds

pytestmark = pytest.mark.each_build
each_release = pytest.mark.parametrize("release", RELEASES, ids=name_of)

RISING = {"SABRIUM_API_LEVEL", "SABRIUM_FORMAT_VERSION", "SABRIUM_ISA_VERSION", "SABRIUM_REGISTER_MAP_VERSION"}
RISING |= {"SABRIUM_NEWEST_FORMAT_VERSION", "SABRIUM_NEWEST_ISA_VERSION", "SABRIUM_SEALED_PROGRAM_COUNT"}
PORT = re.compile(r"^\s*(input|output)\s+(?:\[(\d+) : 0\] )?(\w+);", re.MULTILINE)


def each_with(name):
    return pytest.mark.parametrize("release", [on_its_builds(release, name) for release in having(name)], ids=name_of)


def output_of(*command, folder=ROOT, **variables):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MAKEFLAGS": ""} | variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def c_flags(tmp_path_factory):
    """Those of the installed library."""
    folder = tmp_path_factory.mktemp("library")
    output_of("cmake", "-S", ROOT, "-B", folder / "build", "-DCMAKE_INSTALL_LIBDIR=lib")
    output_of("cmake", "--build", folder / "build", "--target", "sabrium")
    output_of("cmake", "--install", folder / "build", "--prefix", folder)
    flags = output_of("pkg-config", "--cflags", "--libs", "sabrium", PKG_CONFIG_PATH=str(folder / "lib/pkgconfig"))
    return ["-Wall", "-Wextra", "-Werror", *shlex.split(flags)]


@each_with("program.py")
def test_the_python_program_runs(release, build):
    assert output_of(sys.executable, release / "program.py", build) == "passed\n"


@each_with("program.c")
def test_the_c_program_runs(release, build, c_flags, tmp_path):
    output_of("cc", "-std=c99", release / "program.c", *c_flags, "-o", tmp_path / "program")
    simulator = output_of("sabrium", "simulator", "--build", build).rstrip("\n")
    assert output_of(tmp_path / "program", simulator, release / "images/own-literal.img") == "passed\n"


@pytest.mark.long_elsewhere
@each_with("commands.sh")
def test_the_shell_script_runs(release, build, tmp_path):
    assert output_of("sh", release / "commands.sh", build, folder=tmp_path).endswith("\npassed\n")


def require_the_same_calls(function, released, name):
    signature = inspect.signature(function)
    for position, (parameter, kind, is_optional) in enumerate(released):
        if kind.startswith("VAR_"):
            assert kind in [each.kind.name for each in signature.parameters.values()], name
            continue
        now = signature.parameters[parameter]
        assert not is_optional or now.default is not now.empty, name
        if kind != "KEYWORD_ONLY":
            assert (now.kind.name, list(signature.parameters).index(parameter)) == (kind, position), name
    signature.bind(**{parameter: None for parameter, kind, _ in released if not kind.startswith("VAR_")})


@each_release
def test_python_names_keep_their_parameters(release):
    for module_name, names in frozen(release, "python").items():
        module = importlib.import_module(module_name)
        for name, parameters in names.items():
            assert name.partition(".")[0] in module.__all__
            owner, _, member = name.partition(".")
            if member in getattr(getattr(module, owner), "__dataclass_fields__", ()):
                continue
            value = operator.attrgetter(name)(module)
            if parameters is not None:
                require_the_same_calls(value, parameters, name)


def includes(release):
    is_listed = release in having("declarations.json")
    headers = frozen(release, "declarations")["headers"] if is_listed else ["sabrium.h", "sabrium_registers.h"]
    return [f"#include <{header}>" for header in headers]


@each_with("declarations.json")
def test_c_functions_keep_their_types_and_structs_their_members(release, c_flags, tmp_path):
    symbols, structs = (frozen(release, "declarations")[part] for part in ("symbols", "structs"))
    sizes = " + ".join(f"sizeof ({name}){{0}}.{member}" for name, members in structs.items() for member in members)
    # Taking each address first needs the headers to declare it, and declaring it again needs the same type.
    lines = [*includes(release), f"const void *all[] = {{{', '.join(f'&{name}' for name in symbols)}}};"]
    lines += [*symbols.values(), f"int main(void) {{ return !({sizes}); }}"]
    (tmp_path / "declarations.c").write_text("\n".join(lines))
    output_of("cc", "-std=c11", "declarations.c", *c_flags, folder=tmp_path)


@each_release
def test_c_constants_and_the_register_map_keep_their_values(release, c_flags, tmp_path):
    lines = includes(release)
    for name, value in frozen(release, "constants").items():
        lines.append(f'_Static_assert({name} {">=" if name in RISING else "=="} {value}, "{name}");')
    (tmp_path / "constants.c").write_text("\n".join(lines))
    output_of("cc", "-std=c11", "-c", "constants.c", *(flag for flag in c_flags if flag[:2] == "-I"), folder=tmp_path)


@each_release
def test_commands_keep_their_options(release, capsys, monkeypatch):
    main = importlib.metadata.entry_points(group="console_scripts")["sabrium"].load()
    for command, options in frozen(release, "commands")["sabrium"].items():
        monkeypatch.setattr(sys, "argv", ["sabrium", *command.split(), "--help"])
        with pytest.raises(SystemExit, match="0"):
            main()
        listed = re.findall(r"(?:^  |, |/ )(--?[\w-]+)", capsys.readouterr().out, re.MULTILINE)
        assert set(options) <= set(listed), command


@each_release
def test_make_keeps_its_targets_and_their_variables(release):
    values = {"BUILD": "fast", "BACKEND": "bluesim", "CASES": "1234", "SEED": "2345", "JOBS": "3456"}
    values |= {"PART": "a-part", "KIND": "a-kind", "WIDTH": "4567", "ARGS": "--an-argument"}
    for target, variables in frozen(release, "commands")["make"].items():
        plan = output_of("make", "--dry-run", target, *(f"{name}={values[name]}" for name in variables))
        assert all(values[name] in plan for name in variables), target
        assert "Nothing to be done" not in plan, target


@each_release
def test_top_modules_keep_their_ports(release):
    generated = ROOT / "bsv/generated"
    for build, ports in frozen(release, "ports").items():
        files = [generated / name for name in (generated / f"{build}.f").read_text().split() if name.endswith(".v")]
        verilog = "".join(file.read_text() for file in files)
        top = re.search(rf"^module sabrium_{build}\b.*?^endmodule", verilog, re.MULTILINE | re.DOTALL)[0]
        assert {name: [direction, int(high or 0) + 1] for direction, high, name in PORT.findall(top)} == ports
