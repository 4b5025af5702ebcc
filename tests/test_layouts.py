"""Folders, archives, MATLAB files and the licensed sets' names."""

import bz2
import shutil
import tarfile
import zipfile
from collections import Counter

import h5py
import numpy as np
import pytest
import yaml
from scipy.io import savemat
from support import ROOT, orl_faces, save, write_people

from tksdl import load_dataset
from tksdl.datasets import archives

SMALL = orl_faces()[:, :, ::3, ::3].reshape(400, 38, 31)


def write_named(folder, names):
    for index, name in enumerate(names):
        picture = np.random.default_rng(index).integers(0, 256, (8, 8), np.uint8)
        save(picture, folder / name, format="PNG")
    return folder


@pytest.mark.parametrize(
    "people",
    [
        {"ana/2.png": "ana", "ana/10.png": "ana", "ana/x/y/1": "ana", "bo b/1.PNG": "bo b"},
        {"all/007/1": "007", "all/7/1": "7", "all/NA/1": "NA", "all/Zoe\u0308/1": "Zoë"},
        {"s01_07.jpg": "s01", "s01_08.jpg": "s01", "s02_01.jpg": "s02"},
        {
            "subject03.happy": "subject03",
            "subject03.sad": "subject03",
            "subject04.sad": "subject04",
        },
        {
            "ana_maria_1.jpg": "ana_maria",
            "ana_maria_2.jpg": "ana_maria",
            "bob (3).jpg": "bob",
            "bob.jpg": "bob",
        },
        {"ana1.jpg": "ana", "ana2.jpg": "ana", "bob1.jpg": "bob"},
        {"ana.jpg": "ana", "bob.jpg": "bob"},
        {
            "ana_happy.jpg": "ana",
            "ana_sad.jpg": "ana",
            "bob_happy.jpg": "bob",
            "bob_sad.jpg": "bob",
        },
        {"ana1.jpg": "ana", "ana2.jpg": "ana", "bob3 (2).jpg": "bob", "bob3.jpg": "bob"},
        {
            "person_01_happy.jpg": "person_01",
            "person_01_sad.jpg": "person_01",
            "person_02_sad.jpg": "person_02",
        },
        {"s1_glasses_1.jpg": "s1", "s1_hat_1.jpg": "s1", "s2_scarf_1.jpg": "s2"},
        {"person_1_1.jpg": "person_1", "person_1_2.jpg": "person_1", "person_2_1.jpg": "person_2"},
        {"001A43a.JPG": "001", "001A44.JPG": "001", "002A03.JPG": "002"},
        {"M-001-01.bmp": "M-001", "m-001-2.bmp": "M-001", "W-001-01.bmp": "W-001"},
        {
            "a/00001fa010_930831.tif": "00001",
            "b/00001fb010d_930831.tif": "00001",
            "b/00002_930831_fa_a.ppm": "00002",
        },
    ],
)
def test_who_is_in_each_file(tmp_path, people):
    faces = load_dataset(write_named(tmp_path, people))
    assert faces.labels.tolist() == list(people.values())
    assert not faces.left_out


def test_a_pattern_gives_person_and_age(tmp_path):
    folder = write_named(tmp_path, ["31-ana.png", "45-bob.png", "logo.png"])
    faces = load_dataset(folder, pattern=r"(?P<age>\d+)-(?P<person>\w+)")
    assert (faces.labels.tolist(), faces.ages.tolist()) == (["ana", "bob"], [31, 45])
    assert list(faces.left_out) == ["logo.png"]


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        (["Test/ana/1", "train/ana/1", "train/bob/1"], None),
        (["ana/a/val/1", "ana/train/1", "bob/train/1"], None),
        (["test/ana_1.png", "train/ana_2.png", "train/bob_1.png"], "/([a-z]+)_"),
    ],
)
def test_train_and_test_folders_are_a_split_and_not_people(tmp_path, names, pattern):
    faces = load_dataset(write_named(tmp_path, names), pattern=pattern)
    assert faces.labels.tolist() == ["ana", "ana", "bob"]
    assert faces.in_training.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "holds no usable images"),
        (["ana/1.png", "ana/2.png"], "only one person, `ana`"),
        (["IMG_01.jpg", "IMG_02.jpg"], "only one person, `IMG`"),
        (["ana_lopez_1.jpg", "ana_ruiz_1.jpg", "bob_kim_1.jpg"], "could be one person or two"),
        (["john_smith_1.jpg", "john_doe_1.jpg", "mary_smith_1.jpg"], "could be one person or two"),
        (["Ana_1.jpg", "ana_2.jpg", "bob_1.jpg"], "both `Ana` and `ana`"),
        (["train/ana/1", "test/bob/1"], "does not train on: bob"),
    ],
)
def test_unusable_data_gets_one_line(tmp_path, names, message):
    with pytest.raises(ValueError, match=message) as caught:
        load_dataset(write_named(tmp_path, names))
    assert "\n" not in str(caught.value)


