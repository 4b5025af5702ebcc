"""`tksdl run`: start Snakemake on the packaged workflow, then show the result."""

import io
import os
import tempfile
from contextlib import chdir, nullcontext, redirect_stderr
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from tksdl.commands.terminal import QuietTerminal, show_outputs
from tksdl.errors import InputError
from tksdl.pipeline import server
from tksdl.pipeline.launch import as_entry, over_defaults, snakefile
from tksdl.settings.datasets import ORL, is_packaged_orl
from tksdl.settings.typed import Given
from tksdl.text import user_path


def run(
    data: list[str],
    reading: dict[str, Any],
    configfile: list[str],
    config: list[str],
    verbose: bool,
    snakemake_arguments: list[str],
) -> int:
    _find_a_cache_folder()
    if not Path("results/cache").exists():
        server.start()  # There is surely work to do, so let it load while Snakemake does.
    from snakemake.cli import args_to_api

    from tksdl.pipeline.rules import CLAIMS

    parser, flags = _parsed([word for word in config if "=" not in word] + snakemake_arguments)
    files = [*(flags.configfile or []), *map(_existing, configfile)]  # A profile's come first.
    entries = [*(flags.config or []), *(word for word in config if "=" in word)]
    given = {} if list(flags.targets) == ["prune"] else over_defaults(files, entries)
    paths = [_anchored(path) if flags.directory else path for path in data]
    flags.configfile, flags.config = [], [as_entry(_with_data(given, paths, reading))]

    wants_chatter = verbose or flags.dryrun or flags.printshellcmds or flags.debug_dag
    terminal = QuietTerminal(shows_progress="all" not in map(str, flags.quiet or ()))
    start = Path.cwd()
    with nullcontext() if wants_chatter else terminal, chdir(start):
        succeeded = args_to_api(flags, parser)
    with chdir(start / (flags.directory or "")):
        if not succeeded:
            terminal.explain_failure(has_causes=any(stages.causes() for stages in CLAIMS))
            return 1
        for stages in CLAIMS:
            show_outputs(stages.plan.folder, stages.current_outputs(), flags.targets, start)
    return 0


def _find_a_cache_folder() -> None:
    """Snakemake, matplotlib and numba each want one, which a read-only container may lack."""
    try:
        user_cache_path().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=user_cache_path()).close()
    except OSError:
        for variable in ("XDG_CACHE_HOME", "MPLCONFIGDIR"):
            os.environ[variable] = str(Path(".snakemake/cache").absolute())


def _parsed(arguments: list[str]) -> tuple[Any, Any]:
    """Snakemake's flags. Alone on a machine it gets every core, but a cluster's jobs get no cap."""
    from snakemake.cli import parse_args
    from snakemake.utils import available_cpu_count

    with redirect_stderr(said := io.StringIO()):
        try:
            parser, flags = parse_args(
                [*map(_with_packaged_profile, arguments), "-s", str(snakefile())]
            )
        except SystemExit:
            fault = said.getvalue().rpartition("error: ")[2].strip()
            raise InputError(f"{fault}. See `tksdl run --help` and `snakemake --help`.") from None
        except Exception as error:  # about a profile
            raise InputError(str(error)) from None
    if flags.executor in (None, "local") and not (flags.cores or flags.jobs):
        flags.cores = available_cpu_count()
    return parser, flags


def _with_packaged_profile(argument: str) -> str:
    """`profiles/slurm` means ours, in a folder that has none of its own."""
    flag, equals, value = argument.rpartition("=")
    packaged = snakefile().parent / value
    ours = value.startswith("profiles/") and packaged.is_dir() and not Path(value).exists()
    return f"{flag}{equals}{packaged}" if ours else argument


def _existing(configfile: str) -> Path:
    """The user's file, or else the ready config of that name."""
    ready = snakefile().parent / "config" / f"{Path(configfile).stem}.yaml"
    is_ready_name = configfile in (ready.stem, f"config/{ready.name}")
    found = user_path(configfile) if Path(configfile).is_file() or not is_ready_name else ready
    if not found.is_file():
        raise InputError(f"{configfile} is not a file. Check the path given to --configfile.")
    return found


def _anchored(data: str) -> str:
    """A path that means the same after Snakemake's --directory."""
    return ORL if is_packaged_orl(data) else str(user_path(data).absolute())


def _with_data(given: Given, paths: list[str], reading: dict[str, Any]) -> Given:
    """`--data` replaces `datasets`, or only their path where all have one that is not ORL's."""
    if not paths and not reading:
        return given
    listed = given.get("datasets") or [ORL]
    entries = list(map(_as_keys, listed if isinstance(listed, list) else [listed]))
    places = {str(entry.get("path")) for entry in entries}
    if len(paths) == len(places) == 1 and not is_packaged_orl(*places):
        entries = [entry | {"path": paths[0]} for entry in entries]
    elif paths:
        entries = [{"path": path} for path in paths]
    return given | {"datasets": [entry | reading for entry in entries]}


def _as_keys(entry: Any) -> Given:
    keys = entry if isinstance(entry, dict) else {"path": entry}
    return {key.lower(): value for key, value in keys.items()}
