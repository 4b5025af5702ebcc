"""`tksdl run`: start Snakemake on the packaged workflow, then show the result."""

import json
import os
from pathlib import Path
from typing import Any

from tksdl.errors import InputError
from tksdl.text import user_path

DATA_KEY = "command_line_data"  # the config key that carries --data and the flags for reading it


def run(
    data: list[str] | None,
    reading: dict[str, Any],
    configfile: list[str] | None,
    snakemake_arguments: list[str],
) -> int:
    import snakemake.cli

    from tksdl.plan.request import CLAIMED

    arguments = [*map(_with_packaged_profile, snakemake_arguments), "--snakefile", str(snakefile())]
    if configfile:
        arguments += ["--configfile", *map(_existing, configfile)]
    if data or reading:
        # In hexadecimal, since Snakemake reads the value as YAML and passes it through shells.
        flag = json.dumps({"paths": [*map(_anchored, data or [])], "reading": reading})
        _set_config(arguments, f"{DATA_KEY}=x{flag.encode().hex()}")
    start = Path.cwd()
    try:
        snakemake.cli.main(arguments)
    except SystemExit as finish:
        if finish.code:
            raise
    os.chdir(start)
    for folder in CLAIMED:
        _show(Path(os.path.relpath(folder)), "sweeps" if "sweeps" in arguments else "summary")
    return 0


def snakefile() -> Path:
    """The workflow's Snakefile: inside the package in a wheel, and at the top in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "Snakefile").exists() else package.parents[1]) / "Snakefile"


def _with_packaged_profile(argument: str) -> str:
    """`profiles/slurm` means ours, in a folder that has none of its own."""
    flag, equals, value = argument.rpartition("=")
    packaged = snakefile().parent / value
    ours = value.startswith("profiles/") and packaged.is_dir() and not Path(value).exists()
    return f"{flag}{equals}{packaged}" if ours else argument


def _existing(configfile: str) -> str:
    """The user's file, or else the ready config of that name."""
    ready = snakefile().parent / "config" / f"{Path(configfile).stem}.yaml"
    is_ready_name = configfile in (ready.stem, f"config/{ready.name}")
    found = Path(configfile) if Path(configfile).is_file() or not is_ready_name else ready
    if not found.is_file():
        raise InputError(f"{configfile} is not a file. Check the path given to --configfile.")
    return str(found)


def _anchored(data: str) -> str:
    """A path that means the same after Snakemake's --directory."""
    return data if data.lower() == "orl" else str(user_path(data).absolute())


def _set_config(arguments: list[str], entry: str) -> None:
    """Join the user's own --config, since a second one would replace it."""
    for place, word in reversed(list(enumerate(arguments))):
        flag, _, value = word.partition("=")
        if flag in ("--config", "-C"):
            arguments[place : place + 1] = [flag, entry, *filter(None, [value])]
            return
    arguments += ["--config", entry]


def _show(folder: Path, table: str) -> None:
    """Print the table and the outputs' paths, leaving out what an earlier config made."""
    since = (folder / "run.json").stat().st_mtime_ns

    def current(pattern: str) -> list[Path]:
        return [path for path in folder.glob(pattern) if path.stat().st_mtime_ns >= since]

    for summary in current(f"tables/{table}.txt") or current("tables/klda.md"):
        print(f"\n{summary.read_text(encoding='utf-8')}")
    places = {
        "Tables": {path.parent for path in current("tables/*")},
        "Figures": {path.parent for path in current("figures/*/*")},
        "Data": {path.parent for path in current("data/*")},
        "Export": {path.parent for path in current("export/*")},
        "Report": set(current("report.html")),
    }
    for heading, paths in places.items():
        if paths:
            print(f"{heading + ':':9}{', '.join(map(str, sorted(paths)))}")
