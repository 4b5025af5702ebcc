"""One face gives one picture however it is saved, and no damaged file is read."""

import bz2
import gzip
import io
import struct
import zlib

import h5py
import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps
from support import orl_faces, save, write_people

from tksdl import GRCM, FaceRecognizer, load_dataset
from tksdl.datasets.decoding import is_image
from tksdl.datasets.files import disk_file
from tksdl.datasets.given import as_gallery
from tksdl.faces.framing import Framing

FACE = orl_faces()[20, 0]
GREY = Image.fromarray(FACE)
DEEP = Image.fromarray(FACE.astype(np.uint16) * 257)


def read(path):
    file = disk_file(path, path.name)
    assert is_image(file)
    return as_gallery([path], Framing("whole"), align=False).images[0].round().astype(int)


@pytest.mark.parametrize(
    ("form", "image", "tolerance"),
    [
        *[(form, GREY, 0) for form in ("PPM", "PNG", "BMP", "GIF", "TIFF")],
        *[(form, GREY.convert("RGB"), 0) for form in ("PPM", "PNG", "BMP", "TIFF")],
        *[("PNG", GREY.convert(mode), 0) for mode in ("LA", "RGBA", "P")],
        *[(form, DEEP, 0) for form in ("PPM", "PNG", "TIFF")],
        *[
            ("PNG", Image.fromarray(np.uint16(np.round(FACE / 255 * top))), 0)
            for top in (1023, 4095)
        ],
        ("TIFF", GREY.convert("CMYK"), 0),
        ("TIFF", GREY.convert("I"), 0),
        ("TIFF", GREY.convert("F"), 0),
        ("TIFF", Image.fromarray(FACE / np.float32(255)), 0),
        *[(form, GREY.convert("RGB"), 2) for form in ("JPEG", "WEBP", "HEIF", "AVIF")],
        ("JPEG", GREY.convert("CMYK"), 2),
        ("HEIF", DEEP, 2),
    ],
)
def test_format_depth_and_mode_change_nothing(tmp_path, form, image, tolerance):
    options = {"quality": 98} if tolerance else {}
    path = save(image, tmp_path / "subject03.happy", format=form, **options)
    assert np.abs(read(path) - FACE).mean() <= tolerance


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_an_exif_rotation_is_undone(tmp_path, form, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    options = {} if form == "TIFF" else {"quality": 98}
    path = save(np.rot90(FACE, turns), tmp_path / "f", format=form, exif=exif.tobytes(), **options)
    assert np.abs(read(path) - FACE).mean() < 2


@pytest.mark.parametrize(
    "content",
    [
        b"P2\n# typed\n3 1\n100\n0 20 100\n",
        b"P5\n3 1\n100\n" + bytes([0, 20, 100]),
        b"P5 3 1 1000\n" + struct.pack(">3H", 0, 200, 1000),
        b"P5 3 1 255\n" + bytes([0, 51, 255]) + b"\n",
        b"P5\r\n3 1\r\n255\r\n" + bytes([0, 51, 255]),
        b"P3 3 1 1000 0 0 0 200 200 200 1000 1000 1000",
        bz2.compress(b"P5 3 1 255\n" + bytes([0, 51, 255])),
        gzip.compress(b"P5 3 1 255\n" + bytes([0, 51, 255])),
    ],
)
def test_pgm_is_scaled_by_its_maxval(tmp_path, content):
    (tmp_path / "f.pgm.gz").write_bytes(content)
    assert read(tmp_path / "f.pgm.gz").tolist() == [[0, 51, 255]]


def test_a_first_pixel_that_is_whitespace_is_kept(tmp_path):
    (tmp_path / "f").write_bytes(b"P5\n2 1\n255\n\n ")
    assert read(tmp_path / "f").tolist() == [[10, 32]]


def test_a_dark_16_bit_face_stays_dark_and_white_may_be_zero(tmp_path):
    dark = FACE // 80
    assert (read(save(dark.astype(np.uint16) * 257, tmp_path / "f.png")) == dark).all()
    negative = save(65535 - np.asarray(DEEP), tmp_path / "f.tif")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    negative.write_bytes(negative.read_bytes().replace(black_is_zero, white_is_zero))
    assert (read(negative) == FACE).all()


def test_what_is_transparent_is_white(tmp_path):
    assert read(save(np.array([[[9, 0], [9, 255]]], np.uint8), tmp_path / "f.png")).tolist() == [
        [255, 9]
    ]


def test_arrays_of_any_habit_give_one_descriptor():
    colour = np.dstack([FACE] * 3)
    habits = [
        FACE,
        FACE / 255,
        FACE.astype(float),
        np.asarray(DEEP),
        colour,
        colour / 255,
        FACE.tolist(),
    ]
    sets = GRCM().fit_transform(habits)
    np.testing.assert_allclose(sets, np.broadcast_to(sets[0], sets.shape), rtol=1e-5, atol=1e-4)


def test_other_files_are_left_out_whatever_their_suffix(tmp_path):
    folder = write_people(tmp_path) / "p0"
    with h5py.File(folder / "model.png", "w") as file:
        file["x"] = FACE
    for name, text in {
        "notes.jpg": "hello",
        "a.txt": "P1,P2",
        "b.txt": "BMI of all of them",
        "empty": "",
    }.items():
        (folder / name).write_text(text)
    faces = load_dataset(tmp_path)
    assert (len(faces.images), list(faces.left_out.values())) == (24, ["not an image"] * 5)


def test_all_damaged_files_are_named_at_once(tmp_path):
    folder, damaged = write_people(tmp_path) / "p0", []
    for suffix in ("pgm", "png", "jpg", "bmp", "gif", "tif", "webp", "heic"):
        whole = save(GREY, folder / f"cut.{suffix}").read_bytes()
        for name, length in {"cut": len(whole) * 2 // 3, "stub": 20, "none": 0}.items():
            damaged.append(folder / f"{name}.{suffix}")
            damaged[-1].write_bytes(whole[:length])
    damaged.append(folder / "none.jpeg")
    damaged[-1].write_bytes(bytes(900))
    (folder / "long.pgm").write_bytes(b"P5\n2 2\n255\n\r\n123")
    with pytest.raises(
        ValueError, match=r"long\.pgm holds 5 pixel bytes, but its header promises 4"
    ) as caught:
        load_dataset(tmp_path)
    assert [path.name for path in damaged if str(path) not in str(caught.value)] == []
    assert (
        len(
            load_dataset(
                tmp_path, exclude=["*/cut.*", "*/stub.*", "*/none.*", "p0/long.pgm"]
            ).images
        )
        == 24
    )


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_a_huge_image_is_refused_by_its_header(tmp_path, side):
    path = save(GREY, write_people(tmp_path) / "p0/huge.png")
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">2I", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"huge\.png has more than the limit of 120 megapixels"):
        load_dataset(tmp_path)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_pillows(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = save(GREY, tmp_path / "f.png", exif=exif)
    np.testing.assert_array_equal(read(path), ImageOps.exif_transpose(Image.open(path)))


def exif_block(*tags):
    """Each tag is a number, a type and four bytes. The picture lies on its side."""
    tags = [(0x0112, 3, b"\6\0\0\0"), *tags]
    rows = (
        struct.pack("<HHI4s", tag, kind, 3 if kind == 2 else 1, data) for tag, kind, data in tags
    )
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + b"".join(rows) + bytes(4)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "tags",
    [
        [(0x011A, 2, b"72"), (0x0128, 3, b"\2")],
        [(0x011A, 3, b"\x48"), (0x0128, 2, b"cm")],
        [(0x011A, 2, b"x"), (0x0128, 2, b"3")],
        [(0x8769, 4, b"\xff\xff\xff\x7f")],
    ],
)
def test_odd_tags_do_not_stop_a_picture_being_turned(tmp_path, form, tags):
    path = save(np.rot90(FACE), tmp_path / "f", format=form, quality=98, exif=exif_block(*tags))
    assert np.abs(read(path) - FACE).mean() < 2


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_junk_exif_block_is_ignored(tmp_path, form):
    exif = Image.Exif()
    exif[0x010F] = "maker"
    path = save(GREY, tmp_path / "f", format=form, quality=98, exif=exif.tobytes())
    assert b"MM\0*" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"MM\0*", b"junk"))
    assert np.abs(read(path) - FACE).mean() < 2


