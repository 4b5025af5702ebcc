import csv
import io

import numpy as np
import pytest
from PIL import Image
from support import orl_faces, photo, save, surrounded, tksdl

from tksdl import FaceRecognizer, load_dataset
from tksdl.faces.framing import working_shape

PEOPLE = [1, 2, 3, 4]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Each person always stands in a room of their own."""
    folder = tmp_path_factory.mktemp("photos")
    for person in PEOPLE:
        for shot in (0, 2):
            save(photo(orl_faces()[person, shot], seed=person), folder / f"p{person}/{shot}.png")
    return folder


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([(192, 168)] * 2, (192, 168)),
        ([(384, 256)], (384, 256)),
        ([(90, 80), (100, 70), (900, 900)], (100, 80)),
        ([(4000, 3000)], (117, 88)),
    ],
)
def test_the_working_size(sizes, expected):
    assert working_shape(sizes) == expected


def test_a_model_of_photos_goes_by_the_face_and_not_the_room(photos):
    faces = load_dataset(photos)
    assert (faces.cropped, faces.images.shape) == (True, (8, 112, 92))
    moved = [photo(orl_faces()[person, 4], seed=5 - person) for person in PEOPLE]
    expected = [f"p{person}" for person in PEOPLE]
    assert FaceRecognizer(random_state=0).fit(faces).predict(moved).tolist() == expected
    paths = [photos / name for name in faces.names]
    assert (
        FaceRecognizer(random_state=0).fit(paths, faces.labels).predict(moved).tolist() == expected
    )
    of_crops = FaceRecognizer(random_state=0).fit(faces.images, faces.labels)
    assert of_crops.predict(moved).tolist() == expected
    assert FaceRecognizer().fit(load_dataset(photos, crop=False)).framing_.crop is False
    whole = FaceRecognizer(crop=False, random_state=0).fit(paths, faces.labels)
    assert whole.framing_[:2] == ("whole", (88, 117))
    assert whole.score(moved, expected) <= 0.5


def test_photos_with_no_face_or_two_are_reported(photos):
    save(photo(), photos / "p1/room.png")
    half = photo(orl_faces()[1, 0])[:, :200]
    save(np.hstack([half, half[:, ::-1]]), photos / "p1/pair.png")
    faces = load_dataset(photos)
    assert faces.left_out == {
        "p1/pair.png": "shows two faces that are about as large and as central",
        "p1/room.png": "no face was found",
    }
    with pytest.raises(ValueError, match=r"room\.png: no face was found"):
        FaceRecognizer().fit(faces).predict([photos / "p1/room.png"])


def test_crops_of_mixed_size_are_resized_and_not_cropped(tmp_path):
    for person in range(6):
        for shot, zoom in enumerate([1, 0.7, 3]):
            face = Image.fromarray(orl_faces()[person, shot]).resize(
                (round(92 * zoom), round(112 * zoom))
            )
            save(face, tmp_path / f"p{person}/{shot}.png")
    faces = load_dataset(tmp_path)
    assert (faces.cropped, faces.sizes) == (False, {"112 x 92": 6, "78 x 64": 6, "336 x 276": 6})
    assert np.abs(faces.images.astype(int) - orl_faces()[:6, :3].reshape(-1, 112, 92)).mean() < 3


@pytest.mark.parametrize(("margin", "kind"), [(0, "faces"), (14, "heads"), (70, "photos")])
def test_whatever_surrounds_a_face_it_is_framed_as_the_gallery(margin, kind, tmp_path):
    gallery, people = orl_faces()[:12, 0], range(12)
    paths = [save(surrounded(gallery[i], margin, i), tmp_path / f"{i}.png") for i in people]
    FaceRecognizer(random_state=0).fit(paths, people).save(tmp_path / "model.h5")
    model = FaceRecognizer.load(tmp_path / "model.h5")
    assert model.framing_.kind == kind
    for other in (0, 8, 20, 120):
        probes = [surrounded(gallery[i], other, 99 + i) for i in people]
        assert model.score(probes, people) == 1
        assert model.score([probe.resize((92, 112)) for probe in probes], people) == 1 or other > 20


def test_loose_heads_are_aligned_only_by_a_recipe_that_says_so(tmp_path):
    for person in range(12):
        for shot in range(2):
            head = surrounded(orl_faces()[person, 0], 16, seed=2 * person + shot)
            save(head, tmp_path / f"p{person}/{shot}.png")
    faces = load_dataset(tmp_path)
    assert (faces.framing.kind, faces.images.shape) == ("heads", (24, 144, 124))

    def likeness(images):
        return np.mean([np.corrcoef(pair.reshape(2, -1))[0, 1] for pair in np.split(images, 12)])

    assert likeness(faces.aligned) > 0.95 > 0.85 > likeness(faces.images)
    for given in ((faces,), (faces.images, faces.labels)):
        assert FaceRecognizer().fit(*given).framing_[:2] == ("heads", (112, 92))
        assert FaceRecognizer("paper").fit(*given).framing_[:2] == ("faces", (144, 124))
    assert "Framing: heads" in tksdl(tmp_path, "inspect", ".").stdout


def test_a_photo_among_face_crops_is_cropped_like_them(tmp_path):
    for person in range(8):
        save(orl_faces()[person, 1], tmp_path / f"p{person}/0.png")
    save(photo(orl_faces()[0, 0]), tmp_path / "p0/1.png")
    faces = load_dataset(tmp_path)
    assert np.array_equal(np.delete(faces.images, 1, axis=0), orl_faces()[:8, 1])
    assert np.corrcoef(faces.images[1].ravel(), orl_faces()[0, 0].ravel())[0, 1] > 0.5


def test_identify_names_all_faces_and_says_where_they_are(tmp_path):
    FaceRecognizer(random_state=0).fit(orl_faces()[:6, 0], list("abcdef")).save(tmp_path / "m.h5")
    group = Image.new("L", (700, 300), 60)
    for left, person in ((40, 4), (300, 0), (560, 2)):
        group.paste(Image.fromarray(orl_faces()[person, 0]), (left, 90))
    save(group, tmp_path / "group.png")

    def answers(*flags):
        rows = csv.DictReader(
            io.StringIO(tksdl(tmp_path, "identify", "m.h5", "group.png", *flags).stdout)
        )
        return {row["label"]: int(row["box_x"]) + int(row["box_width"]) / 2 for row in rows}

    assert answers("--all-faces") == pytest.approx({"e": 86, "a": 346, "c": 606}, abs=15)
    assert list(answers()) == ["a"]
