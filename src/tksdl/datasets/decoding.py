"""A file's bytes → an upright grey picture in 0-255."""

import io
from pathlib import PurePath

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from tksdl.arrays import Array
from tksdl.errors import InputError

# Without this list Pillow also opens HDF5, EPS and MPEG files.
_FORMATS = ("PPM", "PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP")


class NotAnImageError(InputError):
    pass


def decode(content: bytes, name: str) -> Array:
    """An error's message says what is wrong with the file, and follows its name."""
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        _check_length(image, len(content))
        return _grey(ImageOps.exif_transpose(image))
    except UnidentifiedImageError:
        if Image.registered_extensions().get(PurePath(name).suffix.lower()) in _FORMATS:
            raise InputError("is named as an image, but is empty or damaged") from None
        raise NotAnImageError("is not an image") from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"is damaged ({error})") from None


def _check_length(image: Image.Image, length: int) -> None:
    """Pillow reads a binary PGM whose line ends were converted, and gives the wrong pixels."""
    if image.format != "PPM" or image.mode not in ("L", "I", "RGB"):
        return
    decoder, _, offset, arguments = image.tile[0]  # type: ignore[attr-defined]
    if decoder != "ppm_plain":
        wide = image.mode == "I" or (decoder == "ppm" and arguments[1] > 255)
        promised = image.width * image.height * len(image.getbands()) * (2 if wide else 1)
        if length - offset != promised:
            raise InputError(
                f"holds {length - offset:,} pixel bytes, but its header promises {promised:,}"
            )


def _grey(image: Image.Image) -> Array:
    if image.mode.startswith("I"):  # Pillow's own conversion would clip 16 bits.
        return np.rint(np.asarray(image) / 257).astype(np.uint8)
    return np.asarray(image.convert("L"))