def test_large_metadata_is_ignored(tmp_path):
    path = save(np.rot90(FACE), tmp_path / "f.png", icc_profile=bytes(1_500_000), exif=exif_block())
    np.testing.assert_array_equal(read(path), FACE)


def tiff(values, **options):
    tifffile.imwrite(buffer := io.BytesIO(), values, **options)
    return buffer.getvalue()


def coloured(values):
    return np.dstack([values] * 3)


DEEP_FORMATS = {
    "png": lambda v: imagecodecs.png_encode(v),
    "48-bit png": lambda v: imagecodecs.png_encode(coloured(v)),
    "pgm": lambda v: b"P5 92 112 65535\n" + v.astype(">u2").tobytes(),
    "ppm": lambda v: b"P6 92 112 65535\n" + coloured(v).astype(">u2").tobytes(),
    "tiff": tiff,
    "48-bit tiff": lambda v: tiff(coloured(v), photometric="rgb", compression="lzw"),
    "planar tiff": lambda v: tiff(np.stack([v] * 3), photometric="rgb", planarconfig="separate"),
    "float tiff": lambda v: tiff(v.astype(np.float32)),
    "double tiff": lambda v: tiff(coloured(v) / 1.0, photometric="rgb"),
}


@pytest.mark.parametrize("form", DEEP_FORMATS)
@pytest.mark.parametrize(("peaks", "white"), [((1020, 1030, 900), 4095), ((1000, 200, 900), 1023)])
def test_the_files_of_a_set_share_one_grey_scale(tmp_path, form, peaks, white):
    deep = [
        np.uint16(f / f.max() * peak) for f, peak in zip(orl_faces()[:3, 0], peaks, strict=True)
    ]
    paths = [tmp_path / f"{name}_1.tif" for name in ("ana", "bob", "cy")]
    for path, values in zip(paths, deep, strict=True):
        path.write_bytes(DEEP_FORMATS[form](values))
    faces = load_dataset(tmp_path)
    np.testing.assert_allclose(faces.images, np.array(deep) * (255 / white), atol=0.51)


