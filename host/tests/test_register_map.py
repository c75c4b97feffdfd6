import runpy
from pathlib import Path

GENERATOR = Path(__file__).parents[1] / "registers" / "generate.py"


def test_generated_files_match_the_description():
    files = runpy.run_path(str(GENERATOR))["generated_files"]()
    assert {path.suffix for path in files} == {".bsv", ".h", ".py", ".md"}
    for path, text in files.items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale: run `make generate`"
