"""`tksdl forget`: take people, or single photos, out of a model."""

from pathlib import Path

from tksdl.commands.models import changing, label_text, summary
from tksdl.text import counted, natural_list


def forget(model: Path, names: list[str]) -> int:
    with changing(model) as recognizer:
        labels = {label_text(label): label for label in recognizer.classes_.tolist()}
        before = len(recognizer.roster_)
        recognizer.remove([labels.get(name, name) for name in names])
    gone = labels.keys() - set(map(label_text, recognizer.classes_.tolist()))
    wholly = f", and with them {natural_list(gone)}" if gone else ""
    print(f"Forgot {counted(before - len(recognizer.roster_), 'image')}{wholly}.")
    print(f"Model: {model}, {summary(recognizer)}")
    return 0