def test_a_model_keeps_its_gallerys_grey_scale(tmp_path):
    deep = [
        np.uint16(f / f.max() * top)
        for f, top in zip(orl_faces()[:2, 0], (1020, 1030), strict=True)
    ]
    paths = [save(values, tmp_path / f"s{index}_1.png") for index, values in enumerate(deep)]
    faces = load_dataset(tmp_path)
    for gallery in ((faces,), (paths, faces.labels), (deep, faces.labels)):
        FaceRecognizer("paper", random_state=0).fit(*gallery).save(
            tmp_path / "m.h5", overwrite=True
        )
        model = FaceRecognizer.load(tmp_path / "m.h5")
        for alone in (paths[:1], deep[:1]):
            np.testing.assert_allclose(
                model.match_scores(alone), model.match_scores(faces)[:1], 1e-5
            )
    np.testing.assert_allclose(
        GRCM().fit(deep).transform(deep[:1]), GRCM().transform([deep[0] / 4095]), 1e-4, 1e-4
    )


@pytest.mark.parametrize("size", [None, (56, 46)])
def test_faint_colour_floats_keep_their_values(size):
    faint = [coloured(face) / 255 / 255 for face in orl_faces()[:2, 0]]
    found, expected = (
        as_gallery(x, Framing("whole", size), align=False).images
        for x in (faint, orl_faces()[:2, 0])
    )
    np.testing.assert_allclose(found, expected, atol=1)


def test_where_no_array_can_be_used_one_line_says_so():
    with pytest.raises(ValueError, match=r"^None of the 40 images.*values run from[^\n]*$"):
        FaceRecognizer().fit(orl_faces()[:, 0] - 128.0, range(40))
