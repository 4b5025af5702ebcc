"""A picture's orientation is all that we need of its metadata, and none of it may fail us."""

import re
import struct
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from tksdl.arrays import Array

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_JPEG_NOTES = {*range(0xE1, 0xEE), 0xEF, 0xFE}  # APP0 and APP14 say how colours are stored.
# For each EXIF orientation: whether to mirror, and then how many quarter turns to the left.
_TURNS = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 1), 6: (0, 3), 7: (1, 3), 8: (0, 1)}


def orientation(source: Image.Image | bytes) -> Any:
    """Of an image or an EXIF block; None if it cannot be read."""
    try:
        if isinstance(source, Image.Image):
            return source.getexif().get(ExifTags.Base.Orientation)
        exif = Image.Exif()
        exif.load(source)
        return exif.get(ExifTags.Base.Orientation)
    except Exception:  # Junk can make the parser raise anything.
        return None


def upright(values: Array, orientation: Any) -> Array:
    number = re.search(r"\d+", str(getattr(orientation, "value", orientation)))  # It may be text.
    mirrored, turns = _TURNS.get(int(number[0]) if number else 1, (0, 0))
    return np.rot90(values[:, ::-1] if mirrored else values, turns) if mirrored or turns else values


def without_metadata(content: bytes) -> tuple[bytes, Any]:
    """The file with its pixels alone, and the orientation that it gave."""
    if content.startswith(_PNG_START):
        return _bare_png(content)
    if content.startswith(b"\xff\xd8"):
        return _bare_jpeg(content)
    if content[4:8] == b"ftyp":  # AVIF and HEIF skip an item of unknown type.
        return content.replace(b"\0\0Exif", b"\0\0skip", 1), None
    return content, None


def _bare_png(content: bytes) -> tuple[bytes, Any]:
    kept, exif, start = [_PNG_START], b"", len(_PNG_START)
    while start + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, start)
        chunk, start = content[start : start + length + 12], start + length + 12
        if kind in _PNG_PIXELS:
            kept.append(chunk)
        elif kind == b"eXIf":
            exif = chunk[8:-4]
    return b"".join(kept), orientation(exif)


def _bare_jpeg(content: bytes) -> tuple[bytes, Any]:
    kept, exif, start = [content[:2]], b"", 2
    while content[start] == 0xFF and (marker := content[start + 1]) != 0xDA:  # The scan follows.
        end = start + 2 + struct.unpack_from(">H", content, start + 2)[0]
        segment, start = content[start:end], end
        if segment[4:10] == b"Exif\0\0":
            exif = exif or segment[4:]
        elif marker not in _JPEG_NOTES and (marker != 0xE0 or len(segment) >= 16):
            kept.append(segment)
    return b"".join([*kept, content[start:]]), orientation(exif)
