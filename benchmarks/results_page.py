"""Run the commands that docs/results.md names, and paste their tables into it.

Usage: python benchmarks/results_page.py FOLDER [WORD]   to run in FOLDER those that hold WORD.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/results.md"
_BLOCK = re.compile(
    r"(```sh\n(?P<command>tksdl run.*)\n```\n\n<!-- (?P<files>results/.*) -->\n)"
    r"(?s:.*?)<!-- end -->"
)


def main(folder: str, word: str = "") -> None:
    def filled(block: re.Match[str]) -> str:
        if word not in block["command"]:
            return block[0]
        command = [sys.executable, "-m", *shlex.split(block["command"])]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        tables = (Path(folder, file).read_text(encoding="utf-8") for file in block["files"].split())
        return "\n".join([block[1], *tables, "<!-- end -->"])

    PAGE.write_text(_BLOCK.sub(filled, PAGE.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
