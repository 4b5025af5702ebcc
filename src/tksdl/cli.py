"""The `tksdl` command. It imports a sub-command only to run it, so that `--help` is instant."""

import argparse
import importlib
import sys

from tksdl.errors import InputError

_TARGETS = """\
targets:
  (none)    tables, figures and the report
  tables    the tables alone
  figures   the figures alone
  sweeps    CRR against each setting under `sweeps`
  export    splits and predictions as CSV
  prune     delete what is cached for settings no longer in use

Any other flag goes to Snakemake, such as -n, --cores 4 or --config splits=10."""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tksdl", description="Recognise faces from a few images a person."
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
    run.add_argument("--data", action="append", help="images to use in place of the config's")
    run.add_argument(
        "--configfile", action="append", metavar="FILE", help="YAML settings; see config/README.md"
    )
    return parser


def main() -> None:
    parser = build_parser()
    known, rest = parser.parse_known_args()
    arguments = vars(known)
    command = arguments.pop("command")
    if command == "run":
        arguments["snakemake_arguments"] = rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        sys.exit(
            getattr(importlib.import_module(f"tksdl.commands.{command}"), command)(**arguments)
        )
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
