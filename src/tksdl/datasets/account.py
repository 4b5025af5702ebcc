"""A data set's account in words: what `tksdl inspect` prints and each run stores."""

from collections import Counter
from typing import Any

from tksdl.faces.framing import KINDS
from tksdl.text import counted

_MOST_SIZES = 5


def headline(account: dict[str, Any]) -> str:
    count, shape = account["shape"][0], " x ".join(map(str, account["shape"][1:]))
    if account["level"] == "images":
        people = counted(len(account["people"]), "person", "people")
        framing = KINDS[account["framing"] or "faces"]
        found = f"{counted(count, 'image')} of {people}, {framing}, at {shape}"
    else:
        classes = counted(len(account["people"]), "class", "classes")
        found = f"{counted(count, 'sample')} of {classes}, as {account['level']} of size {shape}"
    if account["left_out"]:
        found += f"; {counted(len(account['left_out']), 'file')} left out"
    if account["flaws"]:
        found += f"; {len(account['flaws']):,} are copies or show no one face, and never train"
    return f"{found}. {account['basis']}".rstrip()


def left_out_lines(account: dict[str, Any]) -> list[str]:
    return [f"{name}: {reason}" for name, reason in account["left_out"].items()]


def in_words(name: str, account: dict[str, Any]) -> str:
    sizes = Counter(account["sizes"]).most_common()
    shown = [f"{size} ({count:,})" for size, count in sizes[:_MOST_SIZES]]
    shown += [f"{len(sizes) - _MOST_SIZES:,} others"] if len(sizes) > _MOST_SIZES else []
    lines = [f"{name}: {headline(account)}"]
    if sizes:
        lines.append(f"Framing: {account['framing']}")
        lines.append(f"Sizes found, as height x width: {', '.join(shown)}")
    if len(account["columns"]) > 1:
        columns = (f"{name} ({count:,})" for name, count in account["columns"].items())
        lines.append(f"Columns, and how many values each has: {', '.join(columns)}")
    if training := account["fixed_training"]:
        lines.append(
            f"Fixed split: {training:,} to train, {account['shape'][0] - training:,} to test"
        )
    values, each = ("pixels", "Images a person") if sizes else ("values", "Samples a class")
    lines += [f"SHA-256 of the {values}: {account['sha256']}", "", f"{each}:"]
    lines += [f"{count:6}  {person}" for person, count in account["people"].items()]
    if account["left_out"]:
        lines += ["", "Left out:", *(f"  {line}" for line in left_out_lines(account))]
    if account["flaws"]:
        lines += ["", "Tested, but never trained on:"]
        lines += [f"  {name}: {flaw}" for name, flaw in account["flaws"].items()]
    return "\n".join(lines)
