"""Face detection, on ORL faces pasted at known places into photos without faces."""

import math

import numpy as np
import pytest
from PIL import Image
from skimage import data

from tksdl import load_dataset
from tksdl.faces.detection import Face, are_photos, crop_face, find_faces, has_rival

SHAPE = (112, 92)


@pytest.fixture(scope="module")
def faces():
    """The first image of each person."""
    return load_dataset("orl").images[::10].astype(np.uint8)


def resized(image, width, height):
    return np.asarray(Image.fromarray(image).resize((width, height)))


def wall(width=320, height=240):
    return resized(data.brick(), width, height)


def pasted(scene, face, x, y, width, angle=0):
    """The scene with an ORL image of the given width centred at (x, y), turned anticlockwise."""
    patch = Image.fromarray(resized(face, width, width * 112 // 92)).convert("LA")
    patch = patch.rotate(angle, Image.Resampling.BICUBIC, expand=True)
    picture = Image.fromarray(scene).copy()
    picture.paste(patch, (x - patch.width // 2, y - patch.height // 2), patch)
    return np.asarray(picture)


def assert_at(face, x, y, width):
    assert math.dist((face.x, face.y), (x, y)) < 0.2 * width
    assert face.size == pytest.approx(width, rel=0.25)


@pytest.mark.parametrize(
    ("person", "x", "y", "width"),
    [(0, 200, 100, 70), (4, 20, 24, 28), (12, 280, 190, 60), (20, 160, 120, 190)],
)
def test_a_face_is_found_where_it_was_pasted(faces, person, x, y, width):
    (face,) = find_faces(pasted(wall(), faces[person], x, y, width))
    assert_at(face, x, y, width)


def test_a_large_photo_is_answered_in_its_own_pixels(faces):
    (face,) = find_faces(pasted(wall(4000, 3000), faces[0], 2900, 1100, 600))
    assert_at(face, 2900, 1100, 600)


def test_the_astronaut_has_one_face_around_her_nose():
    photo = np.asarray(Image.fromarray(data.astronaut()).convert("L"))
    (face,) = find_faces(photo)
    assert_at(face, 224, 120, 95)
    assert find_faces(photo) == [face]


def test_a_dark_face_is_found(faces):
    (face,) = find_faces(pasted(wall(), faces[0], 200, 100, 70) // 8)
    assert_at(face, 200, 100, 70)


@pytest.mark.parametrize("angle", [-20, 20])
def test_a_tilted_head_is_measured_and_set_upright(faces, angle):
    upright, tilted = (pasted(wall(), faces[0], 110, 130, 80, turn) for turn in (0, angle))
    (before,), (after,) = find_faces(upright), find_faces(tilted)
    assert after.angle - before.angle == pytest.approx(angle, abs=3)
    crops = crop_face(upright, before, SHAPE), crop_face(tilted, after, SHAPE)
    inner = [crop[15:-15, 15:-15].ravel() for crop in crops]  # the wall did not turn
    assert np.corrcoef(inner)[0, 1] > 0.9


@pytest.mark.parametrize(("width", "rival"), [(90, True), (40, False)])
def test_a_second_face_is_a_rival_only_at_like_size(faces, width, rival):
    scene = pasted(pasted(wall(), faces[0], 230, 120, 110), faces[4], 70, 100, width)
    found = find_faces(scene)
    assert len(found) == 2
    assert has_rival(found) is rival
    if not rival:
        assert_at(found[0], 230, 120, 110)


def test_a_lone_face_has_no_rival():
    assert not has_rival([])
    assert not has_rival([Face(50, 50, 40, 0)])


@pytest.mark.parametrize("name", ["gravel", "text"])
def test_textures_hold_no_face(name):
    assert find_faces(getattr(data, name)()) == []


@pytest.mark.parametrize("shape", [(1, 1), (10, 10), (1, 5000), (3000, 30), (100, 100)])
def test_blank_images_of_any_shape_hold_no_face(shape):
    assert find_faces(np.zeros(shape, np.uint8)) == []


def test_a_crop_is_centred_and_turns_the_right_way():
    ramp = np.tile(np.arange(200, dtype=np.uint8), (200, 1))  # pixel k spans k to k + 1
    crop = crop_face(ramp, Face(80.5, 100, 60, 0), SHAPE)
    assert (crop.shape, crop.dtype) == (SHAPE, np.uint8)
    assert crop.mean() == pytest.approx(80, abs=0.1)
    # A head turned a quarter anticlockwise has its crown to the left, where the ramp is dark.
    turned = crop_face(ramp, Face(80.5, 100, 60, 90), SHAPE)
    assert turned[0].max() < 60 < 100 < turned[-1].min()


def test_a_crop_repeats_edge_pixels():
    image = np.full((50, 50), 200, np.uint8)
    assert (crop_face(image, Face(0, 45, 80, 15), SHAPE) == 200).all()


def test_a_crop_does_not_alias():
    stripes = np.tile(np.array([0, 200], np.uint8), (1000, 500))
    crop = crop_face(stripes, Face(500, 500, 700, 10), SHAPE)
    np.testing.assert_allclose(crop, 100, atol=3)


def test_scenes_and_portraits_are_photos(faces):
    assert are_photos([pasted(wall(), face, 100, 90, 50) for face in faces[:4]])
    assert are_photos([pasted(wall(256, 384), face, 128, 170, 150) for face in faces[:4]])
    assert are_photos([pasted(wall(), faces[0], 100, 90, 50)])


def test_a_few_faces_among_unseen_ones_are_enough(faces):
    empty = [wall(128, 120)] * 6
    assert are_photos(empty + [pasted(empty[0], face, 60, 60, 50) for face in faces[[0, 4]]])


@pytest.mark.parametrize("size", [(32, 32), (92, 112), (368, 448)])
def test_orl_is_cropped_already(faces, size):
    assert not are_photos([resized(face, *size) for face in faces[:24]])


def test_tight_crops_and_our_own_are_not_photos(faces):
    assert not are_photos([face[20 + i : -5, 5 + i : -8] for i, face in enumerate(faces[:8])])
    scenes = [pasted(wall(128, 120), face, 60, 60, 50) for face in faces[:4]]
    assert not are_photos([crop_face(scene, find_faces(scene)[0], SHAPE) for scene in scenes])


def test_images_without_faces_are_not_photos():
    assert not are_photos(list(np.random.default_rng(0).integers(0, 256, (6, *SHAPE), np.uint8)))
    assert not are_photos([data.grass(), data.gravel()])
    assert not are_photos([])
