"""A file's bytes → an upright picture."""

import bz2
import gzip
import io
import re
import struct
import zlib
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError
from pillow_heif import register_heif_opener

from tksdl.datasets import ar
from tksdl.datasets.entries import File, Picture
from tksdl.datasets.metadata import orientation, upright, without_metadata
from tksdl.errors import InputError
from tksdl.limits import MAX_FILE_BYTES, MAX_PIXELS

register_heif_opener()
# Without this list Pillow also opens HDF5, EPS and MPEG files.
_FORMATS = ("PPM", "PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "HEIF")
SUFFIXES = {suffix for suffix, name in Image.registered_extensions().items() if name in _FORMATS}
_UNPACKERS: dict[bytes, Any] = {b"BZh": bz2.open, b"\x1f\x8b\x08": gzip.open}
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_TOO_LARGE = f"has more than the limit of {MAX_PIXELS // 10**6} megapixels"
_PNG_DEPTH = 24  # the byte that holds it
_BITS_PER_SAMPLE = 258  # a TIFF tag
_FAULTS = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    LookupError,
    ArithmeticError,
    struct.error,
    zlib.error,
)


class UnreadableError(Exception):
    """The message says what is wrong with a file, and follows its name."""


def is_image(file: File) -> bool:
    """Go by the first bytes. The name decides only where there are none to go by."""
    try:
        head = file.read(32)
    except OSError, InputError:
        return True  # Decoding reports it.
    if not any(head) or head[:3] in _UNPACKERS:
        return is_named_as_image(file) or ar.is_raw(file)
    if head[:1] == b"P":  # Pillow's test would pass a sheet that starts with "P1,".
        found = head[1:2] in b"123456" and head[2:3].isspace()
    elif head[:2] == b"BM":  # and a note that starts with "BMI"
        found = b"\0" in head or len(head) < 6
    else:
        found = any(
            accepts(head) for _, accepts in map(Image.OPEN.__getitem__, _FORMATS) if accepts
        )
    return found or ar.is_raw(file)


def is_named_as_image(file: File) -> bool:
    return file.path.suffix.lower() in SUFFIXES


def content_of(file: File) -> bytes:
    if file.size > MAX_FILE_BYTES:
        raise UnreadableError(f"is larger than the limit of {MAX_FILE_BYTES >> 30} GiB")
    try:
        return file.read(-1)
    except OSError as error:
        raise UnreadableError(f"cannot be read ({error.strerror})") from None
    except InputError:
        raise UnreadableError("is damaged or locked inside its archive") from None


def decode(file: File, content: bytes) -> Picture:
    try:
        if unpack := _UNPACKERS.get(content[:3]):
            content = unpack(io.BytesIO(content)).read(MAX_FILE_BYTES)
        if ar.is_raw(file):
            return Picture(ar.raw_pixels(content))
        return _tiff(content) if content.startswith(_TIFF_STARTS) else _despite_metadata(content)
    except Image.DecompressionBombError:
        raise UnreadableError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise UnreadableError("is empty, damaged or no image") from None
    except _FAULTS as error:
        raise UnreadableError(f"is damaged ({str(error).strip()})") from None


def pixels_of(image: Image.Image) -> Picture:
    """A Pillow image, upright. Pillow's own conversion would clip deep ones."""
    deep = image.mode.startswith(("I", "F"))
    mode = image.mode if deep else "RGBA" if image.has_transparency_data else "L"
    values = np.asarray(image if image.mode == mode else image.convert(mode))
    return Picture(upright(values, orientation(image)))


def _opened(content: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(content), formats=_FORMATS)
    _check_size(*image.size)
    return image


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableError(_TOO_LARGE)


def _despite_metadata(content: bytes) -> Picture:
    try:
        return _picture(content)
    except _FAULTS:
        bare, turn = without_metadata(content)
        values, white = _picture(bare)
        return Picture(upright(values, turn), white)


def _picture(content: bytes) -> Picture:
    image = _opened(content)
    if content[:2] in (b"P2", b"P3", b"P5", b"P6"):
        return _netpbm(image, content)
    if image.format == "PNG" and content[_PNG_DEPTH] == 16 and not image.mode.startswith("I"):
        from imagecodecs import png_decode  # Pillow keeps only 8 bits of a colour.

        return Picture(upright(png_decode(without_metadata(content)[0]), orientation(image)))
    return pixels_of(image)


def _tiff(content: bytes) -> Picture:
    """tifffile reads what Pillow would reduce to 8 bits, and what Pillow refuses for its tags."""
    try:
        image: Any = _opened(content)
        if max(image.tag_v2.get(_BITS_PER_SAMPLE, [1])) <= 8:
            return pixels_of(image)
    except _FAULTS:
        pass
    import tifffile

    tifffile.logger().disabled = True
    page = tifffile.TiffFile(io.BytesIO(content)).pages.first
    _check_size(page.imagewidth, page.imagelength)
    values, top = page.asarray(), 2**page.bitspersample - 1
    values = np.moveaxis(values, 0, -1) if page.axes[0] == "S" else values
    if page.colormap is not None and page.photometric == tifffile.PHOTOMETRIC.PALETTE:
        return Picture(upright(page.colormap.T[values], 1), 65535)
    if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE and values.dtype.kind == "u":
        values = top - values
    packed = page.bitspersample % 8  # Such a depth is the true one.
    return Picture(upright(values, page.tags.valueof("Orientation")), top if packed else None)


def _netpbm(image: Any, content: bytes) -> Picture:
    """Pillow misreads a file whose line ends were converted, and reduces deep colours."""
    decoder, _, offset, arguments = image.tile[0]
    white = arguments[1] if decoder.startswith("ppm") else 65535 if image.mode == "I" else 255
    shape = image.height, image.width, len(image.getbands())
    count, dtype = int(np.prod(shape)), np.dtype(">u2" if white > 255 else "u1")
    if decoder == "ppm_plain":
        values = np.array(re.sub(rb"#.*", b"", content[offset:]).split()[:count]).astype(int)
    else:
        held, promised = len(content) - offset, count * dtype.itemsize
        if content[offset - 1 : offset + 1] == b"\r\n":  # The header's lines end as on Windows.
            offset, whole = offset + 1, held == promised + 1
        else:
            whole = held >= promised and not content[offset + promised :].strip()
        if not whole and held != promised:
            raise UnreadableError(
                f"holds {held:,} pixel bytes, but its header promises {promised:,}"
            )
        values = np.frombuffer(content, dtype, count, offset if whole else len(content) - promised)
    values = np.minimum(values, white).astype(dtype.newbyteorder("=")).reshape(shape)
    return Picture(values, None if white == 65535 else white)
