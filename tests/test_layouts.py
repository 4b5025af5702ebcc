"""Who is in each file of a folder: the people are right, or the user is asked."""

import base64
import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import orl_faces, save, tksdl, write_named, write_people

from tksdl import FaceRecognizer, InputError, load_dataset
from tksdl.datasets.entries import Entry, LeftOut, Picture
from tksdl.datasets.labelling import label
from tksdl.settings.datasets import Dataset


@pytest.mark.parametrize(
    "people",
    [
        {"ana/2.png": "ana", "ana/10.png": "ana", "ana/x/y/1": "ana", "bo b/1.PNG": "bo b"},
        {"all/007/1": "007", "all/7/1": "7", "all/NA/1": "NA", "all/Zoe\u0308/1": "Zoë"},
        {"Ana  Lee/1": "Ana Lee", "Ana\u00a0Lee/2": "Ana Lee", "Val/1": "Val"},
        {"ana/happy.jpg": "ana", "ana/sad.jpg": "ana", "bob/happy.jpg": "bob"},
        {"ana/DSC_2.jpg": "ana", "ana/IMG_1.jpg": "ana", "bob/IMG_1.jpg": "bob"},
        {"Ana Lee/al_1.jpg": "Ana Lee", "Bo Kim/bk_1.jpg": "Bo Kim", "Cy Wu/cw_1.jpg": "Cy Wu"},
        {"ana/photos/1.jpg": "ana", "bob/photos/1.jpg": "bob"},
        {"s01_07.jpg": "s01", "s01_08.jpg": "s01", "s02_01.jpg": "s02"},
        {"s1.jpg": "s1", "s2.jpg": "s2"},
        {"s1.happy": "s1", "s1.sad": "s1", "s2.sad": "s2"},
        {"1-01.jpg": "1", "1-02.jpg": "1", "2-01.jpg": "2"},
        {"ana_maria_1.jpg": "ana_maria", "bob (3).jpg": "bob", "bob.jpg": "bob"},
        {"ana1.jpg": "ana", "ana2.jpg": "ana", "bob1.jpg": "bob"},
        {"ana.jpg": "ana", "bob.jpg": "bob"},
        {"person_1_1.jpg": "person_1", "person_1_2.jpg": "person_1", "person_2_1.jpg": "person_2"},
    ],
)
def test_a_plain_layout_needs_no_flag(tmp_path, people):
    faces = load_dataset(write_named(tmp_path, people))
    assert dict(zip(faces.names, faces.labels, strict=True)) == {
        name.replace("e\u0308", "ë"): person for name, person in people.items()
    }


def offered(message):
    """Each reading's option, and how many people it promises."""
    choices = re.findall(r"^  (--.+?)  +(\d+) pe", message, re.MULTILINE)
    words = [(*shlex.split(flag), int(count)) for flag, count in choices]
    return [({flag.removeprefix("--"): value}, count) for flag, value, count in words]


def crossed(*groups):
    return [f"{group}/{person}/1.png" for group in groups for person in ("ana", "bob")]


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (crossed("training_set", "test_set"), {"ana", "bob"}),
        (crossed("train", "dev", "test"), {"ana", "bob"}),
        (crossed("session1", "session2"), {"ana", "bob"}),
        (["male/bob/1.jpg", "female/ana/1.jpg"], {"ana", "bob"}),
        ([*crossed("images"), "docs/sample.png"], {"ana", "bob"}),
        (["ana/train/1", "ana/test/1", "bob/train/1", "cy/1"], {"ana", "bob", "cy"}),
        (["ana/train/1", "ana/test/1", "bob/train/1", "cy/1"], {"ana", "bob"}),
        (["ana/1", "bob/1", "cy.png", "dee.png"], {"ana", "bob"}),
        (["north/ana_1.png", "north/bob_1.png", "south/ana_1.png"], {"ana", "bob"}),
        (["session1/ana.png", "session1/bob.png", "session2/ana.png"], {"ana", "bob"}),
        (["ana_lee_1", "ana_kim_1", "bob_lee_1"], {"ana_lee", "ana_kim", "bob_lee"}),
        (["ana_happy.jpg", "ana_sad.jpg", "bob_happy.jpg"], {"ana", "bob"}),
        (["2024_ana_1.jpg", "2025_bob_1.jpg"], {"ana", "bob"}),
        (["ana.lee", "ana.kim", "bob.lee"], {"ana", "bob"}),
        (["ana1.jpg", "ana2.jpg", "bob3 (2).jpg", "bob3.jpg"], {"ana", "bob"}),
        (["1.jpg", "2.jpg"], {"set"}),
        (["1.jpg", "2.jpg"], {"1", "2"}),
        (["IMG_01.jpg", "DSC_02.jpg"], {"set"}),
        (["20240101_120000.jpg", "20240102_130000.jpg"], {"set"}),
        (["ana/1.jpg", "ana/2.jpg"], {"ana"}),
        (["ana/happy.jpg", "ana/sad.jpg"], {"ana"}),
        (["p22/image_1.jpg", "p22/image_2.jpg"], {"p22"}),
    ],
)
def test_a_doubtful_layout_offers_its_readings(tmp_path, names, people):
    folder = write_named(tmp_path / "set", names)
    with pytest.raises(InputError, match="Say which is the person") as asked:
        load_dataset(folder)
    found = []
    for option, count in offered(str(asked.value)):
        found.append(set(load_dataset(folder, **option).labels.tolist()))
        assert len(found[-1]) == count
    assert people in found


