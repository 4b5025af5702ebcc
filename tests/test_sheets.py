import re
import shlex
import zipfile

import numpy as np
import openpyxl
import pytest
from support import orl_faces, save, tksdl, write_people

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
        (CLEAN.replace("007", '"007'), "holds other rows"),
        (CLEAN.replace("age", "slpit"), "`slpit`. Did you mean `split`"),
        (CLEAN.replace("NA", "#N/A"), "line 4: the label is missing"),
        (CLEAN.replace("NA", "#BEZUG!"), "line 4: the label is missing"),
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


@pytest.mark.parametrize(
    ("header", "rows", "people"),
    [
        ("ID,File,Employee Name", ["1,{},Ana", "2,{},Ana", "3,{},Bob"], "2 people: Ana, Bob"),
        ("id,file,wer", ["11,{},Ana", "12,{},Ana", "13,{},Bob"], "2 people: Ana, Bob"),
        (
            "path,name,surname",
            ["{},Ana,Lee", "{},Ana,Kim", "{},Bob,Lee"],
            "3 people: Ana Kim, Ana Lee",
        ),
        ("path,name,class", ["{},Ana,a", "{},Cy,a", "{},Bob,b"], "3 people: Ana, Bob, Cy"),
        ("path,who", ["{},Ana", "{},Cy", "{},Bob"], "3 people: Ana, Bob, Cy"),
    ],
)
def test_a_doubtful_person_is_asked_for(load, tmp_path, header, rows, people):
    with pytest.raises(ValueError, match="Say which is the person") as asked:
        load("\n".join([header, *(row.format(f"p0/{i}.png") for i, row in enumerate(rows))]))
    (flags,) = re.findall(f"^  (--column.*?) +{people}", str(asked.value), re.MULTILINE)
    shown = tksdl(tmp_path, "inspect", "sheet.csv", *shlex.split(flags)).stdout
    assert f"3 images of {people[:8]}" in shown


def test_a_name_is_one_person_however_it_is_spaced(load):
    names = ["Ana Lee", "Ana\u00a0Lee", "Ana  Lee\u200b", "Bob"]
    faces = load(
        "path,label,Camera ID\n" + "".join(f"p0/{i}.png,{n},0{i}\n" for i, n in enumerate(names))
    )
    assert faces.labels.tolist() == ["Ana Lee"] * 3 + ["Bob"]
    assert faces.columns["camera_id"].tolist() == ["00", "01", "02", "03"]


def test_an_excel_workbook(tmp_path):
    write_people(tmp_path, people=2)
    book, path = openpyxl.Workbook(), tmp_path / "team.xlsx"
    book.active.append(["Read me first"])
    rows = [["Our team"], [], [None, "File", "Person", "Age"], [None, "p0/0.png", "007", 30.5]]
    rows += [[], [None, "p0/1.png", 7, None], [None, "p1/0.png", "NA", 41]]
    for name in ("2024", "2025"):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        book.save(path)
        if name == "2025":
            with pytest.raises(ValueError, match="--worksheet '2025'"):
                load_dataset(path)
        faces = load_dataset(path, worksheet=name if name == "2025" else None)
        assert faces.labels.tolist() == ["007", "7", "NA"]
        np.testing.assert_array_equal(faces.ages, [30.5, np.nan, 41])
    sheet["C7"] = "#N/A"
    book.save(path)
    with pytest.raises(ValueError, match="line 7: the label is empty"):
        load_dataset(path, worksheet="2025")


def test_another_kind_of_workbook_is_not_taken_for_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "labels.ods", "w") as book:
        book.writestr("content.xml", "")
    with pytest.raises(ValueError, match=r"Save it as \.xlsx or CSV"):
        load_dataset(tmp_path / "labels.ods")
