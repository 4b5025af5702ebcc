"""A data set's account in words: what `tksdl inspect` prints and each run stores."""

from collections import Counter
from typing import Any

from tksdl.text import counted

_MOST_SIZES = 5


def headline(account: dict[str, Any]) -> str:
    count, height, width = account["shape"]
    people = counted(len(account["people"]), "person", "people")
    framing = "cropped to the face from photos" if account["cropped"] else "not cropped"
    left_out = (
        f"; {counted(len(account['left_out']), 'file')} left out" if account["left_out"] else ""
    )
    return f"{counted(count, 'image')} of {people}, {framing}, at {height} x {width}{left_out}."


def left_out_lines(account: dict[str, Any]) -> list[str]:
    return [f"{name}: {reason}" for name, reason in account["left_out"].items()]


def in_words(name: str, account: dict[str, Any]) -> str:
    sizes = Counter(account["sizes"]).most_common()
    shown = [f"{size} ({count:,})" for size, count in sizes[:_MOST_SIZES]]
    shown += [f"{len(sizes) - _MOST_SIZES:,} others"] if len(sizes) > _MOST_SIZES else []
    lines = [f"{name}: {headline(account)}", f"Sizes found, as height x width: {', '.join(shown)}"]
    if training := account["fixed_training"]:
        lines.append(
            f"Fixed split: {training:,} to train, {account['shape'][0] - training:,} to test"
        )
    lines += [f"SHA-256 of the pixels: {account['sha256']}", "", "Images a person:"]
    lines += [f"{count:6}  {person}" for person, count in account["people"].items()]
    if account["left_out"]:
        lines += ["", "Left out:", *(f"  {line}" for line in left_out_lines(account))]
    return "\n".join(lines)
