"""Time whole runs of this checkout beside another's, such as a release.

Usage: python benchmarks/runs.py TKSDL   with the other's command, as in old/.venv/bin/tksdl.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd
from PIL import Image

from tksdl import load_dataset


def run(command: list[str], folder: Path) -> tuple[float, float, int, pd.Series]:
    """Seconds, megabytes of results, lines printed, and the rates of all but `robust`."""
    folder.mkdir()
    start = perf_counter()
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    seconds = perf_counter() - start
    size = sum(file.stat().st_size for file in (folder / "results").rglob("*")) / 1e6
    rates = pd.read_csv(folder / "results/tables/crr.csv").query("recipe != 'robust'").crr
    return seconds, size, len((done.stdout + done.stderr).splitlines()), rates


def main(other: str) -> None:
    commands = [str(Path(other).absolute())], [sys.executable, "-m", "tksdl"]
    with TemporaryDirectory() as name:
        scratch, images = Path(name), load_dataset("orl").images.reshape(40, 10, 112, 92)
        for person in range(8):
            (folder := scratch / f"photos/p{person}").mkdir(parents=True)
            for shot in range(6):
                Image.fromarray(images[person, shot]).save(folder / f"{shot}.png")
        small = ["--data", str(scratch / "photos")]
        for side, command in enumerate(commands):  # so that neither is timed while it compiles
            run([*command, "run", *small, "--config", "splits=1"], scratch / f"first{side}")

        print("| run | other, s | this, s | ratio | other, MB | this, MB | lines printed |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for title, flags in {"default": [], "48 images": small}.items():
            theirs, ours = (
                run([*command, "run", *flags], scratch / f"{title}{side}")
                for side, command in enumerate(commands)
            )
            if not theirs[3].equals(ours[3]):
                sys.exit(f"{title}: the tables differ.")
            times = f"{theirs[0]:.1f} | {ours[0]:.1f} | {theirs[0] / ours[0]:.1f} x"
            print(
                f"| {title} | {times} | {theirs[1]:.0f} | {ours[1]:.0f} | {ours[2]} |", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
