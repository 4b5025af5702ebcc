import pytest
from support import Project, write_people


@pytest.fixture
def project(tmp_path):
    write_people(tmp_path / "faces")
    return Project(tmp_path)
