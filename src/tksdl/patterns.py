"""A `pattern`: a template such as `{session}/{person}/*`, or a regular expression."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Self

_FIELD = re.compile(r"\{([^\W\d]\w*)(?::(\w*))?\}")
_PIECE = re.compile(rf"{_FIELD.pattern}|\*\*/?|.", re.DOTALL)
_KINDS = {
    None: "[^/]+{lazy}",
    "number": r"(?<!\d)\d++",
    "letters": r"(?<![^\W\d_])[^\W\d_]++",
    "word": r"(?<![^\W_])[^\W_]++",
}
_WILDCARDS = {"*": "[^/]*{lazy}", "**": ".*{lazy}", "**/": "(?:[^/]+/)*{lazy}"}

Fields = dict[str, str]


@dataclass(frozen=True)
class Pattern:
    """A template has two expressions, in which each field takes the most and the least."""

    text: str
    expressions: tuple[re.Pattern[str], ...]

    @classmethod
    @cache
    def of(cls, text: str) -> Self:
        """A `ValueError` says what is wrong with it."""
        if _FIELD.search(text):
            return cls(text, (_translated(text, lazy=""), _translated(text, lazy="?")))
        advice = "Mark the person, as in `{person}/*` or `^(.+)_[0-9]+`"
        try:
            expression = re.compile(text)
        except re.error as error:
            raise ValueError(
                f"This is no template or regular expression ({error}). {advice}"
            ) from None
        if not expression.groups:
            raise ValueError(advice)
        return cls(text, (expression,))

    @property
    def is_template(self) -> bool:
        return len(self.expressions) > 1

    def readings(self, name: str) -> list[Fields]:
        """No fields if the name does not fit, and two sets of them if it fits in several ways."""
        found = [self._fields(match) for e in self.expressions if (match := e.search(name))]
        return found[:1] if found[:1] == found[1:] else found

    def _fields(self, match: re.Match[str]) -> Fields:
        fields = {name.lower(): text or "" for name, text in match.groupdict().items()}
        if not self.is_template and match.re.groupindex.get("age") != 1:
            fields.setdefault("person", match[1] or "")
        return fields


def _translated(template: str, lazy: str) -> re.Pattern[str]:
    pieces, names = [], []
    for piece in _PIECE.finditer(template.replace("\\", "/").removeprefix("./")):
        if not (name := piece[1]):
            pieces.append(_WILDCARDS.get(piece[0], "").format(lazy=lazy) or re.escape(piece[0]))
        elif piece[2] not in _KINDS:
            raise ValueError(f"`{piece[0]}` is no field. Kinds are `number`, `letters` or `word`")
        elif (name := name.lower()) in names:
            pieces.append(f"(?P={name})")
        else:
            names.append(name)
            pieces.append(f"(?P<{name}>{_KINDS[piece[2]].format(lazy=lazy)})")
    return re.compile(rf"\A{''.join(pieces)}\Z", re.IGNORECASE | re.DOTALL)
