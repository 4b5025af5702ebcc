"""Face detection, on ORL faces pasted at known places into photos without faces."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from skimage import data, feature, transform
from support import save
from threadpoolctl import threadpool_limits

from tksdl import find_faces, load_dataset
from tksdl.faces.cascade import BATCH, UNIT, cascade
from tksdl.faces.detection import subjects_in
from tksdl.faces.face import Face, crop
from tksdl.faces.framing import WIDE, survey
from tksdl.faces.windows import REACH, poll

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


def crop_face(image, face, shape):
    return crop(image, face, WIDE.on(shape))


def are_photos(images):
    return survey(images).kind == "photos"


def margins(window):
    """Each stage's, from the cascade's file and scikit-image's own patterns."""
    root = ElementTree.parse(data.lbp_frontal_face_cascade_filename())
    blocks = [list(map(int, node.text.split())) for node in root.iter("rect")]
    sums = transform.integral_image(window).astype(np.float32)
    for stage in root.find("cascade/stages"):
        total = -float(stage.findtext("stageThreshold"))
        for tree in stage.find("weakClassifiers"):
            _, _, index, *table = map(int, tree.findtext("internalNodes").split())
            left, top, width, height = blocks[index]
            code = feature.multiblock_lbp(sums, top, left, width, height)
            total += float(
                tree.findtext("leafValues").split()[1 - (table[code // 32] >> code % 32 & 1)]
            )
        yield total


@pytest.mark.parametrize("source", ["face", "noise", "white"])
def test_windows_are_measured_as_the_cascade_defines(faces, source):
    picture = {
        "face": resized(faces[0], 32, 36),
        "noise": np.random.default_rng(0).integers(0, 256, (36, 32), np.uint8),
        "white": np.random.default_rng(0).integers(250, 256, (36, 32), np.uint8),
    }[source]
    found = poll(np.array(picture), 1.0, np.tile([16.0, 19, 24, 0], (BATCH, 1)), cascade(), 90.0)
    for down, across in [(0, 0), (-3, 2), (3, -1)]:
        window = picture[7 + down :][:24, 4 + across :][:, :24]
        both = np.array([*margins(window), *margins(window[:, ::-1])])
        expected = -both.clip(max=0).sum(), both.sum()
        assert found[:, REACH + down, REACH + across, 5] / UNIT == pytest.approx(expected, abs=0.5)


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


def test_faces_half_in_shadow_are_found(faces):
    shade = 0.2 + 0.8 / (1 + np.exp((160 - np.arange(320)) / 6))
    lit = [pasted(wall(), face, 160, 120, 100) for face in faces[:16]]
    pairs = [(f, scene) for scene in lit for f in find_faces((scene * shade).astype(np.uint8))]
    assert len(pairs) >= 14
    for face, scene in pairs:
        assert math.dist(face[:2], find_faces(scene)[0][:2]) < 6


@pytest.mark.parametrize(
    ("other", "subjects"),
    [((140, 90), [140, 340]), ((140, 50), [340]), ((50, 90), [340]), ((220, 110), [220])],
    ids=["mirrored", "smaller", "at the edge", "in the middle"],
)
def test_the_subject_is_the_large_central_face(faces, other, subjects):
    scene = pasted(pasted(wall(480), faces[0], 340, 120, 90), faces[4], other[0], 120, other[1])
    assert len(find_faces(scene)) == 2
    assert sorted(face.x for face in subjects_in(scene)) == pytest.approx(subjects, abs=20)


def test_a_group_is_found_down_to_40_pixels_on_any_number_of_threads(faces):
    scene, places = wall(2400, 1500), [(200 + 250 * i, 200 + 140 * i) for i in range(9)]
    for face, (x, y) in zip(faces[[0, 4, 12] * 3], places, strict=True):
        scene = pasted(scene, face, x, y, 40)
    with threadpool_limits(2):
        found = find_faces(scene)
    np.testing.assert_allclose([face[:2] for face in sorted(found)], places, atol=8)
    assert found == find_faces(scene)


def test_any_kind_of_image_gives_a_box_inside_it(faces, tmp_path):
    scene = pasted(wall(), faces[0], 36, 100, 80)
    path = save(scene, tmp_path / "scene.png")
    kinds = [scene, scene / 255, np.dstack([scene] * 3), Image.fromarray(scene), path, str(path)]
    ((box,),) = {tuple(face.box for face in find_faces(kind)) for kind in kinds}
    assert box == pytest.approx((0, 65, 76, 80), abs=8)
    assert box[0] == 0
    path.write_bytes(b"no picture")
    with pytest.raises(ValueError, match=r"scene\.png is empty, damaged"):
        find_faces(path)


@pytest.mark.parametrize("name", ["gravel", "text"])
def test_textures_hold_no_face(name):
    assert find_faces(getattr(data, name)()) == []


@pytest.mark.parametrize("shape", [(1, 1), (10, 10), (1, 5000), (3000, 30), (100, 100)])
def test_blank_images_of_any_shape_hold_no_face(shape):
    assert find_faces(np.zeros(shape, np.uint8)) == []


def test_a_crop_is_centred_and_turns_the_right_way():
    ramp = np.tile(np.arange(200, dtype=np.uint8), (200, 1))  # pixel k spans k to k + 1
    crop = crop_face(ramp, Face(80.5, 100, 60, 0, ramp.shape), SHAPE)
    assert (crop.shape, crop.dtype) == (SHAPE, np.uint8)
    assert crop.mean() == pytest.approx(80, abs=0.1)
    # A head turned a quarter anticlockwise has its crown to the left, where the ramp is dark.
    turned = crop_face(ramp, Face(80.5, 100, 60, 90, ramp.shape), SHAPE)
    assert turned[0].max() < 60 < 100 < turned[-1].min()


def test_a_crop_repeats_edge_pixels():
    image = np.full((50, 50), 200, np.uint8)
    assert (crop_face(image, Face(0, 45, 80, 15, image.shape), SHAPE) == 200).all()


def test_a_crop_does_not_alias():
    stripes = np.tile(np.array([0, 200], np.uint8), (1000, 500))
    crop = crop_face(stripes, Face(500, 500, 700, 10, stripes.shape), SHAPE)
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
