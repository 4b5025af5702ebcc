"""What there is to declare about a stage. Planning, rules, keys and sizing all read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tksdl.pipeline.sizes import Cut, Needs, Sizes, summary_needs

RESULTS = Path("results")
CACHE = RESULTS / "cache"
WHERE = "where"  # Settings under this name only say where files lie, and stay out of the key.
Settings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Stage:
    """A stage whose files are cached, in a folder that is named after what made them.

    `run` takes its rule's named inputs and outputs, its spans as slices, and `settings`: those of
    this stage and of all before it, by stage. The other functions take a `Row`.
    """

    name: str
    run: Callable[..., None]
    settings: Callable[[Any], Settings] = lambda row: {}
    parents: tuple[str, ...] | Callable[[Any], Mapping[str, Any]] = ()  # stages, or steps by name
    uses: Callable[[Any], list[str | None]] = lambda row: []  # code that `run` loads by reference
    label: Callable[[Any], str] = lambda row: ""  # added to the folder's name, for people
    cut: Cut | None = None  # into jobs; otherwise there is one
    needs: Callable[[Sizes, Mapping[str, slice]], Needs] = summary_needs


@dataclass(frozen=True, eq=False)
class Output(Stage):
    """A stage whose files have fixed names. `run` takes its settings as keyword arguments."""

    private: bool = False  # whether they name people or the user's folders
    for_each_dataset: bool = False
