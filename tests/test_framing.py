import numpy as np
import pytest
from PIL import Image
from support import orl_faces, photo, save

from tksdl import FaceRecognizer, load_dataset
from tksdl.datasets.framing import working_shape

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
    assert whole.framing_[:2] == (False, (88, 117))
    assert whole.score(moved, expected) <= 0.5


def test_photos_with_no_face_or_two_are_reported(photos):
    save(photo(), photos / "p1/room.png")
    save(photo(orl_faces()[1, 0], orl_faces()[2, 0]), photos / "p1/pair.png")
    faces = load_dataset(photos)
    assert faces.left_out == {
        "p1/pair.png": "shows a second face of like size",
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
