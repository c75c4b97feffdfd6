"""The C driver on mutated images, under the address and undefined-behaviour sanitizers.

SABRIUM_FUZZ_SCALE multiplies the number of cases of this and the other fuzzers.
"""

import os
import subprocess
from pathlib import Path

import pytest
from host_images import HALT, HASH_MESSAGE, WITH_PEERS, result, source

from sabrium._backends.native import result_text
from sabrium._native import lib
from sabrium_compiler import Image
from sabrium_compiler._image import Constants

CASES = 20_000 * int(os.environ.get("SABRIUM_FUZZ_SCALE", "1"))
DRIVER = Path(__file__).resolve().parents[1] / "driver"
LOADER = DRIVER / "image.c"
GCC = ["gcc", "-std=c99", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
GCC += [f"-I{DRIVER}", f"-I{DRIVER / 'include'}"]

SMALL = [
    Image((HALT,)),
    HASH_MESSAGE,
    WITH_PEERS,
    Image((HALT,), (source("a", 0, 5),), features=frozenset({"base", "q24"})),
    Image((HALT,), (source("a", 0, 5), result("b" * 31, 16376, 8)), ("r" * 95, "why")),
    Image((HALT,) * 9, tuple((source, result)[i % 2](f"n{i}", 16 * i, i) for i in range(12)), ("one", "two", "three")),
    Image(
        (HALT,),
        (source("a", 16376, 19), result("b", 65528, 13), result("c", 131064, 8)),
        features=frozenset({"base", "indexing"}),
        constants=Constants(32760, b"over a page's end"),
    ),
]
AT_THE_LIMITS = [Image((HALT,) * 1024), Image((HALT,), reasons=("r",) * 255)]


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    """Links the fuzzer with some text of the loader, and gives a function that runs it."""
    folder = tmp_path_factory.mktemp("fuzz")
    others = [path for path in DRIVER.glob("*.c") if path != LOADER]
    subprocess.run([*GCC, "-c", Path(__file__).with_name("fuzz_image.c"), *others], cwd=folder, check=True)

    def fuzz(loader, images, cases):
        (folder / "loader.c").write_text(loader)
        subprocess.run([*GCC, "loader.c", *folder.glob("*.o"), "-o", "fuzz"], cwd=folder, check=True)
        for number, image in enumerate(images):
            (folder / str(number)).write_bytes(image.to_bytes())
        command = ["./fuzz", "1", str(cases), *map(str, range(len(images)))]
        # The driver allocates nothing, and the leak checker cannot run where tracing is forbidden.
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    return fuzz


@pytest.mark.parametrize(("images", "cases"), [(SMALL, CASES), (AT_THE_LIMITS, CASES // 40)], ids=["small", "large"])
def test_mutants_are_refused_or_run_cleanly(fuzzer, images, cases):
    run = fuzzer(LOADER.read_text(), images, cases)
    assert (run.returncode, run.stderr) == (0, "")
    print(run.stdout)
    counts = {text: int(count) for count, text in (line.split(" ", 1) for line in run.stdout.splitlines())}
    assert sum(counts.values()) == cases
    assert counts[result_text(lib.SABRIUM_OK)] > cases // 20
    if images is SMALL:
        refusals = {result_text(getattr(lib, name)) for name in dir(lib) if name.startswith("SABRIUM_IMAGE_")}
        unsuited = {result_text(lib.SABRIUM_JOB_MISSING_FEATURE), result_text(lib.SABRIUM_JOB_KEY_NOT_OPEN)}
        assert refusals | unsuited <= counts.keys()


@pytest.mark.parametrize(
    ("check", "weakened", "report"),
    [
        ("size < HEADER_SIZE", "size < 12", "heap-buffer-overflow"),
        ("&& !field[size - 1]", "", "violated"),
        (" && is_valid_peer(image, entry)", "", "violated"),
        ("(same_role && peer_of(entry) != SABRIUM_PEER_HOST)", "false", "violated"),
        ("constants.length == size - start - CONSTANTS_DATA", "true", "heap-buffer-overflow"),
    ],
)
def test_the_fuzzer_finds_a_weakened_check(fuzzer, check, weakened, report):
    assert check in LOADER.read_text()
    assert report in fuzzer(LOADER.read_text().replace(check, weakened), SMALL, CASES).stderr
