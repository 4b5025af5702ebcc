"""Run one job of the workflow: in the run's server if it has one, or else in this process.

The job arrives on stdin as JSON, and its log is stdout. Run this file by its path, so that it also
starts in a conda environment that has no tksdl. It imports little until it must work alone.
"""

import json
import os
import socket
import sys
from contextlib import ExitStack, suppress
from time import perf_counter

DONE, FAILED = "Done", "Failed: "  # how a log ends
SERVER = "TKSDL_SERVER"  # the variable that holds the server's address


def main(order: str) -> int:
    with socket.socket(socket.AF_UNIX) as server:
        is_served = False
        with suppress(KeyError, OSError):
            server.connect(os.environ[SERVER])
            is_served = bool(server.recv(1))
        if not is_served:
            return run(order)
        socket.send_fds(server, [b"\0"], [1, 2])
        server.sendall(json.dumps([order, os.getcwd(), dict(os.environ)]).encode() + b"\n")  # noqa: PTH109
        return 0 if server.recv(1) == b"\0" else 1


def run(order: str) -> int:
    """Do the job, and end its log with the outcome."""
    import resource
    import traceback

    from tksdl.errors import InputError

    job, start = json.loads(order), perf_counter()
    with suppress(OSError):
        if os.path.isfile("/dev/stdout"):  # noqa: PTH113  A cause may name people.
            os.fchmod(1, 0o600)
    try:
        _work(**job["work"])
    except InputError as error:
        if error.__cause__:  # A plug-in's author will want the whole of it.
            traceback.print_exception(error.__cause__)
        cause = str(error)
    except (OSError, MemoryError) as error:
        cause = (
            f"A `{job['stage']}` job met {type(error).__name__}: {error}. "
            "Check disk space, memory and rights."
        )
    except Exception:
        cause = traceback.format_exc()
    else:
        unit = 1e6 if sys.platform == "darwin" else 1e3  # macOS counts bytes, and Linux kilobytes.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
        took = f"{perf_counter() - start:.1f} s and {peak:.0f} MB"
        print(f"{DONE} in {took}, of {job['asked']}.", flush=True)
        return 0
    print(f"\n{FAILED}{cause}", flush=True)
    return 1


def _work(
    function: str,
    inputs: dict[str, str | list[str]],
    outputs: dict[str, str],
    spans: dict[str, str],
    arguments: dict[str, object],
    private: bool,
    key: str | None = None,
    request: str | None = None,
) -> None:
    """A job can outlive a killed Snakemake. So its outputs get their names only when all are whole,
    and those with fixed names only if no newer run has asked for others.
    """
    from pathlib import Path

    from tksdl.atomic import replacing
    from tksdl.errors import InputError
    from tksdl.pipeline.ownership import enter
    from tksdl.pipeline.sizes import span
    from tksdl.plugins import load

    asked = request and Path(request).read_bytes()
    paths = {n: Path(f) if isinstance(f, str) else [*map(Path, f)] for n, f in inputs.items()}
    with ExitStack() as stack:
        written = {
            name: stack.enter_context(replacing(Path(file), private=private))
            for name, file in outputs.items()
        }
        load(function)(**paths, **written, **{n: span(s) for n, s in spans.items()}, **arguments)
        if request and asked != Path(request).read_bytes():
            raise InputError("A newer run took over this folder, so this job's result was dropped.")
        if key:
            enter({Path(outputs[name]): file for name, file in written.items()}, key)


if __name__ == "__main__":
    sys.path.append(os.path.abspath(f"{__file__}/../../.."))  # noqa: PTH100
    try:
        sys.exit(main(sys.stdin.read()))
    except KeyboardInterrupt, ConnectionError:
        sys.exit(130)
