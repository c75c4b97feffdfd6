"""Compiles a build with Icarus and runs one of this package's benches on it."""

from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

_ROOT = Path(__file__).resolve().parents[2]


def passes(
    bench: str, build: str, folder: Path, seed: int = 0, generated: Path = _ROOT / "bsv/generated", only: str = ""
) -> bool:
    """Every register and memory starts as X. The simulator's output goes to ours. `only` names one of its tests."""
    sources = [generated / name for name in (generated / f"{build}.f").read_text(encoding="utf-8").split()]
    top, runner = f"sabrium_{build}", get_runner("icarus")
    runner.build(sources=sources, hdl_toplevel=top, defines={"BSV_NO_INITIAL_BLOCKS": 1}, build_dir=folder, always=True)
    chosen = rf"\.{only}(/|$)" if only else None
    results = runner.test(f"{__package__}.{bench}", top, seed=seed, build_dir=folder, test_filter=chosen)
    tests, failures = get_results(results)
    return tests > 0 and failures == 0