def test_every_file_is_accounted_for(tmp_path):
    folder = write_people(tmp_path, people=2, shots=2)
    write_named(
        folder, ["stray.jpg", "p0/.thumb.png", "p0/9.pgm.bad", "p0/yaleB01_P00_Ambient.pgm"]
    )
    save(SMALL[0], folder / "p0/again.bmp")
    save(SMALL[30, :, :30], folder / "p1/big.png")
    save(SMALL[30, ::2, :30:2], folder / "p1/big_2.png")
    (folder / "p0/loop").symlink_to(folder)
    faces = load_dataset(folder)
    assert len(faces.images) == 5
    assert faces.left_out == {
        "p0/.thumb.png": "hidden",
        "p0/9.pgm.bad": "marked as bad",
        "p0/again.bmp": "the same picture as p0/0.png",
        "p0/yaleB01_P00_Ambient.pgm": "the empty scene of Extended Yale B",
        "p1/big_2.png": "a reduced copy of p1/big.png",
        "stray.jpg": "not in a person's folder",
    }


def test_one_picture_under_two_labels_is_an_error(tmp_path):
    save(SMALL[0], write_people(tmp_path) / "p3/misfiled.tif")
    with pytest.raises(
        ValueError, match=r"p0/0\.png and .*misfiled\.tif are one picture under two"
    ):
        load_dataset(tmp_path)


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


def test_a_workbook_is_not_taken_for_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "labels.xlsx", "w") as book:
        book.writestr("[Content_Types].xml", "")
    with pytest.raises(ValueError, match="Save its sheet as CSV"):
        load_dataset(tmp_path / "labels.xlsx")


def save_version_7_3(path, variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            file[name] = np.atleast_2d(value).T
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


@pytest.mark.parametrize("writer", [savemat, save_version_7_3])
@pytest.mark.parametrize("images", [SMALL[:60], SMALL[:60, :31]], ids=["tall", "square"])
@pytest.mark.parametrize(
    "variables",
    [
        lambda images, people: {"fea": images.mT.reshape(60, -1), "gnd": people[:, None]},
        lambda images, people: {
            "X": images.mT.reshape(60, -1).T / 255,
            "Y": people / 1.0,
            "order": people[::-1],
        },
        lambda images, people: {"rows": images.reshape(60, -1) / 1.0, "who": people},
        lambda images, people: {"stack": images.transpose(1, 2, 0), "labels": people},
    ],
    ids=["usual", "transposed", "row-major", "stack"],
)
def test_matlab_files(tmp_path, writer, images, variables):
    writer(tmp_path / "faces.mat", variables(images, np.arange(60) // 10 + 1))
    faces = load_dataset(tmp_path / "faces.mat")
    np.testing.assert_array_equal(faces.images, images)
    assert faces.labels[[0, 59]].tolist() == ["1", "6"]


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"mu": np.linspace(0, 1, 9)},
        {"gnd": [1, 1, 2], "age": [20, 21, 22, 23]},
        {"gnd": [1, 1, 2, np.nan]},
        {"gnd": [1, 1, 2, 2], "fea_test": np.ones((2, 9))},
    ],
)
def test_a_doubtful_matlab_file_says_what_it_holds(tmp_path, others):
    savemat(tmp_path / "faces.mat", {"fea": np.ones((4, 9))} | others)
    with pytest.raises(ValueError, match=r"holds fea \(4, 9\)"):
        load_dataset(tmp_path / "faces.mat")


