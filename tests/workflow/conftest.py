import pytest
from support import Project, write_people

from tksdl.pipeline import server


@pytest.fixture(scope="session", autouse=True)
def _shared_server():
    """Each run would otherwise load the libraries again. Tests of start-up go without it."""
    server.start()


@pytest.fixture
def project(tmp_path):
    write_people(tmp_path / "faces")
    return Project(tmp_path)


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory, _shared_server):
    project = Project(tmp_path_factory.mktemp("undisturbed"))
    write_people(project.folder / "faces")
    project.run("tables")
    return project


@pytest.fixture
def finished(tmp_path, undisturbed):
    """A project whose tables are made."""
    return undisturbed.copy_to(tmp_path)
