"""Text files that name images: plain lists, such as FERET's gallery, and LFW's pairs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from tksdl.arrays import Array, Indices
from tksdl.errors import InputError
from tksdl.text import natural_list, user_path

_PAIR = "Write `name 1 2` for one person's images, and `name 1 other 2` for two people's."


def read_lines(path: str) -> dict[int, str]:
    """Those that say something, by their number."""
    try:
        lines = user_path(path).read_text(encoding="utf-8-sig").replace("\\", "/").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). Name a UTF-8 text file.") from None
    return {number: line.strip() for number, line in enumerate(lines, start=1) if line.strip()}


def listed(path: str, names: Sequence[str], left_out: Iterable[str] = ()) -> Array:
    """A mask over the names. A line gives an image's path, file name, or that without suffixes.

    Failing that, each of its words does so under any suffix, as in FERET's lists.
    """
    places = defaultdict(list)
    for place, name in enumerate(everything := [*names, *left_out]):
        file = name.rpartition("/")[2]
        for form in {name, file, _bare(file)}:
            places[form].append(place)
    mask, missing = np.zeros(len(everything), bool), []
    for line in read_lines(path).values():
        line = line.removeprefix("./")
        words = [line] if line in places or "/" in line else list(map(_bare, line.split()))
        if not all(word in places for word in words):
            missing.append(line)
        mask[[place for word in words for place in places.get(word, ())]] = True
    if missing:
        raise InputError(
            f"{path} lists missing images: {natural_list(missing)}. Correct or remove them."
        )
    return mask[: len(names)]


def _bare(file: str) -> str:
    return file.partition(".")[0]


def read_pairs(path: str) -> list[tuple[int, tuple[str, int], tuple[str, int]]]:
    """Each pair's fold, and its two images as a person and a number."""
    split = {n: re.split(r" *[\t,;][\t,; ]*", line) for n, line in read_lines(path).items()}
    rows = {n: [w for w in (ws if len(ws) > 1 else ws[0].split()) if w] for n, ws in split.items()}
    rows = {number: words for number, words in rows.items() if words}
    header = rows.pop(min(rows, default=0), [])
    if len(header) != 2 or not all(map(str.isdecimal, header)) or int(header[0]) < 2:
        raise InputError(
            f"{path} starts with `{' '.join(header)}`. Start it with the number of folds, two or "
            "more, and of each fold's pairs of either kind, as in `10 300`."
        )
    folds, each = map(int, header)
    if len(rows) != 2 * folds * each or not each:
        raise InputError(
            f"{path} has {len(rows):,} pairs, but its first line promises {2 * folds * each:,}. "
            "Correct one of the two."
        )
    pairs = []
    for place, (number, words) in enumerate(rows.items()):
        words = [*words[:2], words[0], words[2]] if len(words) == 3 else words
        if len(words) != 4 or not (words[1] + words[3]).isdecimal():
            raise InputError(f"{path}, line {number}, is no pair. {_PAIR}")
        pairs.append((place // (2 * each), (words[0], int(words[1])), (words[2], int(words[3]))))
    if len({(fold, first[0] == second[0]) for fold, first, second in pairs}) < 2 * folds:
        raise InputError(f"{path} has a fold with only one kind of pair. {_PAIR}")
    return pairs


def paired(path: str, names: Sequence[str], labels: Sequence[str]) -> Indices:
    """Each pair's fold, and its two places among the names. A file's name ends in its number."""
    places = defaultdict(list)
    for place, (name, label) in enumerate(zip(names, labels, strict=True)):
        if ending := re.search(r"(\d+)(\.[A-Za-z]\w*)*$", name):
            places[label, int(ending[1])].append(place)
    pairs = read_pairs(path)
    for person, number in (image for _, *both in pairs for image in both):
        if len(found := places[person, number]) != 1:
            files = natural_list(names[place] for place in found) or "no file"
            raise InputError(
                f"{path} names image {number} of {person}, which is {files}. Give that person "
                "exactly one file whose name ends in the number."
            )
    return np.array([(fold, *places[first], *places[second]) for fold, first, second in pairs])
