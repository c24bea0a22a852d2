import pytest

from tests.agents.test_cli import run


@pytest.fixture
def tafel(tmp_path):
    def command(content, *flags):
        path = tmp_path / "abend.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run(["tafel", str(path), *flags])

    return command
