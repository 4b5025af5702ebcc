"""Public sets, on stand-ins with their names and formats."""

import bz2
from collections import Counter

import numpy as np
import pytest
import yaml
from support import ROOT, orl_faces, photo, save, write_named

from tksdl import load_dataset
from tksdl.datasets import feret


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (
            ["M-001-01.bmp", "m-001-9.bmp", "W-001-15.bmp", "W-001-26.bmp"],
            {
                "person": ["M-001", "M-001", "W-001", "W-001"],
                "session": ["1", "1", "2", "2"],
                "condition": ["neutral", "sunglasses", "smile", "scarf"],
            },
        ),
        (
            ["a/00001fa010_930831.tif", "b/00001fb010d_940128.tif", "b/00002ql010_930831.tif"],
            {
                "person": ["00001", "00001", "00002"],
                "kind": ["fa", "fb", "ql"],
                "date": ["930831", "940128", "930831"],
            },
        ),
        (
            [f"yaleB01/yaleB01_P00{light}.pgm" for light in ("A+005E+10", "A+025E+00", "A+050E+00")]
            + [f"yaleB02/yaleB02_P00{light}.pgm" for light in ("A-070E+45", "A-085E-20")],
            {"person": ["yaleB01"] * 3 + ["yaleB02"] * 2, "subset": ["1", "2", "3", "4", "5"]},
        ),
        (
            ["ana/yaleB01_P00A+000E+00.pgm", "bob/yaleB02_P00A+000E+90.pgm"],
            {"person": ["ana", "bob"], "subset": ["1", "5"]},
        ),
        (["001A43a.JPG", "002A03.JPG"], {"person": ["001", "002"], "age": ["43", "03"]}),
        (
            ["subject01.gif", "subject01.glasses.gif", "subject02.happy"],
            {"person": ["subject01", "subject01", "subject02"]},
        ),
        (
            ["an2i_left_sad_open.pgm", "an2i_left_sad_open_2.pgm", "bpm_up_sad_sunglasses_4.pgm"],
            {"person": ["an2i", "bpm"], "pose": ["left", "up"]},
        ),
        (
            [
                "Front/personne01146+0+0.jpg",
                "Person01/person01100-90+0.jpg",
                "Person02/person02246+0+15.jpg",
            ],
            {"person": ["Person01", "Person02"], "series": ["1", "2"], "pan": ["+0", "+15"]},
        ),
    ],
)
def test_a_known_sets_names_fill_its_columns(tmp_path, names, columns):
    faces = load_dataset(write_named(tmp_path, names))
    assert {name: faces.columns[name].tolist() for name in columns} == columns
    assert faces.labels.tolist() == columns["person"]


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


def feret_options(folder, names):
    return ready_options("feret") | {
        "path": write_named(folder, names),
        "crop": False,
        "size": None,
    }


def test_feret_subset_is_the_292_people_with_most_and_a_list_overrides_it(tmp_path):
    kinds = ["fa", "fb", "pl", "hr", "ql", "qr", "rb", *(f"b{letter}" for letter in "abcdefghijk")]
    names = [
        f"{p:05}{kind}010_930831.tif"
        for p in range(1, 295)
        for kind in kinds[: 5 if p in (2, 9) else None]
    ]
    options = feret_options(tmp_path / "set", names)
    faces = load_dataset(**options)
    assert Counter(faces.labels) == {f"{p:05}": 11 for p in range(1, 295) if p not in (2, 9)}
    assert not set(faces.columns["kind"]) & {"pl", "hr", "bb", "bc", "bh", "bi"}

    (tmp_path / "list.txt").write_text("00002pl010_930831\n\n00009fa010_930831.tif\n")
    listed = load_dataset(**options, only=str(tmp_path / "list.txt"))
    assert listed.labels.tolist() == ["00002", "00009"]


@pytest.mark.parametrize(("more_grey", "family"), [([], "colour"), (["ba", "bj"], "grey")])
def test_feret_as_nist_ships_it_rests_on_one_family(tmp_path, more_grey, family):
    shots = [(p, kind) for p in ("00531", "00532") for kind in ("fa", "fb", "pl")]
    names = [
        f"dvd1/data/{size}/{p}/{p}_940519_{kind}.ppm"
        for size in ("images", "smaller")
        for p, kind in shots
    ]
    shots += [("00531", kind) for kind in more_grey] + [("00532", "bb")]
    grey = [f"{p}{kind}010_940519" for p, kind in shots] + ["00531fa010f_940519"]
    names += [f"dvd2/gray_feret_cd1/data/images/{stem}.tif" for stem in grey]
    faces = load_dataset(**feret_options(tmp_path, names))
    assert set(faces.columns["family"]) == {family}
    assert len(faces.images) == 4 + len(more_grey)
    assert f"{family} family alone: {len(faces.images)} distinct near-frontal" in faces.basis
    assert len(faces.left_out) == len(names) - len(faces.images)


def test_the_next_feret_photo_replaces_one_with_no_face(tmp_path, monkeypatch):
    monkeypatch.setattr(feret, "_IMAGES", 2)
    for person in (1, 2):
        for shot, kind in enumerate(["fa", "fb", "ql", "qr"]):
            faces = [] if (person, kind) == (1, "fb") else [orl_faces()[person, 2 * shot]]
            save(photo(*faces, seed=shot), tmp_path / f"0000{person}_930831_{kind}.png")
    faces = load_dataset(tmp_path, subset="feret", crop=True)
    assert faces.columns["kind"].tolist() == ["fa", "ql", "fa", "fb"]
    assert faces.left_out["00001_930831_fb.png"] == "no face was found"


def test_feret_eye_files_of_each_kind_align_the_faces(tmp_path):
    eyes = {
        "00001fa010_930831": (80, 150, 150, 160),
        "00002fa010a_930831": (90, 200, 170, 180),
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
    (tmp_path / "00002fa010a_930831.txt").write_text(
        "left_eye_coordinates=90 200\r\nright_eye_coordinates=170 180\r\n"
    )
    (tmp_path / "coords.3368").write_text("00003fa010_930831 100 120 160 120 134 202 133 234\n")
    faces = load_dataset(tmp_path)
    assert (faces.images.shape, faces.cropped) == ((3, 112, 92), True)
    assert (faces.images[:, 46, [28, 63]] > 200).all()
    assert (faces.images[:, 46, 46] < 9).all()
