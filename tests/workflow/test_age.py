"""The age experiment, on stand-ins whose "age" shows as wrinkles."""

import numpy as np
import pytest
from support import Project, orl_faces, save, tksdl

from tksdl import load_dataset


def write_aged(folder, name):
    rows = ["id_num,picture_num,dob,doa,race,gender,facial_hair,age,age_diff,glasses,photo"]
    for person in range(30):
        age = [20, 40, 60][person % 3] + person // 6
        for shot in range(3):
            wrinkles = (person % 3) * 12 * np.sin(np.arange(56) * 1.1)[:, None]
            file = name.format(person=person, age=age, shot=shot)
            save(
                (orl_faces()[person, shot, ::2, ::2] + wrinkles).clip(0, 255).astype(np.uint8),
                folder / file,
            )
            rows.append(f"{person},{shot},,,W,M,0,{age},0,0,{file}")
    (folder / "morph_2008_nonCommercial.csv").write_text("\n".join(rows))
    return folder / "morph_2008_nonCommercial.csv"


@pytest.mark.parametrize(
    ("name", "arguments", "split_by"),
    [
        (
            "Album2/{person}_{shot}M{age}.JPG",
            ["--data", "set/morph_2008_nonCommercial.csv"],
            "person",
        ),
        (
            "{age}_0_1_2017{person:03}{shot}.jpg",
            ["--data", "set", "--pattern", "(?P<age>[0-9]+)_[^/]*$"],
            "image",
        ),
    ],
    ids=["MORPH-II", "UTKFace"],
)
def test_the_ready_config(tmp_path, name, arguments, split_by):
    write_aged(tmp_path / "set", name)
    printed = tksdl(tmp_path, "run", "--configfile", "age", *arguments).stdout
    assert f"90 faces by age, from BIF, over 5 folds split by {split_by}" in printed
    table = Project(tmp_path).table("age/tables/klda.csv").set_index("method")
    assert table.training["KLDA, alpha = 0"] == 100
    assert (
        min(table.balanced[["KLDA, alpha = 0.05", "linear LDA"]])
        > 60
        > table.balanced["majority class"]
    )
    assert len(list(tmp_path.glob("results/age/figures/klda/*.pdf"))) == 7


def test_a_sample_is_drawn_before_decoding_and_fg_net_names_give_ages(tmp_path):
    sheet = write_aged(tmp_path, "{person}_{shot}.JPG")
    first = load_dataset(sheet, sample=20)
    (tmp_path / next(iter(first.left_out))).write_bytes(b"")
    assert (len(first.names), load_dataset(sheet, sample=20).digest()) == (20, first.digest())
    for person, name in enumerate(["001A43a.JPG", "002A07.JPG"]):
        save(orl_faces()[person, 0], tmp_path / "fgnet" / name)
    assert load_dataset(tmp_path / "fgnet").ages.tolist() == [43, 7]
