import pytest

import heapbase


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Keeps each test's default table folder to itself."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HEAPBASE_DIR", raising=False)


@pytest.fixture(scope="session")
def nim(tmp_path_factory):
    return heapbase.generate("nim", 3, 30, folder=tmp_path_factory.mktemp("nim"))


@pytest.fixture(scope="session")
def waldo(tmp_path_factory):
    return heapbase.generate("waldo", 7, 7, folder=tmp_path_factory.mktemp("waldo"))
