"""An entry of `datasets`: where the images are, and how to read them."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from tksdl.settings.model import Name, OneOrMore, Settings, lower_case

ORL = "orl"


class Dataset(Settings):
    path: Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]
    """`orl`, or a folder with a sub-folder for each person."""
    name: Name
    """Its name in tables and figures. Left out, it is the last part of `path`."""
    exclude: OneOrMore[str] | None = None
    """Files to leave out, as names or patterns such as `ana/03.pgm` or `*_old.*`."""
    show_faces: bool = False
    """Whether figures may show its faces. Reports get passed around, so only ORL's do unasked."""

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"path": word}

    @classmethod
    def expand(cls, given: dict[str, Any]) -> dict[str, Any]:
        path = str(given.get("path") or "")
        if lower_case(path) == ORL:
            return {"name": ORL, "show_faces": True} | given | {"path": ORL}
        return {"name": Path(path).expanduser().resolve().name[:80]} | given