def test_the_command_asks_and_takes_the_answer(tmp_path):
    write_named(tmp_path / "photos", ["male/bob/1.jpg", "male/cy/1.jpg", "female/ana/1.jpg"])
    assert tksdl(tmp_path, "enroll", "photos", "-o", "m.h5", succeeds=False).stderr == (
        "photos has two levels of folders, as in female/ana/1.jpg. Say which is the person:\n"
        "  --pattern '{person}/*/*'        2 people: female, male\n"
        "  --pattern '{group}/{person}/*'  3 people: ana, bob, cy\n"
    )
    shown = tksdl(tmp_path, "inspect", "photos", "--pattern", "{group}/{person}/*").stdout
    assert "group (2), person (3)" in shown


WORDS = ["ana", "bob", "cy", "lee", "kim", "Val", "Zoë", "s1", "s2", "007", "12"]
GROUPS = [["male", "female"], ["session1", "session2"], ["2024", "2025"], ["north", "south"]]
SIDES = [["train", "test"], ["Gallery", "Probe"], ["training_set", "test_set"]]


@st.composite
def layouts(draw):
    """Paths, each with its person and its side."""
    separator, shots = draw(st.sampled_from("_-. ")), draw(st.integers(2, 3))
    words = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2, unique=True)
    people = draw(st.lists(words.map(separator.join), min_size=2, max_size=4, unique=True))
    flat, nested = draw(st.booleans()), draw(st.booleans())
    levels = draw(st.lists(st.sampled_from([*GROUPS, *SIDES, ["all"]]), max_size=2, unique_by=str))
    if sum(level in SIDES for level in levels) > 1 or (
        flat and levels and not people[0][0].isalpha()
    ):
        levels = []
    place = len(levels) if flat else draw(st.integers(0, len(levels)))
    file = (
        "{person}{s}{shot}"
        if flat
        else draw(st.sampled_from(["{shot}", "img{s}{shot}", "{person}{s}{shot}"]))
    )
    truth = {}
    for index, person in enumerate(people):
        for shot in range(shots):
            folders = [
                level[(index if nested and level in GROUPS else shot) % len(level)]
                for level in levels
            ]
            side = next(
                (
                    level.index(f) == 0
                    for level, f in zip(levels, folders, strict=True)
                    if level in SIDES
                ),
                None,
            )
            folders[place:place] = [] if flat else [person]
            truth[
                "/".join([*folders, file.format(person=person, s=separator, shot=shot) + ".jpg"])
            ] = person, side
    return truth


@given(layouts())
@settings(max_examples=1500)
def test_the_people_are_right_or_the_user_is_asked(truth):
    entries = [Entry(name, Picture(None)) for name in truth]
    try:
        entries, question = label(entries, Dataset(path="set"), LeftOut()), ""
    except InputError as error:
        question = str(error)
    if question:
        assert offered(question)
    else:
        assert {e.name: (e.label, e.in_training) for e in entries} == truth


