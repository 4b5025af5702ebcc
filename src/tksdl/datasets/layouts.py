"""The pattern that a folder's paths follow. Where several are plausible, the user is asked.

docs/your-data.md gives these rules in words.
"""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from tksdl.datasets.columns import SIDES, are_sides
from tksdl.datasets.names import before_shot, flat_expression, is_no_name
from tksdl.datasets.questions import which_pattern
from tksdl.errors import InputError
from tksdl.patterns import Pattern


@dataclass(frozen=True)
class Layout:
    place: str
    names: list[str]  # of its images, less any suffix of compression
    suffixes: set[str]  # of image files
    lone: bool = False  # whether a folder of one person is to be expected

    def only_pattern(self) -> Pattern:
        """Go down through the levels that hold one folder, or the sides of a split."""
        paths, level = [name.split("/") for name in self.names], 0
        while True:
            here = [path for path in paths if len(path) == level + 1]
            below = [path for path in paths if len(path) > level + 1]
            if _are_strays(below, here):
                return self._by_file_names(here, level)
            if not _are_strays(here, below):
                raise self._question(
                    f"images both in folders and beside them, as in {_shown(here)}"
                )
            paths, folders = below, {path[level] for path in below}
            if len(folders) > 1 and not are_sides(folders):
                return self._by_folders(paths, level)
            level += 1

    def _by_folders(self, paths: list[list[str]], level: int) -> Pattern:
        deepest = max(paths, key=len)
        if not _adds_nothing([path[level:-1] for path in paths]):
            levels = "two" if len(deepest) == 3 else "several"
            raise self._question(f"{levels} levels of folders, as in {_shown([deepest])}")
        if all(is_no_name(path[level]) for path in paths):
            raise self._question(f"folders that seem to be no people, as in {_shown(paths)}")
        if _names_disagree([(path[level], path[-1]) for path in paths]):
            raise self._question(f"names both on folders and on files, as in {_shown(paths)}")
        return Pattern.of("*/" * level + "{person}/**")

    def _by_file_names(self, paths: list[list[str]], level: int) -> Pattern:
        files = [PurePosixPath(path[-1]) for path in paths]
        # `subject03.happy` has a condition for a suffix, but `ana.lee` may be a whole name.
        plain = all(
            re.fullmatch(r"|\.\d+", file.suffix)
            or file.suffix.lower() in self.suffixes
            or file.stem[-1].isdigit()
            for file in files
        )
        expression = flat_expression([file.name for file in files]) if plain else None
        if expression and not _may_be_a_person(paths, level, expression):
            return Pattern.of(rf"^(?:[^/]+/){{{level}}}{expression}")
        if self.lone and level and not is_no_name(paths[0][level - 1]):
            return Pattern.of("*/" * (level - 1) + "{person}/*")
        raise self._question(
            f"file names that do not plainly tell people apart, as in {_shown(paths)}"
        )

    def _question(self, cause: str) -> InputError:
        return which_pattern(f"{self.place} has {cause}.", self.names, self.place)


def _shown(paths: list[list[str]]) -> str:
    return "/".join(paths[0])


def _are_strays(few: list[list[str]], rest: list[list[str]]) -> bool:
    return 10 * len(few) <= len(rest) or (len(few) == 1 and len(rest) > 3)


def _adds_nothing(folders: list[list[str]]) -> bool:
    """Whether the levels below the first folder cannot be people."""
    if len({len(path) for path in folders}) > 1:  # an odd sub-folder beside a person's own images
        direct = [path[0] for path in folders if len(path) == 1]
        return (
            2 * len(direct) > len(folders)
            and set(direct) == {path[0] for path in folders}
            and not any(folder.lower() in SIDES for path in folders for folder in path[1:])
        )
    first, *lower = zip(*folders, strict=True)
    return all(
        level == first or are_sides(level) or (len(set(level)) == 1 and is_no_name(level[0]))
        for level in lower
    )


def _names_disagree(files: list[tuple[str, str]]) -> bool:
    """Whether the files are named as a flat folder's are, but after others than their folders."""
    named = [(folder, before_shot(file)) for folder, file in files]
    others = [
        (folder, name)
        for (folder, name), (_, file) in zip(named, files, strict=True)
        if name != PurePosixPath(file).stem
        and folder.casefold() not in file.casefold()
        and not is_no_name(name)
    ]
    folders, names = ({pair[side] for pair in others} for side in (0, 1))
    # As in `Ana Lee/alee_1.jpg`. With two folders, that could be chance.
    nicknames = 2 < len(set(others)) == len(folders) == len(names)
    worded = any(name[0].isalpha() for name in names)
    return 2 * len(others) > len(files) and len(names) > 1 and worded and not nicknames


def _may_be_a_person(paths: list[list[str]], level: int, expression: str) -> bool:
    """A lone folder in which no name recurs, as in `ana/happy.jpg` and `ana/sad.jpg`."""
    people = {Pattern.of(expression).readings(path[-1])[0]["person"] for path in paths}
    folders = {folder for path in paths for folder in path[:level]}
    return len(people) == len(paths) and not all(map(is_no_name, folders))
