import pytest

from sabrium_compiler import assemble


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Assembles text or bytes as main.sasm, in a working directory of its own."""
    monkeypatch.chdir(tmp_path)

    def assemble_source(source, defines=None, *, schedule=False, target=None):
        (tmp_path / "main.sasm").write_bytes(source if isinstance(source, bytes) else source.encode())
        return assemble("main.sasm", defines, schedule=schedule, target=target)

    return assemble_source
