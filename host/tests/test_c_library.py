"""The C library as an integrator meets it: installed, cross-compiled, and with no operating system."""

import re
import subprocess

import pytest
from c_support import CMAKE, install, link, pkg_config, run
from call_graph import lowest_first
from uio_support import ROOT, MockBoard, simulator_library

import sabrium
from host.library.calls import calls_of, sealed_calls_of, with_vault
from sabrium._schemes import sealing
from sabrium._schemes.programs import shipped_program
from sabrium_compiler import Target
from verif import pqclean

EXAMPLES = ROOT / "host/examples"
STORY = r"(\w+: [1-9]\d+ cycles\n){6}Both sides hold the same secret\.\n"
SEALED_EXAMPLE = ("sealed-keygen", "sealed-open", "sealed-sign", "verify")
VERIFIED = "Its signature is valid.\n"
CROSS = "aarch64-linux-gnu-"  # Debian's gcc-aarch64-linux-gnu and libc6-dev-arm64-cross
AARCH64 = 183  # in an ELF header


def install_for_aarch64(folder, system, *settings):
    compiler = [f"-DCMAKE_C_COMPILER={CROSS}gcc", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
    return install(folder, f"-DCMAKE_SYSTEM_NAME={system}", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", *compiler, *settings)


def machine(program):
    return int.from_bytes(program.read_bytes()[18:20], "little")


def embedded_in(program):
    """The shipped programs whose images it holds."""
    content, target = program.read_bytes(), Target.default()
    operations = {(scheme, call.operation) for scheme in sabrium.SCHEMES.values() for call in calls_of(scheme)}
    images = {(scheme.name, each): shipped_program(scheme, each, target).image for scheme, each in operations}
    for scheme in sealing.CODES:
        for call in sealed_calls_of(scheme):
            images[scheme.name, call.operation] = shipped_program(scheme, call.operation, with_vault(target)).image
    return {name for name, image in images.items() if image in content}


@pytest.fixture
def prefix(c_prefix):
    return c_prefix


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return MockBoard(tmp_path_factory.mktemp("board"))


def test_the_installed_library_has_its_headers_and_the_packages_version(prefix):
    headers = {path.name for path in ROOT.glob("host/*/include/*")} | {"sabrium_schemes.h"}
    assert {path.name for path in prefix.glob("include/*")} == headers
    assert pkg_config(prefix, "--modversion") == [sabrium.__version__]


def test_calls_between_the_librarys_files_run_one_way(prefix, tmp_path):
    run("ar", "x", prefix / "lib/libsabrium.a", cwd=tmp_path)
    assert {"run.c.o", "uio_open.c.o"} <= set(lowest_first(list(tmp_path.iterdir())))


def test_the_example_runs_on_the_simulator_and_on_the_mock_board(prefix, board, tmp_path):
    example = link("cc", EXAMPLES / "key_exchange.c", prefix, tmp_path / "key_exchange")
    assert re.fullmatch(STORY, run(example, simulator_library()))
    assert re.fullmatch(STORY, board.run(example))
    assert board.polls["interrupt"] >= 6


def test_the_example_builds_with_the_cmake_package(prefix, tmp_path):
    run(CMAKE, "-S", EXAMPLES, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run(CMAKE, "--build", tmp_path)
    assert re.fullmatch(STORY, run(tmp_path / "key_exchange", simulator_library()))


def test_the_linker_drops_the_images_that_are_not_used(prefix, tmp_path):
    source = ROOT / "host/tests/bare_metal_main.c"
    assert {scheme for scheme, _ in embedded_in(link("cc", source, prefix, tmp_path / "plain"))} == {"ml-dsa-44"}
    assert embedded_in(link("cc", source, prefix, tmp_path / "least", "-Wl,--gc-sections")) == {("ml-dsa-44", "verify")}


def test_only_the_users_of_sealed_keys_link_them_and_boot_firmware_links_no_image(prefix, tmp_path):
    def symbols(program):
        return set(run("nm", "--defined-only", "-j", program).split())

    plain = symbols(link("cc", EXAMPLES / "key_exchange.c", prefix, tmp_path / "plain"))
    assert not [name for name in plain if re.search("sealed|vault|slot_|approve|enclose", name, re.IGNORECASE)]
    (tmp_path / "boot.c").write_text(
        "#include <sabrium_schemes.h>\nstatic sabrium_core core;\n"
        "int main(void) { return sabrium_approve_sealed_programs(&core) || sabrium_lock_vault(&core); }\n"
    )
    boot = link("cc", tmp_path / "boot.c", prefix, tmp_path / "boot")
    assert ("sabrium_sealed_digests" in symbols(boot), embedded_in(boot)) == (True, set())
    signer = link("cc", EXAMPLES / "sealed_key.c", prefix, tmp_path / "signer", "-Wl,--gc-sections")
    assert embedded_in(signer) == {("ml-dsa-65", each) for each in SEALED_EXAMPLE}


def test_the_sealed_example_signs_again_after_a_restart(prefix, tmp_path):
    example, file = link("cc", EXAMPLES / "sealed_key.c", prefix, tmp_path / "sealed_key"), tmp_path / "key"
    first, second = (run(example, file, simulator_library("secure")) for _ in range(2))
    assert (first, second) == (f"Made {file}.\n{VERIFIED}", f"Opened {file}.\n{VERIFIED}")
    with sabrium.open(build="secure") as core:
        assert core.load_key(file.read_bytes()).sealed_bytes() == file.read_bytes()
    for path, cause in (file / "key", "read the key: Not a directory"), (tmp_path / "no/key", "write the key: No such"):
        assert (
            cause in subprocess.run([example, path, simulator_library("secure")], capture_output=True).stderr.decode()
        )


@pytest.mark.parametrize("keys", ["plain", "sealed"])
def test_a_core_needs_under_2_kb_of_state_and_stack(prefix, tmp_path, keys):
    # Binding a symbol lazily would take kilobytes of the stack.
    program = link("cc", ROOT / "host/tests/ram_use.c", prefix, tmp_path / "ram_use", "-Wl,-z,now")
    state, stack = map(int, run(program, keys).split())
    print(f"{keys} keys: {state} bytes of state and {stack} of stack")
    assert 0 < stack < 2048 - state


def test_the_library_has_no_variables_of_its_own(prefix):
    """Only the back ends that need an operating system have any."""
    sections = run("size", "-A", prefix / "lib/libsabrium.a").split("\n\n\n")
    writable = {each.split()[0] for each in sections if re.search(r"(?m)^\.t?(data|bss)(?!\.rel\.ro)\S* +[1-9]", each)}
    assert writable <= {f"{path.name}.o" for path in ROOT.glob("host/backends/*.c")}
    assert writable


def test_the_library_and_the_example_cross_compile_for_the_board(tmp_path):
    prefix = install_for_aarch64(tmp_path, "Linux", "-DCMAKE_BUILD_TYPE=Debug")
    example = link(f"{CROSS}gcc", EXAMPLES / "key_exchange.c", prefix, tmp_path / "key_exchange")
    assert machine(example) == AARCH64


def test_another_unix_has_the_simulators_and_names_what_it_lacks(tmp_path):
    """This stands in for one: it shows that the library is whole without the files that need Linux."""
    prefix = install(tmp_path, "-DCMAKE_SYSTEM_NAME=FreeBSD", "-DCMAKE_BUILD_TYPE=Debug")
    assert not {"statvfs", "flock", "secure_getenv"} & set(run("nm", "-j", prefix / "lib/libsabrium.a").split())
    example = link("cc", EXAMPLES / "key_exchange.c", prefix, tmp_path / "key_exchange")
    assert re.fullmatch(STORY, run(example, simulator_library()))
    assert "only Linux has UIO" in subprocess.run([example], capture_output=True, text=True).stderr


def test_on_bare_metal_the_library_needs_no_header_and_only_four_functions_of_a_c_library(tmp_path):
    own_headers = run(f"{CROSS}gcc", "-print-file-name=include").strip()
    prefix = install_for_aarch64(
        tmp_path,
        "Generic",
        f"-DCMAKE_C_FLAGS_MINSIZEREL=-nostdinc -isystem {own_headers}",
        "-DCMAKE_BUILD_TYPE=MinSizeRel",
    )
    whole = ["-ffreestanding", "-fno-stack-protector", "-nostdlib", "-r", "-Wl,--whole-archive"]
    firmware = link(f"{CROSS}gcc", EXAMPLES / "bare_metal.c", prefix, tmp_path / "firmware.o", *whole)
    assert machine(firmware) == AARCH64
    assert "sabrium_run" in run(f"{CROSS}nm", "--defined-only", "-j", firmware).split()
    assert set(run(f"{CROSS}nm", "--undefined-only", "-j", firmware).split()) <= {
        "memcmp",
        "memcpy",
        "memset",
        "strcmp",
    }


def test_the_bare_metal_example_checks_a_firmware_through_the_mapped_back_end(prefix, board, tmp_path):
    program, file = link("cc", ROOT / "host/tests/bare_metal_main.c", prefix, tmp_path / "bare_metal"), tmp_path / "all"
    keys = pqclean.outputs("ml-dsa-44", "keygen", seed=bytes(32))
    signed = pqclean.outputs("ml-dsa-44", "sign", sk=keys["sk"], message=bytes(1000), seed=bytes(32))
    for size, offset, verdict in (1000, "0", "signed"), (1000, "1", "signed"), (999, "0", "refused"):
        file.write_bytes(keys["pk"] + signed["signature"] + bytes(size))
        assert board.run(program, board.device, file, offset) == f"{verdict}\n"
