"""All of a data set's faces on one picture, as the method sees them."""

import math
from pathlib import Path

import matplotlib as mpl
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tksdl.arrays import Array
from tksdl.features.images import as_bytes

_TALLEST = 112  # pixels a face
_MOST_PIXELS = 40_000_000
_CAPTION, _GAP = 14, 2


def draw_contact_sheet(images: Array, labels: Array) -> Image.Image:
    """Person by person, with each label under its face."""
    count, height, width = images.shape
    zoom = min(_TALLEST / height, math.sqrt(_MOST_PIXELS / images.size))
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    columns, cell = math.ceil(math.sqrt(1.5 * count)), (size[0] + _GAP, size[1] + _CAPTION)
    sheet = Image.new("L", (columns * cell[0], math.ceil(count / columns) * cell[1]), "white")
    font = ImageFont.truetype(Path(mpl.get_data_path()) / "fonts/ttf/DejaVuSans.ttf", 10)
    _, firsts, people = np.unique(labels, return_index=True, return_inverse=True)
    for place, index in enumerate(np.argsort(firsts[people], kind="stable").tolist()):
        tile = Image.new("L", cell, "white")
        tile.paste(Image.fromarray(as_bytes(images[index])).resize(size))
        ImageDraw.Draw(tile).text((0, size[1]), labels[index], font=font, fill="black")
        sheet.paste(tile, (place % columns * cell[0], place // columns * cell[1]))
    return sheet