def ready_options(name):
    return yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())["datasets"][0]


def test_ar_subset_is_100_people_with_14_unoccluded_shots(tmp_path):
    shots = [1, 2, 3, 4, 5, 6, 7, 8, 13, 14, 15, 16, 17, 18, 19, 20, 21]
    names = [
        f"{sex}-{person:03}-{shot:02}.bmp"
        for sex in "MW"
        for person in range(1, 53)
        for shot in shots
    ]
    names.remove("M-002-14.bmp")
    faces = load_dataset(**ready_options("ar") | {"path": write_named(tmp_path, names)})
    assert faces.images.shape == (1400, 110, 80)
    assert {int(name[6:8]) for name in faces.names} == {*range(1, 8), *range(14, 21)}
    assert [person in faces.labels for person in ("M-002", "M-051", "W-050", "W-051")] == [
        False,
        True,
        True,
        False,
    ]


def test_raw_ar_images_are_colour_planes(tmp_path):
    red = np.zeros((3, 576, 768), np.uint8)
    red[0, :288] = 255
    (tmp_path / "m-001-1.raw").write_bytes(red.tobytes())
    (tmp_path / "w-001-1.raw.bz2").write_bytes(bz2.compress(red[::-1].tobytes()))
    faces = load_dataset(tmp_path, crop=False)
    assert faces.images[:, [0, -1], 0].tolist() == [[76, 0], [29, 0]]  # ITU-R 601 luma


def test_feret_subset_is_the_292_people_with_most_and_a_list_overrides_it(tmp_path):
    kinds = ["fa", "fb", "pl", "hr", *(f"b{letter}" for letter in "abcdefghijk")]
    names = [
        f"{p:05}{kind}010_930831.tif"
        for p in range(1, 295)
        for kind in kinds[: 5 if p in (2, 9) else None]
    ]
    options = ready_options("feret") | {
        "path": write_named(tmp_path / "set", names),
        "crop": False,
        "size": None,
    }
    faces = load_dataset(**options)
    assert Counter(faces.labels) == {f"{p:05}": 11 for p in range(1, 295) if p not in (2, 9)}
    assert not {name[5:7] for name in faces.names} & {"pl", "hr", "bb", "bi"}

    (tmp_path / "list.txt").write_text("00002pl010_930831\n\n00009fa010_930831.tif\n")
    assert load_dataset(**options, only=str(tmp_path / "list.txt")).labels.tolist() == [
        "00002",
        "00009",
    ]


def test_feret_eye_files_of_each_kind_align_the_faces(tmp_path):
    eyes = {
        "00001fa010_930831": (80, 150, 150, 160),
        "00002_930831_fa_a": (90, 200, 170, 180),
        "00003fa010_930831": (100, 120, 160, 120),
    }
    for shade, (stem, (x1, y1, x2, y2)) in enumerate(eyes.items()):
        y, x = np.indices((384, 256))
        spots = (np.hypot(x - x1, y - y1) < 6) | (np.hypot(x - x2, y - y2) < 6)
        path = save(
            np.where(spots, 255, shade).astype(np.uint8),
            tmp_path / f"{stem}.tif.bz2",
            format="TIFF",
        )
        path.write_bytes(bz2.compress(path.read_bytes()))
    (tmp_path / "00001fa010_930831.gnd").write_text(
        "left_eye_coords= 150 160\nright_eye_coords= 80 150\n"
    )
    (tmp_path / "00002_930831_fa_a.txt").write_text(
        "left_eye_coordinates=90 200\r\nright_eye_coordinates=170 180\r\n"
    )
    (tmp_path / "coords.3368").write_text("00003fa010_930831 100 120 160 120\n")
    faces = load_dataset(tmp_path)
    assert (faces.images.shape, faces.cropped) == ((3, 112, 92), True)
    assert (faces.images[:, 46, [28, 63]] > 200).all()
    assert (faces.images[:, 46, 46] < 9).all()
