"""A run overwrites and deletes only what it wrote, and keeps faces and names to their owner."""

import fcntl
import json
import shutil
import socket

import pytest
from support import snapshot, tksdl

NO_FLOCK = """
import errno, fcntl
def flock(*_):
    raise OSError(errno.ENOLCK, "No locks available")
fcntl.flock = flock
"""


def write(file, text="theirs"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize(
    ("name", "experiment"),
    [("run.json", None), ("tables/summary.txt", None), ("x/logs/scores.log", "x")],
)
def test_anothers_file_under_our_name_stops_the_run_before_it_writes(project, name, experiment):
    write(project.results / name, '{"results": []}')
    before = snapshot(project.results)
    refusal = project.run(succeeds=False, experiment=experiment).stderr
    assert f"results/{name}: tksdl did not write this" in refusal
    assert snapshot(project.results) == before


def test_a_table_that_was_edited_is_no_longer_ours(finished):
    edited = write(finished.results / "tables/crr.tex")
    assert "crr.tex: tksdl did not" in finished.run("tables", succeeds=False, splits=2).stderr
    assert edited.read_text() == "theirs"


def test_a_bare_prune_keeps_the_last_run_and_all_that_is_anothers(finished):
    (abandoned,) = finished.stored("codes")
    finished.run("tables", recipes=[{"n_atoms": 2}])
    scratch = (finished.results / "cache").rename(finished.folder / "scratch")
    (finished.results / "cache").symlink_to(scratch)
    for name in ("bert/run1/weights.bin", "codes/other-0123456789ab/0-3.h5", "a/.b.partial.h5"):
        write(scratch / name)
    write(abandoned.with_name("notes.txt"))
    write(finished.results / "other/run.json", "[]")
    leftover = write(finished.results / "tables/.crr.0123abcd.partial.csv")

    before = snapshot(scratch) | snapshot(finished.results)
    tksdl(finished.folder, "run", "prune")
    after = snapshot(scratch) | snapshot(finished.results)
    assert after.items() <= before.items()
    lost = {path.parts[-3] for path in before.keys() - after.keys() - {leftover} if path.suffix}
    assert lost == {"codes", "predictions"}
    assert not abandoned.exists()
    assert not leftover.exists()
    assert not finished.jobs("tables", recipes=[{"n_atoms": 2}])


def test_results_from_before_the_ledger_are_ours_and_become_private(finished):
    (finished.results / ".written-by-tksdl").unlink()
    for name in ("run.json", "logs/request.json"):
        run = json.loads((finished.results / name).read_text())
        keys = {key: run[key] for key in ("config", "results", "sweeps", "poster")}
        write(finished.results / name, json.dumps(keys | {"format_version": 1}))
    (images,) = finished.stored("images")
    images.chmod(0o644)
    finished.run("tables", splits=2)
    assert set(finished.table().splits) == {2}
    assert images.stat().st_mode & 0o077 == 0


def test_whatever_names_a_person_is_readable_by_its_owner_alone(undisturbed):
    files = [file for file in undisturbed.results.rglob("*") if file.is_file()]
    naming = [file for file in files if b"p5" in file.read_bytes() or file.suffix == ".h5"]
    assert {"images.h5", "account.json", "run.json", "faces.txt"} <= {file.name for file in naming}
    assert {file.stat().st_mode & 0o077 for file in naming} == {0}


def test_a_second_run_in_one_folder_is_refused(project):
    with write(project.results / "cache/.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another run" in project.run(succeeds=False).stderr
    assert not (project.results / "run.json").exists()


def test_a_machine_with_no_flock_and_no_home(finished):
    write(finished.folder / "site/sitecustomize.py", NO_FLOCK)
    finished.environment = {"PYTHONPATH": str(finished.folder / "site")}
    finished.environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], "/dev/null/home")
    note = write(finished.results / "cache/.locked-by", "elsewhere 1")
    assert f"delete {note}" in finished.run("tables", succeeds=False).stderr

    note.write_text(f"{socket.gethostname()} {2**22 + 1}")  # a dead run of this host
    shutil.rmtree(finished.results / "tables")
    assert "CRR (%)" in finished.run("tables").stdout
    assert not note.exists()
