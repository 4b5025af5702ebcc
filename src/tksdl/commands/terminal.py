"""What `tksdl run` prints: progress in place of Snakemake's chatter, and then the result."""

import logging
import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any, Self

_KEPT = ("Nothing to be done",)
_PREAMBLE = ("Config file ", "Assuming unrestricted ")
_PLACES = {"tables": "Tables", "figures": "Figures", "data": "Data", "export": "Export"}


class QuietTerminal(logging.Filter):
    """From the moment that jobs are planned, Snakemake writes only to its own log."""

    def __init__(self, shows_progress: bool) -> None:
        super().__init__()
        self.logger = logging.getLogger("snakemake.logging")
        self.shows_progress, self.is_running = shows_progress, False
        self.errors: list[str] = []
        self.log: str | None = None
        self.bar: Any = None
        self.tenths = 0

    def __enter__(self) -> Self:
        self.logger.addFilter(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.logger.removeFilter(self)
        if self.bar:
            self.bar.close()

    def filter(self, record: logging.LogRecord) -> bool:
        event, message = getattr(record, "event", None), str(record.msg)
        if event == "workflow_started":
            self.is_running = True
            for handler in self.logger.handlers:
                if isinstance(handler, logging.FileHandler):
                    self.log = handler.baseFilename
                elif handler.name == "DefaultStreamHandler":
                    handler.addFilter(lambda shown: str(shown.msg).startswith(_KEPT))
        elif event == "progress" and self.shows_progress:
            self._advance(vars(record)["done"], vars(record)["total"])
        elif self.is_running and record.levelno >= logging.ERROR:
            self.errors.append(message)
        return not message.startswith(_PREAMBLE)

    def _advance(self, done: int, total: int) -> None:
        """The total grows once the data is decoded."""
        if sys.stderr.isatty():
            from tqdm import tqdm

            self.bar = self.bar or tqdm(desc="Jobs", total=total, unit="job", leave=False)
            self.bar.total = total
            self.bar.update(done - self.bar.n)
        elif done > 1 and (tenths := 10 * done // total) > self.tenths:
            self.tenths = tenths
            print(f"{done} of {total} jobs done", file=sys.stderr, flush=True)

    def explain_failure(self, has_causes: bool) -> None:
        """The workflow has printed any causes that its jobs logged."""
        if not has_causes:
            print(*dict.fromkeys(self.errors), sep="\n", file=sys.stderr)
        if self.log:
            print(f"Snakemake's log: {os.path.relpath(self.log)}", file=sys.stderr)


def show_outputs(folder: Path, current: list[Path], targets: Collection[str], start: Path) -> None:
    """The table that the targets ask for, and where the outputs are."""
    asked = [f"{target}.txt" for target in ("sweeps", "degraded") if target in targets]
    tables = [folder / "tables" / name for name in asked or ["summary.txt", "klda.md"]]
    for table in [table for table in tables if table in current][: len(asked) or 1]:
        print(f"\n{table.read_text(encoding='utf-8')}")
    places = {
        heading: {path.parent for path in current if path.is_relative_to(folder / name)}
        for name, heading in _PLACES.items()
    }
    for heading, paths in (places | {"Report": {folder / "report.html"} & {*current}}).items():
        if paths:
            shown = (os.path.relpath(path, start) for path in sorted(paths))
            print(f"{heading + ':':9}{', '.join(shown)}")
