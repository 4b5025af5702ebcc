"""Fill each image's columns from its path."""

from tksdl.datasets.columns import SIDES, are_sides, checked
from tksdl.datasets.decoding import SUFFIXES
from tksdl.datasets.entries import Entry, LeftOut
from tksdl.datasets.known import known_columns
from tksdl.datasets.layouts import Layout
from tksdl.datasets.questions import which_pattern
from tksdl.errors import InputError
from tksdl.patterns import Fields, Pattern
from tksdl.settings.datasets import Dataset


def label(
    entries: list[Entry], dataset: Dataset, left_out: LeftOut, lone: bool = False
) -> list[Entry]:
    """By the user's word, or else by the names of a known set, or else by the layout."""
    known = known_columns(entries)
    if dataset.person:
        found = {entry: {"person": dataset.person} for entry in entries}
        reason = ""
    elif dataset.pattern:
        found = _matches(Pattern.of(dataset.pattern), entries, dataset.path)
        reason = "its name does not match the pattern"
    elif known:
        found = _named_by_folder(known)
        reason = "not named as the rest of this set is"
    else:
        layout = Layout(dataset.path, list(map(_unpacked_name, entries)), SUFFIXES, lone)
        found = _matches(pattern := layout.only_pattern(), entries, dataset.path)
        reason = "not in a person's folder" if pattern.is_template else "apart from the others"
    entries = left_out.sift(entries, lambda entry: None if entry in found else reason)
    sides = _sides(entries, found)
    return [_filled(e, known.get(e, {}) | sides.get(e, {}) | found[e]) for e in entries]


def _unpacked_name(entry: Entry) -> str:
    return str(getattr(entry.source, "path", entry.name))


def _matches(pattern: Pattern, entries: list[Entry], place: str) -> dict[Entry, Fields]:
    found = {}
    for entry in entries:
        name = _unpacked_name(entry)
        stem, dot, suffix = name.rpartition(".")
        if pattern.text.endswith("}") and f"{dot}{suffix}".lower() in SUFFIXES:
            name = stem  # A field at the end is not meant to take the suffix.
        readings = pattern.readings(name) or pattern.readings(entry.name)
        if len(readings) > 1:
            column = next(key for key in readings[0] if readings[0][key] != readings[1][key])
            raise which_pattern(
                f"In {entry.place}, {{{column}}} could be `{readings[0][column]}` or "
                f"`{readings[1][column]}`.",
                list(map(_unpacked_name, entries)),
                place,
            )
        if readings:
            found[entry] = readings[0]
    if not found:
        raise which_pattern(
            f"No path in {place} fits `{pattern.text}`. They are like {entries[0].name}.",
            list(map(_unpacked_name, entries)),
            place,
        )
    return found


def _named_by_folder(known: dict[Entry, Fields]) -> dict[Entry, Fields]:
    """People who have one folder each are called as that is."""
    folders = {entry: ["", *entry.name.split("/")][-2] for entry in known}
    pairs = {(folders[entry], fields["person"]) for entry, fields in known.items()}
    one_each = len(pairs) == len(dict(pairs)) == len({person for _, person in pairs}) > 1
    return {e: {"person": folders[e] if one_each else known[e]["person"]} for e in known}


def _sides(entries: list[Entry], found: dict[Entry, Fields]) -> dict[Entry, Fields]:
    """A level of folders such as `train` and `test` is a fixed split, unless it is the person."""
    folders = [entry.name.split("/")[:-1] for entry in entries]
    people = tuple(found[entry].get("person") for entry in entries)
    for paths in (folders, [path[::-1] for path in folders]):
        for level in zip(*paths, strict=False):
            if are_sides(level) and level != people:
                sides = [{"split": SIDES[folder.lower()]} for folder in level]
                return dict(zip(entries, sides, strict=True))
    return {}


def _filled(entry: Entry, fields: Fields) -> Entry:
    if not fields.get("age", "0").replace(".", "", 1).isdecimal():
        fields = fields | {"age": ""}
    try:
        return entry.with_columns(checked(fields))
    except ValueError as fault:
        raise InputError(f"{entry.place}: {fault}, or rename that field of the pattern.") from None
