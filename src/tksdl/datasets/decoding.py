"""A file's bytes → an upright grey picture in 0-255."""

import bz2
import gzip
import io
import struct
import zlib
from typing import Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from tksdl.arrays import Array
from tksdl.datasets import ar
from tksdl.datasets.entries import File
from tksdl.errors import InputError
from tksdl.features.images import as_bytes, as_grey
from tksdl.limits import MAX_FILE_BYTES, MAX_PIXELS

register_heif_opener()
# Without this list Pillow also opens HDF5, EPS and MPEG files.
_FORMATS = ("PPM", "PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "HEIF")
_SUFFIXES = {suffix for suffix, name in Image.registered_extensions().items() if name in _FORMATS}
_UNPACKERS: dict[bytes, Any] = {b"BZh": bz2.open, b"\x1f\x8b\x08": gzip.open}
_TOO_LARGE = f"has more than the limit of {MAX_PIXELS // 10**6} megapixels"
_BITS_PER_SAMPLE, _PHOTOMETRIC = 258, 262  # TIFF tags


class UnreadableError(Exception):
    """The message says what is wrong with a file, and follows its name."""


def is_image(file: File) -> bool:
    """Go by the first bytes. The name decides only where there are none to go by."""
    try:
        head = file.read(32)
    except (OSError, InputError):
        return True  # Decoding reports it.
    if ar.is_raw(file):
        return True
    if not any(head) or head[:3] in _UNPACKERS:
        return is_named_as_image(file)
    if head[:1] == b"P":  # Pillow's test would pass a sheet that starts with "P1,".
        return head[1:2] in b"123456" and head[2:3].isspace()
    if head[:2] == b"BM":  # and a note that starts with "BMI"
        return b"\0" in head or len(head) < 6
    return any(accepts(head) for _, accepts in map(Image.OPEN.__getitem__, _FORMATS) if accepts)


def is_named_as_image(file: File) -> bool:
    return file.path.suffix.lower() in _SUFFIXES


def decode(file: File) -> Array:
    if file.size > MAX_FILE_BYTES:
        raise UnreadableError(f"is larger than the limit of {MAX_FILE_BYTES >> 30} GiB")
    try:
        content = file.read(-1)
    except OSError as error:
        raise UnreadableError(f"cannot be read ({error.strerror})") from None
    except InputError:
        raise UnreadableError("is damaged or locked inside its archive") from None
    try:
        if unpack := _UNPACKERS.get(content[:3]):
            content = unpack(io.BytesIO(content)).read(MAX_FILE_BYTES)
        return as_bytes(as_grey(_pixels(content, file)))
    except Image.DecompressionBombError:
        raise UnreadableError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise UnreadableError("is empty, damaged or no image") from None
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        struct.error,
        zlib.error,
    ) as error:
        raise UnreadableError(f"is damaged ({str(error).strip()})") from None


def header_size(file: File) -> tuple[int, int] | None:
    try:
        return Image.open(io.BytesIO(file.read(2**17)), formats=_FORMATS).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _pixels(content: bytes, file: File) -> Array:
    if ar.is_raw(file):
        return ar.raw_pixels(content)
    image = Image.open(io.BytesIO(content), formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise UnreadableError(_TOO_LARGE)
    if content[:2] in (b"P5", b"P6"):
        return _binary_netpbm(image, content)
    return pixels_of(image)


def pixels_of(image: Image.Image) -> Array:
    """A Pillow image, upright, as an array that `as_grey` understands."""
    tags = getattr(image, "tag_v2", {})
    white, inverted = 2 ** max(tags.get(_BITS_PER_SAMPLE, [16])) - 1, tags.get(_PHOTOMETRIC) == 0
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow's own conversion would clip these.
        levels = white - np.asarray(image) if inverted else np.asarray(image)
        return levels / white if white == 4095 else levels
    if image.mode == "F":
        return np.asarray(image)
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "L"))


def _binary_netpbm(image: Image.Image, content: bytes) -> Array:
    """Pillow reads a file whose line ends were converted without a word, and gets it wrong."""
    decoder, _, offset, arguments = image.tile[0]  # type: ignore[attr-defined]
    white = arguments[1] if decoder == "ppm" else 65535 if image.mode == "I" else 255
    shape, dtype = (
        (image.height, image.width, len(image.getbands())),
        np.dtype(">u2" if white > 255 else "u1"),
    )
    held, promised = len(content) - offset, int(np.prod(shape)) * dtype.itemsize
    if held != promised:
        raise UnreadableError(f"holds {held:,} pixel bytes, but its header promises {promised:,}")
    levels = np.frombuffer(content, dtype, offset=offset).reshape(shape)
    return levels if white == 255 else np.minimum(levels / white, 1)
