"""What tksdl refuses at once, rather than run out of memory later. docs/your-data.md lists them."""

from tksdl.errors import InputError

MAX_PIXELS = 120_000_000
MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_WORKING_PIXELS = 384 * 256
MAX_TRAINING_IMAGES = 10_000  # wherever all of them are compared with each other
MAX_ENROLLED_IMAGES = 100_000


def check_training_size(count: int, most: int = MAX_TRAINING_IMAGES) -> None:
    if count > most:
        raise InputError(
            f"{count:,} training images are more than the limit of {most:,}. "
            "Train on fewer images of each person."
        )
