import numpy as np
import pytest
from support import orl_faces, save, write_people

from tksdl import FaceRecognizer, load_dataset

CLEAN = "path,label,age\np0/0.png,007,30.5\np0/1.png,7,\np1/0.png,NA,41\np1/1.png,Zoë,8\n"


@pytest.fixture
def load(tmp_path):
    write_people(tmp_path, people=2)

    def load(content, **options):
        (tmp_path / "sheet.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return load_dataset(tmp_path / "sheet.csv", **options)

    return load


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("30.5", "30,5"),
        "Our team, by name,,\n,,\n" + CLEAN.replace("\np1", "\n,,\n\np1"),
        CLEAN.replace("path,label,age", " File Name , PERSON ,Age,notes,"),
        CLEAN.replace(",", ", ").replace("Zoë", '"Zoe\u0308"').replace("/", "\\"),
    ],
)
def test_a_sheet_as_people_save_it(load, content):
    faces = load(content)
    assert faces.labels.tolist() == ["007", "7", "NA", "Zoë"]
    np.testing.assert_array_equal(faces.ages, [30.5, np.nan, 41, 8])
    np.testing.assert_array_equal(faces.images[2], orl_faces()[1, 0, ::3, ::3])


def test_morphs_columns_and_ones_own(load):
    morph = "id_num,picture_num,dob,doa,race,gender,facial_hair,age,age_diff,glasses,photo\n"
    morph += "9055,1,,,B,M,0,54,0,0,p0/0.png\n19066,0,,,W,F,0,20,0,0,p1/0.png\n"
    assert (load(morph).labels.tolist(), load(morph).ages.tolist()) == (["9055", "19066"], [54, 20])
    assert load(morph, columns={"label": "Gender"}).labels.tolist() == ["M", "F"]


def test_a_fixed_split_keeps_the_training_copy_of_a_repeated_picture(load, tmp_path):
    save(orl_faces()[0, 0, ::3, ::3], tmp_path / "copy.png")
    faces = load(
        "path,label,train/test\ncopy.png,a,Test\np0/0.png,a,TRAIN\np0/1.png,a,probe\np1/0.png,b,gallery\n"
    )
    assert (faces.in_training.tolist(), list(faces.left_out)) == ([True, False, True], ["copy.png"])
    assert FaceRecognizer("paper").fit(faces).pipeline_["dictionary"].n_features_in_ == 2


def test_two_boxes_on_one_picture_are_a_repeat_unless_they_are_two_people(load):
    rows = ["p0/0.png,a,0,0,30,30", "p0/0.png,a,0,0,30,31", "p0/0.png,b,9,9,20,20"]
    assert load("\n".join(["path,label,x,y,width,height", *rows])).labels.tolist() == ["a", "b"]


def test_a_box_is_cropped_as_given(load, tmp_path):
    for person in (0, 1):
        save(np.pad(orl_faces()[person, 0], [(30, 70), (50, 9)]), tmp_path / f"{person}.png")
    faces = load("path,label,x,y,width,height\n0.png,a,50,30,92,112\n1.png,b,50,30,92,112\n")
    np.testing.assert_array_equal(faces.images, orl_faces()[:2, 0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.replace("label", "lable"), "`lable`. Did you mean `label`"),
        (CLEAN.replace("label,age", "lable,id"), "`lable`. Did you mean `label`"),
        (CLEAN.replace("label,age", "name,class"), "could have its label in `class` or `name`"),
        (CLEAN.replace("007", '"007'), "holds other rows"),
        (CLEAN.replace("age", "slpit"), "`slpit`. Did you mean `split`"),
        (CLEAN.replace("label", "who"), "no column `label` among: path, who, age"),
        (CLEAN.replace("age", "label"), "two columns `label`"),
        (CLEAN.replace("age", "left_eye_x"), "no column `left_eye_y`"),
        (CLEAN.replace("age", "split"), "line 2: the split is `30.5`"),
        (CLEAN.replace("41", "old"), "line 4: age is `old`"),
        (CLEAN.replace("NA", ""), "line 4: the label is empty"),
        (CLEAN.replace("NA", "Ruiz, Ana"), "line 4: it has more cells"),
        (CLEAN.replace("NA", "ZOË"), "both `ZOË` and `Zoë`"),
        (CLEAN.replace("p1/0", "p1/9"), r"p1/9\.png cannot be read \(No such file"),
        (
            "path,label,box_x,box_y,box_width,box_height\np0/0.png,a,0,0,9,9\np1/0.png,b,90,0,9,9",
            "outside the image",
        ),
    ],
)
def test_a_fault_gets_one_line(load, content, message):
    with pytest.raises(ValueError, match=message) as caught:
        load(content)
    assert "\n" not in str(caught.value)
