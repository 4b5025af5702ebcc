"""Entries → grey pictures, on one scale for each stored depth."""

import warnings
from collections.abc import Callable, Iterable
from threading import Lock

from tksdl.arrays import Array
from tksdl.datasets.decoding import UnreadableError, content_of, decode
from tksdl.datasets.entries import Entry, File, Picture, in_stored_order
from tksdl.errors import InputError
from tksdl.features.images import Whites, as_bytes, as_grey, least_white, shared_whites
from tksdl.hardware.threads import for_each

_ENOUGH_LEVELS = 64  # Rounding to bytes costs such a picture nothing.


class Reader:
    """Only one picture a thread is ever held at full size.

    With no `whites` given, the first pictures that are read together decide them.
    """

    def __init__(self, whites: Whites | None) -> None:
        self.whites = whites
        self.damaged: dict[Entry, str] = {}

    def each(
        self,
        entries: Iterable[Entry],
        use: Callable[[Entry, Array], None],
        title: str | None = None,
    ) -> None:
        """Call `use` with each picture. It may raise an `UnreadableError` too."""
        needs: dict[Entry, tuple[str, float]] = {}

        def scale(entry: Entry, picture: Picture) -> None:
            depth, least = picture.values.dtype.name, picture.white or least_white(picture.values)
            if picture.white or depth == "uint8":
                use(entry, _grey(picture.values, least))
            elif self.whites is None:
                needs[entry] = depth, least
            else:
                use(entry, _grey(picture.values, max(least, self.whites.get(depth, 0))))

        self._decode(entries, scale, title)
        if self.whites is None:
            self.whites = shared_whites(needs.values())
            self._decode(needs, scale, title)

    def _decode(
        self, entries: Iterable[Entry], use: Callable[[Entry, Picture], None], title: str | None
    ) -> None:
        ordered, lock = in_stored_order(entries), Lock()
        waiting = iter(ordered)

        def work(_: Entry) -> None:
            try:
                with lock:  # A compressed tar starts again from its top for each step back.
                    source = (entry := next(waiting)).source
                    content = content_of(source) if isinstance(source, File) else b""
                use(entry, decode(source, content) if isinstance(source, File) else source)
            except UnreadableError as fault:
                self.damaged[entry] = str(fault)
            except InputError as fault:
                self.damaged[entry] = f"cannot be used: {fault}"

        with warnings.catch_warnings(action="ignore"):  # Pillow's, about metadata and size
            for_each(work, ordered, title)


def _grey(values: Array, white: float) -> Array:
    grey = as_grey(values, white)
    if grey.dtype.kind == "u" or (values.dtype.kind != "f" and grey.max() >= _ENOUGH_LEVELS):
        return as_bytes(grey)
    rounded = as_bytes(grey)
    return rounded if abs(grey - rounded).max() < 1e-4 else grey
