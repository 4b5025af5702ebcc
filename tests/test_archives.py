import gzip
import shutil
import tarfile
import zipfile

import pytest
from support import write_named, write_people
from threadpoolctl import threadpool_limits

from tksdl import load_dataset
from tksdl.datasets import archives


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_as_its_folder(tmp_path, form):
    folder = write_people(tmp_path / "pack/top", names=["Zoë", "bob"])
    write_named(tmp_path / "pack", ["__MACOSX/top/._0.png", "top/.DS_Store"])
    archive = shutil.make_archive(tmp_path / "data", form, tmp_path / "pack")
    expected, found = load_dataset(folder), load_dataset(archive)
    assert (found.names.tolist(), found.digest()) == (expected.names.tolist(), expected.digest())


@pytest.mark.parametrize("form", ["zip", "tar", "gztar"])
@pytest.mark.parametrize("share", [0.3, 0.5])
def test_a_truncated_archive_is_refused(tmp_path, form, share):
    archive = tmp_path / shutil.make_archive(
        tmp_path / "data", form, write_people(tmp_path / "faces")
    )
    archive.write_bytes(archive.read_bytes()[: int(archive.stat().st_size * share) // 512 * 512])
    with pytest.raises(ValueError, match="is damaged"):
        load_dataset(archive)


def test_an_archive_writes_nothing_and_has_a_limit(tmp_path, monkeypatch):
    folder, archive = write_people(tmp_path / "faces", people=2), tmp_path / "inner/data.tar"
    archive.parent.mkdir()
    with tarfile.open(archive, "w") as tar:
        tar.add(folder, "top")
        tar.add(folder / "p0/0.png", "../escaped.png")
    monkeypatch.chdir(archive.parent)
    before = set(tmp_path.rglob("*"))
    assert len(load_dataset(archive).images) == 8
    assert set(tmp_path.rglob("*")) == before
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2000)
    with pytest.raises(ValueError, match="more than the limit"):
        load_dataset(archive)


@pytest.mark.parametrize(
    ("people", "encoding", "read_as"),
    [
        (["Müller", "Möller"], "cp437", "cp437"),
        (["Müller", "Möller"], "cp1252", "cp437"),
        (["张伟", "张敏", "誠"], "gbk", "cp437"),  # The last ends in the byte of a backslash.
        (["Müller", "Möller", "张伟"], "utf-8", "utf-8"),
    ],
)
def test_a_zip_that_names_no_encoding_keeps_its_people_apart(tmp_path, people, encoding, read_as):
    stand_ins = [
        letter * len(name.encode(encoding)) for letter, name in zip("QWZ", people, strict=False)
    ]
    folder = write_people(tmp_path / "faces", names=stand_ins, shots=2)
    archive = tmp_path / shutil.make_archive(tmp_path / "data", "zip", folder)
    content = archive.read_bytes()
    for stand_in, name in zip(stand_ins, people, strict=True):
        content = content.replace(f"{stand_in}/".encode(), f"{name}/".encode(encoding))
    archive.write_bytes(content)
    expected = [name.encode(encoding).decode(read_as) for name in people]
    assert sorted(load_dataset(archive).labels) == sorted(expected * 2)


def test_backslashes_part_the_folders_of_an_old_windows_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for path in write_people(tmp_path / "faces", people=2, shots=2).glob("*/*"):
            archive.write(path, f"{path.parent.name}\\{path.name}")
    assert load_dataset(tmp_path / "data.zip").labels.tolist() == ["p0", "p0", "p1", "p1"]


def test_a_compressed_tar_is_read_through_a_fixed_number_of_times(tmp_path, monkeypatch):
    folder, passes = write_people(tmp_path / "faces", people=30, shots=10), []
    for person in range(30):
        shutil.copy(folder / f"p{person}/0.png", folder / f"p{person}/0_2.png")
        (folder / f"p{person}/link.png").hardlink_to(folder / f"p{person}/1.png")
    archive = shutil.make_archive(tmp_path / "data", "gztar", folder)
    rewind = gzip._GzipReader._rewind
    monkeypatch.setattr(gzip._GzipReader, "_rewind", lambda self: passes.append(rewind(self)))
    with threadpool_limits(2):
        assert len(load_dataset(archive).images) == 300
    assert 0 < len(passes) <= 6
