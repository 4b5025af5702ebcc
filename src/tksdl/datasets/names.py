"""What can be a person's name, and where it stands in a file's name."""

import re

from tksdl.patterns import Pattern

# What devices call pictures, and what people sort them by. None of it is a name.
_NOT_A_NAME = re.compile(
    r"((img|image|photo|foto|pic|picture|dsc[nf]?|pxl|dcim|face|frame|scan|shot|screenshot|capture"
    r"|snapshot|whatsapp|sample|file|doc|logo|crop|cropped|raw|session|sess|camera|cam|batch|group"
    r"|fold|set|(fe)?male|(wo)?m[ae]n|train|training|test|testing|probe|gallery)s?\d*"
    r"|day\d+|(19|20)\d\d([01]\d[0-3]\d\w*)?)",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"([a-z]|subject|subj|person|id|user|student|employee|patient)[-_ ]?\d{1,5}", re.IGNORECASE
)
WORD = re.compile(r"[^\W_]+")
_SHOT = r"(?:[-_ .#]+\d+[a-z]?)?(?:[-_ ]*\(\d+\))?"
_SUFFIX = r"(?:\.[A-Za-z]\w*)?$"
BEFORE_SHOT = rf"([^/]+?){_SHOT}{_SUFFIX}"
_BEFORE_DIGITS = rf"([^/]+?)\d*{_SUFFIX}"


def is_no_name(text: str) -> bool:
    return any(_NOT_A_NAME.fullmatch(word) for word in WORD.findall(text))


def before_shot(file: str) -> str:
    return Pattern.of(BEFORE_SHOT).readings(file)[0]["person"]


def flat_expression(files: list[str]) -> str | None:
    """All before a shot's number is the person, unless a part of that could be."""
    names = list(map(before_shot, files))
    bare = [name for name, file in zip(names, files, strict=True) if _is_all_of(name, file)]
    codes = {match[1] if (match := _CODE.fullmatch(name)) else None for name in names}
    if len(codes) == 1 and None not in codes:
        return BEFORE_SHOT if len(set(names)) > 1 else None
    if not any(re.search(r"\d", name) for name in bare):
        return BEFORE_SHOT if _are_names(set(names)) else None
    words = {name.rstrip("0123456789") for name in names}  # as in ana1.jpg
    glued = len(bare) == len(files) and all(word.isalpha() and len(word) > 1 for word in words)
    return _BEFORE_DIGITS if glued and _are_names(words) else None


def _is_all_of(name: str, file: str) -> bool:
    return bool(re.fullmatch(_SUFFIX, file.removeprefix(name)))


def _are_names(names: set[str]) -> bool:
    words = [WORD.findall(name) or [name] for name in names]
    return (
        len(names) > 1
        and not any(map(is_no_name, names))
        and len({first for first, *_ in words}) == len(names)
        and not set.intersection(*map(set, words))
        and not any(len(own) > 1 and re.search(r"\d", "".join(own)) for own in words)
    )
