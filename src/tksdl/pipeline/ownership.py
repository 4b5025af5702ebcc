"""Which files in `results` are ours to overwrite or delete, and the lock on that folder.

A ledger lists each output that we wrote, with its SHA-256 and its key. A step in the cache is ours
if our logs name it: the cache may be a link to a folder that others use too.
"""

import atexit
import errno
import fcntl
import hashlib
import json
import os
import re
import socket
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import psutil

from tksdl.atomic import PARTIAL, replacing
from tksdl.errors import InputError
from tksdl.pipeline.stage import CACHE, RESULTS
from tksdl.text import natural_list

LEDGER = RESULTS / ".written-by-tksdl"
REQUEST = "logs/request.json"  # what the last run asked for, even if it was killed
_HEADER = {"format_version": 1}
_STEP = re.compile(r"[\w-]+-[0-9a-f]{12}")
_PIECE = r"\d+-\d+(_\d+-\d+)?"
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
Entry = dict[str, Any]


def enter(written: Mapping[Path, Path], key: str) -> None:
    """Note temporary files before they get their names, so that a kill leaves none unlisted."""
    lines = (json.dumps(_entry(path, key) | {"file": str(name)}) for name, path in written.items())
    with LEDGER.open("a", encoding="utf-8") as ledger:
        ledger.write("".join(f"\n{line}" for line in lines))


def _entry(path: Path, key: str | None) -> Entry:
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return {"file": str(path), "key": key, "sha256": sha256, "stat": _stat(path)}


def _stat(path: Path) -> list[int]:
    return [path.stat().st_size, path.stat().st_mtime_ns]


class Ledger:
    """What an experiment's folder holds of ours. `names` are globs for all that we could write."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self.folder, self.entries = folder, list(_read_ledger())
        self.is_listed = {"folder": str(folder)} in self.entries
        # Results of release 0.1.0 have no ledger. Their record vouches for them.
        self.is_ours = self.is_listed or any(_runs(folder))
        self.adopted = [
            path
            for name in (names if self.is_ours and not self.is_listed else ())
            for path in Path().glob(name)
            if path.is_file() and (path.name != "run.json" or _read_run(path))
        ]
        self.entries += [_entry(path, None) for path in self.adopted]

    def key_of(self, path: Path) -> str | None:
        entry = self._entry_of(path)
        return (entry and entry["key"]) or None

    def check(self, outputs: Iterable[Path], logs: Iterable[Path]) -> None:
        others = [path for path in outputs if os.path.lexists(path) and not self._entry_of(path)]
        others += [path for path in logs if not self.is_ours and os.path.lexists(path)]
        if LEDGER.exists() and _HEADER not in self.entries:
            others.append(LEDGER)
        if others:
            raise InputError(
                f"{natural_list(map(str, others))}: tksdl did not write this, or it was changed "
                "since, so it will not be overwritten. Move it away, or run in another folder."
            )

    def save(self, private: Iterable[str]) -> None:
        """Drop the entries of what is gone, and shield what an earlier release left readable."""
        files = sorted({Path(entry["file"]) for entry in self.entries if "file" in entry})
        folders = sorted({str(self.folder), *(e["folder"] for e in self.entries if "folder" in e)})
        kept = [_HEADER, *({"folder": folder} for folder in folders)]
        kept += [entry | {"stat": _stat(f)} for f in files if (entry := self._entry_of(f))]
        write_if_changed(LEDGER, "\n".join(map(json.dumps, kept)))
        if self.is_ours and not self.is_listed:
            shielded = {path for name in private for path in Path().glob(name)} & {*self.adopted}
            for path in [*shielded, *(file for step in _own_steps() for file in _own_files(step))]:
                path.chmod(0o600)

    def _entry_of(self, path: Path) -> Entry | None:
        entries = [e for e in reversed(self.entries) if e.get("file") == str(path)]
        if not entries or not path.is_file():
            return None
        if entries[0]["stat"] != _stat(path):
            now = _entry(path, None)
            entries = [e for e in entries if e["sha256"] == now["sha256"]]
            self.entries += [entry | {"stat": now["stat"]} for entry in entries[:1]]
        return next(iter(entries), None)


def _read_ledger() -> Iterator[Entry]:
    for line in LEDGER.read_bytes().splitlines() if LEDGER.is_file() else ():
        with suppress(ValueError):  # A full disk may tear a line.
            if isinstance(entry := json.loads(line), dict):
                yield entry


def _read_run(path: Path) -> Entry | None:
    with suppress(OSError, ValueError):
        run = json.loads(path.read_bytes())
        if isinstance(run, dict) and run.keys() >= {
            "format_version",
            "results",
            "sweeps",
            "poster",
        }:
            return run
    return None


def _runs(folder: Path) -> Iterator[Entry]:
    return filter(None, (_read_run(folder / name) for name in ("run.json", REQUEST)))


def write_if_changed(path: Path, text: str) -> None:
    if not path.is_file() or path.read_bytes() != text.encode():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, private=True) as temporary:
            temporary.write_text(text, encoding="utf-8")


def _own_steps() -> list[Path]:
    logs = ((log.parent.name, log.name.removesuffix(".log")) for log in RESULTS.glob("logs/*/*"))
    steps = (CACHE / stage / step for stage, step in logs if _STEP.fullmatch(step))
    return [step for step in steps if step.is_dir()]


def _own_files(step: Path) -> list[Path]:
    ours = re.compile(rf"({_PIECE}|{re.escape(step.parent.name)})\.h5|account\.json|{PARTIAL}")
    return [file for file in step.iterdir() if ours.fullmatch(file.name) and file.is_file()]


def prune() -> None:
    """Delete the cached steps that no experiment's last run uses, and what killed jobs left."""
    runs = {folder: [*_runs(folder)] for folder in (RESULTS, *RESULTS.glob("*/"))}
    used = json.dumps([run for each in runs.values() for run in each])
    for step in _own_steps() if any(runs.values()) else ():
        is_used = json.dumps(str(step)) in used
        for file in _own_files(step):
            if not is_used or re.fullmatch(PARTIAL, file.name):
                file.unlink()
        with suppress(OSError):  # It still holds something.
            step.rmdir()
    places = ("", "logs/", "tables/", "data/", "export/", "figures/*/")
    for folder in filter(runs.get, runs):
        for file in (file for place in places for file in folder.glob(f"{place}.*")):
            if re.fullmatch(PARTIAL, file.name):
                file.unlink()


@cache
def lock() -> IO[str]:
    """Hold `results` until this process ends. Unlike Snakemake's lock, this one dies with it."""
    CACHE.mkdir(parents=True, exist_ok=True)
    file = (CACHE / ".lock").open("a")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise _busy("Wait for it, or run in another folder.") from None
        _lock_by_note(CACHE.absolute() / ".locked-by")
    return file


def _lock_by_note(note: Path) -> None:
    """For a file system without `flock`. Only the holder's own host can tell that it has died."""
    with suppress(FileNotFoundError):
        host, _, process = note.read_text().rpartition(" ")
        if host != socket.gethostname() or psutil.pid_exists(int(process)):
            raise _busy(f"It is process {process} on {host}. If that has ended, delete {note}.")
        note.unlink()
    try:
        with note.open("x") as file:
            file.write(f"{socket.gethostname()} {os.getpid()}")
    except FileExistsError:
        raise _busy("Wait for it, or run in another folder.") from None
    atexit.register(note.unlink, missing_ok=True)


def _busy(remedy: str) -> InputError:
    return InputError(f"Another run is writing {RESULTS.resolve()}. {remedy}")
