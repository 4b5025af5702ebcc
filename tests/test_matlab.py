import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat
from support import orl_faces

from tksdl import load_dataset

SMALL = orl_faces()[:, :, ::3, ::3].reshape(400, 38, 31)
ROWS, PEOPLE = SMALL[:40].mT.reshape(40, -1), np.arange(40) // 10 + 1


def store_7_3(file, name, value):
    if sparse.issparse(value):
        group = file.create_group(name)
        group.attrs["MATLAB_sparse"] = value.shape[0]
        group.update(data=value.data, ir=value.indices, jc=value.indptr)
    elif isinstance(value, dict):
        file.create_group(name).update(value)
    elif np.asarray(value).dtype == object:
        cells = [store_7_3(file, f"#refs#/{name}{i}", cell).ref for i, cell in enumerate(value)]
        file.create_dataset(name, data=[cells], dtype=h5py.ref_dtype)
    elif np.asarray(value).dtype.kind == "U":
        rows = np.strings.ljust(np.atleast_1d(value), np.strings.str_len(value).max())
        file[name] = np.array([list(map(ord, row)) for row in rows], np.uint16).T
        file[name].attrs["MATLAB_class"] = np.bytes_("char")
    else:
        file[name] = np.atleast_2d(value).T
    return file[name]


def save_version_7_3(path, variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            store_7_3(file, name, value)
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


NAMES = np.repeat(["ana", "bob lee", "cy", "Zoë"], 10)


@pytest.mark.parametrize("writer", [savemat, save_version_7_3])
@pytest.mark.parametrize(
    ("variables", "labels"),
    [
        ({"notes": np.array([np.full((2, 3), 0.5), "text", {"a": 1.5}], object)}, PEOPLE),
        ({"gnd": NAMES}, NAMES),
        ({"gnd": NAMES.astype(object)}, NAMES),
        ({"fea": sparse.csc_array(ROWS / 1.0)}, PEOPLE),
    ],
    ids=["other cells", "char labels", "cell labels", "sparse"],
)
def test_matlabs_other_types(tmp_path, writer, variables, labels):
    writer(tmp_path / "faces.mat", {"fea": ROWS, "gnd": PEOPLE} | variables)
    faces = load_dataset(tmp_path / "faces.mat")
    np.testing.assert_array_equal(faces.images, SMALL[:40])
    assert faces.labels.tolist() == labels.astype(str).tolist()


@pytest.mark.parametrize("white", [255, 1, 1 / 255])
def test_floats_keep_their_values(tmp_path, white):
    savemat(tmp_path / "faces.mat", {"fea": (ROWS + 0.3) * white / 255, "gnd": PEOPLE})
    np.testing.assert_allclose(load_dataset(tmp_path / "faces.mat").images, SMALL[:40] + 0.3, 1e-6)


@pytest.mark.parametrize("smoothing", [1, 9])
def test_features_are_not_taken_for_images_unless_a_size_says_so(tmp_path, smoothing):
    noise = np.random.default_rng(0).random((40, 128 + smoothing))
    features = np.mean([noise[:, start:][:, :128] for start in range(smoothing)], axis=0)
    savemat(tmp_path / "faces.mat", {"fea": features, "gnd": PEOPLE})
    with pytest.raises(ValueError, match=r"look like features.*--size 16 8"):
        load_dataset(tmp_path / "faces.mat")
    assert load_dataset(tmp_path / "faces.mat", size=(16, 8)).images.shape == (40, 16, 8)


def test_signed_numbers_get_one_short_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    savemat("faces.mat", {"fea": ROWS - 128.0, "gnd": PEOPLE})
    with pytest.raises(ValueError, match=r"^faces.mat holds no grey levels.{,120}$"):
        load_dataset("faces.mat")
