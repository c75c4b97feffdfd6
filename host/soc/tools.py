"""Running the programs that build the simulator and the firmware."""

import subprocess
from pathlib import Path

from sabrium import Error

HERE = Path(__file__).resolve().parent


def call(*command: str | Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if outcome.returncode:
        raise Error(f"{Path(command[0]).name} failed in {folder}:\n{(outcome.stdout + outcome.stderr).strip()}")
