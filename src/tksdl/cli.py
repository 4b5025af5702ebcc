"""The `tksdl` command. It imports a sub-command only to run it, so that `--help` is instant."""

import argparse
import gc
import importlib
import math
import re
import signal
import sys
from pathlib import Path
from typing import Any

from tksdl.errors import InputError

_DATA = "a folder, zip or tar, MATLAB or .npz file, CSV, TSV or Excel sheet, or `orl`"
_TARGETS = """\
targets:
  (none)    tables, figures and the report
  tables    the tables alone
  figures   the figures alone
  klda      the KLDA poster's figures and theorem
  sweeps    CRR against each setting under `sweeps`
  degraded  CRR on blurred, noisy, small, covered and shifted test images
  export    splits, predictions and scores, for other software
  prune     delete what is cached for settings no longer in use

Any other flag goes to Snakemake, such as -n or --cores 4."""
_READING = ("pattern", "person", "columns", "worksheet", "exclude", "crop", "size")


class _AddColumn(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, _: Any = None) -> None:
        ours, equals, heading = value.partition("=")
        if not equals:
            parser.error("--column takes OURS=YOURS, as in label=Name")
        namespace.columns = namespace.columns or {}
        namespace.columns.setdefault(ours, []).append(heading)


class _ShowVersion(argparse.Action):
    def __call__(self, parser: Any, *_: Any) -> None:
        from importlib.metadata import version

        print(f"tksdl {version('tksdl')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tksdl", description="Recognise faces from a few images a person."
    )
    parser.add_argument(
        "--version",
        action=_ShowVersion,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the version",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    run = commands.add_parser(
        "run",
        help="compare methods on a data set, writing ./results",
        usage="%(prog)s [TARGET] [--data DATA] [--configfile FILE] [Snakemake flags]",
        epilog=_TARGETS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    lists: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    run.add_argument(
        "--data", action="append", default=[], help=f"{_DATA}, in place of the config's"
    )
    run.add_argument(
        "--configfile",
        action="append",
        default=[],
        metavar="FILE",
        help="YAML settings, or the name of a ready config",
    )
    run.add_argument("--configfiles", dest="configfile", help=argparse.SUPPRESS, **lists)
    run.add_argument(
        "--config", "-C", metavar="KEY=VALUE", help="a setting, as in splits=10", **lists
    )
    run.add_argument("--verbose", action="store_true", help="show all that Snakemake says")
    _add_reading(run)

    inspect = commands.add_parser(
        "inspect", help="show what a data set holds and what was left out, or what a model holds"
    )
    inspect.add_argument("data", metavar="DATA", help=f"{_DATA}; or a model")
    inspect.add_argument(
        "--contact-sheet", type=Path, metavar="PNG", help="draw the faces as the method sees them"
    )

    enroll = commands.add_parser("enroll", help="learn a gallery of people, and write a model")
    enroll.add_argument("data", metavar="DATA", help=_DATA)
    model = enroll.add_mutually_exclusive_group(required=True)
    model.add_argument("-o", "--output", type=Path, metavar="MODEL", help="the file to write")
    model.add_argument("--update", type=Path, metavar="MODEL", help="a model to add these to")
    enroll.add_argument("--recipe", help="a built-in recipe's name")
    enroll.add_argument(
        "--metric", help="airm, lerm, chol, prmhd or frob (default: the recipe's own)"
    )
    enroll.add_argument(
        "--background", metavar="DATA", help="other people's images, to learn how a person's vary"
    )
    for command in (inspect, enroll):
        command.add_argument("--force", action="store_true", help="overwrite an existing output")
        _add_reading(command)

    forget = commands.add_parser("forget", help="remove people or single photos from a model")
    forget.add_argument("model", type=Path, metavar="MODEL", help="a file from `tksdl enroll`")
    forget.add_argument(
        "names", nargs="+", metavar="NAME", help="a person or a photo, as `tksdl inspect` has it"
    )

    identify = commands.add_parser("identify", help="name the person in each image, as CSV")
    identify._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # -1e3 is no flag.
    identify.add_argument("model", type=Path, metavar="MODEL", help="a file from `tksdl enroll`")
    identify.add_argument("images", nargs="+", metavar="IMAGE", help=f"an image, or {_DATA}")
    identify.add_argument(
        "--top", type=count, default=1, metavar="K", help="names for each image (default: 1)"
    )
    identify.add_argument(
        "--min-score",
        type=number,
        metavar="S",
        help="answer `unknown` below this score (default: the model's own; -inf names everyone)",
    )
    identify.add_argument(
        "--all-faces", action="store_true", help="name every face, not only the subject"
    )
    identify.add_argument(
        "--crop",
        action=argparse.BooleanOptionalAction,
        help="crop to the face (default: as enrolled)",
    )
    return parser


def _add_reading(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading the data")
    group.add_argument(
        "--pattern", help="a template for the paths, such as '{session}/{person}/*', or a regex"
    )
    group.add_argument("--person", metavar="NAME", help="the one person in all the images")
    group.add_argument(
        "--column",
        dest="columns",
        action=_AddColumn,
        metavar="OURS=YOURS",
        help="a sheet's heading, as in label=Name; repeat it to join several",
    )
    group.add_argument("--worksheet", metavar="NAME", help="the one to read of a workbook")
    group.add_argument(
        "--exclude", action="append", metavar="NAME", help="a file or glob to leave out"
    )
    group.add_argument(
        "--crop",
        action=argparse.BooleanOptionalAction,
        help="crop to the face (default: if they are photos)",
    )
    group.add_argument(
        "--size", type=count, nargs=2, metavar=("HEIGHT", "WIDTH"), help="the working size"
    )


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def number(text: str) -> float:
    if math.isnan(float(text)):
        raise ValueError(text)
    return float(text)


def main() -> None:
    parser = build_parser()
    known, rest = parser.parse_known_args()
    arguments = vars(known)
    command = arguments.pop("command")
    if command not in ("identify", "forget"):
        given = {key: arguments.pop(key) for key in _READING}
        arguments["reading"] = {key: value for key, value in given.items() if value is not None}
    if command == "run":
        arguments["snakemake_arguments"] = rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if command != "run" and hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends us quietly.
    gc.set_threshold(100_000)  # Importing the libraries makes many objects, and no garbage.
    try:
        sys.exit(
            getattr(importlib.import_module(f"tksdl.commands.{command}"), command)(**arguments)
        )
    except (InputError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # Searching the libraries for garbage would delay the exit.
