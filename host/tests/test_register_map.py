from host.registers.generate import generated_files


def test_generated_files_match_the_description():
    files = generated_files()
    assert {path.suffix for path in files} == {".bsv", ".h", ".py", ".md"}
    for path, text in files.items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale: run `make generate`"
