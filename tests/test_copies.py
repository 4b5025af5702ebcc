"""No picture is loaded twice, however it was saved, and no distinct shot is lost."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from support import orl_faces, photo, save, tksdl

from tksdl import load_dataset


def saved(image, form="JPEG", quality=75):
    image.save(buffer := io.BytesIO(), form, quality=quality)
    return Image.open(buffer).convert("L")


def resized(image, zoom, method=Image.Resampling.BICUBIC):
    return image.resize((round(image.width * zoom), round(image.height * zoom)), method)


CHANGES = {
    "saved": saved,
    "saved poorly": lambda image: saved(image, quality=30),
    "webp": lambda image: saved(image, "WEBP", 60),
    "halved": lambda image: resized(image, 0.5),
    "nearest": lambda image: resized(image, 0.6, Image.Resampling.NEAREST),
    "sliced": lambda image: np.asarray(image)[::2, ::2][:, ::-1],
    "opencv": lambda image: cv2.resize(np.asarray(image), (46, 56)),
    "stretched": lambda image: image.resize((128, 128)),
    "mirrored": ImageOps.mirror,
    "all three": lambda image: saved(resized(ImageOps.mirror(image), 0.5)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_copy_is_left_out_and_named(tmp_path, change):
    for person, shot in np.ndindex(10, 4):
        image = Image.fromarray(orl_faces()[person, shot])
        save(image, tmp_path / f"p{person}/{shot}a.png")
        save(CHANGES[change](image), tmp_path / f"p{person}/{shot}b.png")
    faces = load_dataset(tmp_path, crop=False)
    assert sorted(name[:4] for name in faces.names) == [f"p{p}/{s}" for p, s in np.ndindex(10, 4)]
    assert all(why.startswith(f"the same picture as {n[:4]}") for n, why in faces.left_out.items())
    assert faces.images.shape[1] >= 112  # The copies do not decide the working size.


def test_copies_of_photos_do_not_lift_the_held_out_rate(tmp_path):
    for person, shot in np.ndindex(3, 2):
        image = Image.fromarray(photo(orl_faces()[person + 1, 2 * shot], seed=shot))
        save(image, tmp_path / f"set/p{person}/{shot}.jpg")
        save(CHANGES["all three"](image), tmp_path / f"set/p{person}/{shot} copy.jpg")
    done = tksdl(tmp_path, "enroll", "set", "-o", "model.h5")
    assert "of 6 images recognised" in done.stdout
    assert done.stderr.count("copy.jpg: ") == 6


@pytest.mark.parametrize("change", [lambda image: image, CHANGES["all three"]])
def test_a_picture_under_two_labels_is_left_out_under_both(tmp_path, change):
    for person, shot in np.ndindex(3, 2):
        save(orl_faces()[person, shot], tmp_path / f"p{person}/{shot}.png")
    save(change(Image.fromarray(orl_faces()[0, 0])), tmp_path / "p2/misfiled.png")
    assert load_dataset(tmp_path).left_out == {
        "p0/0.png": "the same picture as p2/misfiled.png, which is labelled p2",
        "p2/misfiled.png": "the same picture as p0/0.png, which is labelled p0",
    }


def still_scene(index):
    """One room and one face, which moves by a pixel from shot to shot."""
    scene = photo(seed=0)[::2, ::2].copy()
    scene[40:96, 60 + index : 106 + index] = orl_faces()[0, 0, ::2, ::2]
    return scene


@pytest.mark.parametrize(
    ("count", "shot"),
    [
        (400, lambda i: orl_faces()[divmod(i, 10)][::3, ::3]),
        (400, lambda i: resized(Image.fromarray(orl_faces()[divmod(i, 10)]), 0.4 + i % 9 / 10)),
        (40, lambda i: (orl_faces()[divmod(i, 10)] / 60).round().astype(np.uint8)),
        (20, still_scene),
    ],
    ids=["small", "many sizes", "nearly black", "still scene"],
)
def test_distinct_shots_stay_however_alike(tmp_path, count, shot):
    for index in range(count):
        save(shot(index), tmp_path / f"p{index // 10}/{index}.pgm")
    assert not load_dataset(tmp_path, crop=False).left_out
