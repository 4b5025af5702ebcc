"""Ask which reading of a data set is meant."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from tksdl.datasets.columns import are_sides
from tksdl.datasets.names import BEFORE_SHOT, WORD, before_shot, is_no_name
from tksdl.errors import InputError
from tksdl.patterns import Pattern
from tksdl.text import counted, natural_list


def people_found(people: Sequence[str]) -> str:
    return f"{counted(len(set(people)), 'person', 'people')}: {natural_list(people)}"


def which_pattern(cause: str, names: list[str], place: str) -> InputError:
    """Each reading of the paths, with the flag that chooses it and the people that it finds."""
    readings: dict[tuple[tuple[str, str], ...], tuple[str, str]] = {}
    for text in _candidates(names):
        found = [Pattern.of(text).readings(name) for name in names]
        people = [fields[0]["person"] for fields in found if fields]
        if people and all(len(fields) < 2 for fields in found):
            lost = len(names) - len(people)
            outcome = people_found(people)
            outcome += f"; {counted(lost, 'image')} left out" if lost else ""
            key = tuple((f[0]["person"], f[0].get("split", "")) for f in found if f)
            readings.setdefault(key, (f"--pattern {shlex.quote(text)}", outcome))
    choices = list(readings.values())
    if not any("/" in name for name in names):
        person = PurePosixPath(place).stem or "NAME"
        choices.append((f"--person {shlex.quote(person)}", f"1 person: {person}"))
    return choices_error(f"{cause} Say which is the person:", choices)


def choices_error(heading: str, choices: list[tuple[str, str]]) -> InputError:
    width = max((len(flag) for flag, _ in choices), default=0)
    return InputError("\n".join([heading, *(f"  {flag:{width}}  {to}" for flag, to in choices)]))


def _candidates(names: list[str]) -> Iterable[str]:
    paths = [name.split("/") for name in names]
    depths = Counter(map(len, paths))
    depth = max(depths, key=lambda depth: (depths[depth], depth))
    *levels, files = zip(*(path for path in paths if len(path) == depth), strict=True)
    sides = [place for place, level in enumerate(levels) if are_sides(level, loosely=True)][:1]

    def template(person: int, last: str) -> str:
        fields = {place: f"{{group{place + 1 if place else ''}}}" for place in range(person)}
        fields |= dict.fromkeys(sides, "{split}") | {person: "{person}"}
        return "/".join([*(fields.get(place, "*") for place in range(len(levels))), last])

    yield from (template(place, "*") for place in range(len(levels)))
    if len(depths) > 1:
        yield from ("{person}/**", "**/{person}/*")
    lone = all(len(set(level)) == 1 for level in levels)
    if lone or any(file[0].isalpha() and not is_no_name(file) for file in files):
        yield from (template(len(levels), last) for last in _file_templates(files))
    if (lone and len(set(map(before_shot, files))) > 1) or 1 in depths:
        yield from (BEFORE_SHOT, r"([^\W_]+)[^/]*$")


def _file_templates(files: Sequence[str]) -> Iterable[str]:
    """For the commonest shape of name: all but its number, and then each word."""
    shapes = Counter(WORD.sub("*", file) for file in files)
    shape = max(shapes, key=shapes.__getitem__)
    stem, suffix = (shape[:-2], ".*") if shape.endswith(".*") else (shape, "")
    before, _, after = stem.rpartition("*")
    if "*" in before:
        yield f"{{person}}{before.rpartition('*')[2]}{{shot:number}}{after}{suffix}"
    for word in re.finditer(r"\*", before):
        if word.start():
            yield f"{stem[: word.start()]}{{person}}{stem[word.end() :]}{suffix}"
        else:
            yield "{person:word}*" if len(shapes) > 1 else f"{{person}}{stem[1:]}{suffix}"
    if "*" in before and not all(re.search(r"\d\W*(\.\w+)?$", file) for file in files):
        yield f"{before}{{person}}{after}{suffix}"
    if "*" not in before:
        yield f"{{person:letters}}{{shot:number}}{suffix}"
    if "*" not in before or len(set(map(before_shot, files))) in (1, len(files)):
        yield f"{{person}}{suffix}"
