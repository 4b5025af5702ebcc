"""What tksdl refuses at once, rather than run out of memory later. docs/your-data.md lists them."""

from tksdl.errors import InputError

MAX_PIXELS = 120_000_000
MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_WORKING_PIXELS = 384 * 256
MAX_TRAINING_IMAGES = 10_000


def check_training_size(count: int) -> None:
    if count > MAX_TRAINING_IMAGES:
        raise InputError(
            f"{count:,} training images are more than the limit of {MAX_TRAINING_IMAGES:,}. "
            "Train on fewer images of each person."
        )