@pytest.mark.parametrize(
    ("pattern", "columns"),
    [
        ("{Session}/{person}/*", {"session": ["1", "2"], "person": ["ana", "bob"]}),
        ("**/{age}-{person:letters}_{shot}.PNG", {"age": ["31", "45"], "shot": ["a", "b"]}),
        ("*/{person}/{age}-{person}_{shot}", {"person": ["ana", "bob"], "shot": ["a", "b"]}),
        (r"(?P<age>\d+)-(?P<person>[a-z]+)", {"age": ["31", "45"], "person": ["ana", "bob"]}),
        (r"/([a-z]{3})/", {"person": ["ana", "bob"]}),
    ],
)
def test_a_patterns_fields_are_columns(tmp_path, pattern, columns):
    folder = write_named(tmp_path, ["1/ana/31-ana_a.png", "2/bob/45-bob_b.png", "logo.png"])
    faces = load_dataset(folder, pattern=pattern)
    assert {name: faces.columns[name].tolist() for name in columns} == columns
    assert (faces.ages is not None) == ("age" in pattern)
    assert list(faces.left_out) == ["logo.png"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{person}_*", "{person} could be `ana_lee` or `ana`"),
        ("{person}/*", "No path in .* fits"),
        ("*/*", "no template or regular expression"),
        ("{name}_*_*", "has no person"),
        ("{split}_{person}_*", "the split is `ana`"),
    ],
)
def test_a_pattern_that_does_not_settle_it_is_refused(tmp_path, pattern, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write_named(tmp_path, ["ana_lee_1.png", "bob_kim_1.png"]), pattern=pattern)


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        (["Test/Val/1", "train/bob/1", "train/Val/1"], None),
        (["bob/train/1", "Val/train/1", "Val/val/1"], None),
        (["test/Val_1.png", "train/bob_1.png", "train/Val_2.png"], None),
        (["test/Val_1.png", "train/bob_1.png", "train/Val_2.png"], "/([A-z]+)_"),
        (["test/Val/1", "train/bob/1", "train/Val/1", "val/bob/1"], None),
        (
            ["test_set/Val/1", "training_set/bob/1", "training_set/Val/1", "dev/bob/1"],
            "{split}/{person}/*",
        ),
    ],
)
def test_train_and_test_folders_are_a_split_and_validation_is_no_test(tmp_path, names, pattern):
    faces = load_dataset(write_named(tmp_path, names), pattern=pattern)
    sides = sorted(zip(faces.labels, faces.in_training, strict=True))
    assert sides == [("Val", False), ("Val", True), ("bob", True)]
    assert list(faces.left_out) == names[3:]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "holds no usable images"),
        (["Ana_1.jpg", "ana_2.jpg", "bob_1.jpg"], "both `Ana` and `ana`"),
        (["train/ana/1", "test/bob/1"], "does not train on: bob"),
    ],
)
def test_unusable_data_gets_one_line(tmp_path, names, message):
    with pytest.raises(ValueError, match=message) as caught:
        load_dataset(write_named(tmp_path, names))
    assert "\n" not in str(caught.value)


def test_every_file_is_accounted_for(tmp_path):
    folder = write_people(tmp_path, people=2, shots=2)
    write_named(
        folder, ["stray.jpg", "p0/.thumb.png", "p0/9.pgm.bad", "p0/yaleB01_P00_Ambient.pgm"]
    )
    save(orl_faces()[0, 0, ::3, ::3], folder / "p0/again.bmp")
    save(orl_faces()[1, 5], folder / "p1/big.png")
    save(orl_faces()[1, 6, ::2, ::2], folder / "p1/big_2.png")
    (folder / "p0/loop").symlink_to(folder)
    faces = load_dataset(folder)
    assert len(faces.images) == 6
    assert faces.left_out == {
        "p0/.thumb.png": "hidden",
        "p0/9.pgm.bad": "marked as bad",
        "p0/again.bmp": "the same picture as p0/0.png",
        "p0/yaleB01_P00_Ambient.pgm": "the empty scene of Extended Yale B",
        "stray.jpg": "not in a person's folder",
    }


@pytest.mark.parametrize("name", ["ORL", "orl"])
def test_a_local_folder_comes_before_the_packaged_set(tmp_path, monkeypatch, name):
    write_people(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert [len(load_dataset(path).images) for path in (name, f"./{name}")] == [24, 24]
    assert len(load_dataset("tksdl:orl").images) == 400


@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes, base64.b16encode])
@pytest.mark.parametrize("length", [500, 6000])
def test_a_picture_given_as_a_path_gets_one_short_line(encode, length):
    text = encode(orl_faces()[0, 0].tobytes()[:length]).decode()
    for read in (load_dataset, lambda text: FaceRecognizer().fit([text, "a.png"], [0, 1])):
        with pytest.raises(InputError) as caught:
            read(text)
        assert len(str(caught.value)) < 300


@pytest.mark.parametrize("place", ["faces.png", "p0/faces.png"])
def test_a_contact_sheet_is_not_written_among_the_data(tmp_path, place):
    write_people(tmp_path / "set")
    done = tksdl(tmp_path, "inspect", "set", "--contact-sheet", f"set/{place}", succeeds=False)
    assert "be taken for a face" in done.stderr
    assert not (tmp_path / "set" / place).exists()
