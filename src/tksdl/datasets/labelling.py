"""Who is in each file of a folder or archive, from its path."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from tksdl.datasets import ar, feret
from tksdl.datasets.entries import TRAINING_WORDS, Entry, File, LeftOut
from tksdl.errors import InputError

_FG_NET = re.compile(r"(?P<person>\d{3})A(?P<age>\d\d)[a-z]?\.\w+", re.IGNORECASE)
_SHOT_NUMBER = re.compile(r"(?<=.)([-_ .#]+\d+[a-z]?|[-_ ]*\(\d+\))$")
_SEPARATOR = re.compile(r"[-_ .]+")


def label(
    entries: list[Entry], others: list[File], pattern: str | None, left_out: LeftOut
) -> list[Entry]:
    """Try the user's pattern, then the names of known sets, then sub-folders, then file names."""
    entries = _with_sides(entries)
    if pattern:
        return _matched(entries, [re.search(pattern, entry.name) for entry in entries], left_out)
    for known in (ar.NAME, feret.NAME, _FG_NET):
        matches = [known.fullmatch(entry.name.rpartition("/")[2]) for entry in entries]
        if sum(map(bool, matches)) > 0.9 * len(entries):
            entries = [
                replace(e, label=e.label.upper()) for e in _matched(entries, matches, left_out)
            ]
            return feret.complete(entries, others, left_out) if known is feret.NAME else entries
    return _by_layout({entry: _parts_without_side(entry) for entry in entries}, left_out)


def _side(folders: Iterable[str]) -> bool | None:
    return next((TRAINING_WORDS[f.lower()] for f in folders if f.lower() in TRAINING_WORDS), None)


def _with_sides(entries: list[Entry]) -> list[Entry]:
    """Folders such as `train` and `test` are a fixed split, if every nested image lies in one."""
    sides = [_side(entry.name.split("/")[:-1]) for entry in entries]
    nested = {side for side, entry in zip(sides, entries, strict=True) if "/" in entry.name}
    if nested != {True, False}:
        return entries
    return [replace(entry, in_training=side) for entry, side in zip(entries, sides, strict=True)]


def _parts_without_side(entry: Entry) -> tuple[str, ...]:
    *folders, name = entry.name.split("/")
    return *(f for f in folders if entry.in_training is None or _side([f]) is None), name


def _matched(
    entries: list[Entry], matches: list[re.Match[str] | None], left_out: LeftOut
) -> list[Entry]:
    labelled = []
    for entry, match in zip(entries, matches, strict=True):
        if match is None:
            left_out[entry.name] = "its name does not match the pattern"
            continue
        fields = match.groupdict()
        age = fields.get("age") or ""
        person = fields.get("person", "" if match.re.groupindex.get("age") == 1 else match[1])
        labelled.append(
            replace(entry, label=person or "", age=float(age) if age.isdecimal() else None)
        )
    return labelled


def _by_layout(
    paths: dict[Entry, tuple[str, ...]], left_out: LeftOut, above: str = ""
) -> list[Entry]:
    nested = {entry: parts for entry, parts in paths.items() if len(parts) > 1}
    loose, folders = (
        [entry for entry in paths if entry not in nested],
        {p[0] for p in nested.values()},
    )
    if len(loose) > len(nested):
        left_out.sift(list(nested), lambda _: "in a sub-folder, while most images are not")
        people = _from_names([PurePosixPath(entry.name).stem for entry in loose])
        if above and len(set(people)) == len(people):  # ana/1.jpg and ana/2.jpg are not two people.
            people = [above] * len(people)
        return [replace(entry, label=person) for entry, person in zip(loose, people, strict=True)]

    left_out.sift(loose, lambda _: "not in a person's folder")
    if len(folders) == 1:
        return _by_layout(
            {entry: parts[1:] for entry, parts in nested.items()}, left_out, min(folders)
        )
    return [replace(entry, label=parts[0]) for entry, parts in nested.items()]


def _from_names(stems: list[str]) -> list[str]:
    """The person at the start of each name: the first word, or all before the shot's number."""
    whole = [_SHOT_NUMBER.sub("", stem) for stem in stems]
    numbered = sum(name != stem for name, stem in zip(whole, stems, strict=True))
    if 2 * numbered < len(stems) and not any(map(_SEPARATOR.search, whole)):
        bare = [name.rstrip("0123456789") for name in whole]  # ana1 and bob1, but not s1 and s2
        return bare if len(set(bare)) > 1 and min(map(len, bare)) > 1 else whole

    words = {name: [*_SEPARATOR.split(name, maxsplit=1), ""][:2] for name in whole}
    first_words = {first for first, _ in words.values()}
    if len(first_words) == len(words):
        return whole
    if len(first_words) == 1:  # A word that all share, as in person_01_happy, says nothing.
        rests = _from_names([f"{words[name][1] or name}_0" for name in whole])
        return [f"{min(first_words)}_{rest}" for rest in rests]
    # The rest is a condition, not a surname, if the first word is a code or all of them recur.
    sharing = Counter(rest for _, rest in words.values())
    if min(sharing.values()) > 1 or all(re.search(r"\d", first) for first in first_words):
        return [words[name][0] for name in whole]
    repeated = Counter(first for first, _ in words.values()).most_common(1)[0][0]
    one, other, *_ = (name for name, (first, _) in words.items() if first == repeated)
    raise InputError(
        f"`{one}` and `{other}` could be one person or two. Give a pattern: "
        r"'^([^_ .-]+)' for one, or '^(.+?)[_ (-]*[0-9)]*\.\w+$' for two."
    )
