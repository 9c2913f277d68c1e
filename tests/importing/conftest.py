import pytest

from tests.rivers import read


@pytest.fixture
def text(tmp_path):
    def import_text(content, **answers):
        (tmp_path / "file.csv").write_text(content, encoding="utf-8")
        return read(tmp_path / "file.csv", **answers)

    return import_text
