"""Import the libraries once for a run, and fork each local job from that.

A job would otherwise spend about a second on imports. Only on Linux is it safe to fork after them.
"""

import atexit
import gc
import importlib
import io
import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from threading import Thread

from tksdl.pipeline import job

_PRELOADED = ("pipeline", "learning", "features", "geometry", "evaluation", "reporting")
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would hand each freed array back, and fault its pages in again for the next split.
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
}


def start() -> None:
    """Unless there is one. It ends with this process, which holds its stdin."""
    if sys.platform != "linux" or job.SERVER in os.environ:
        return
    folder = tempfile.TemporaryDirectory(prefix="tksdl-")  # for its owner alone
    atexit.register(folder.cleanup)
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder.name}/socket")
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            env=os.environ | _ENVIRONMENT,
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.environ[job.SERVER] = address
        atexit.register(server.wait)
        atexit.register(server.kill)


def serve(listener: socket.socket) -> None:
    gc.disable()
    _preload()
    gc.freeze()  # A child's search for garbage would copy every page.
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork() == 0:
                try:
                    listener.close()
                    client.send(bytes([_work_for(client)]))
                finally:
                    os._exit(0)


def _preload() -> None:
    for package in (importlib.import_module(f"tksdl.{name}") for name in _PRELOADED):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    from tksdl.geometry.euclidean import euclidean
    from tksdl.reporting.figures.style import panels, styled

    # The first compiled call and the first figure each take a moment.
    euclidean(vectors := sys.modules["numpy"].eye(2), vectors, False)
    with styled():
        for kind in ("png", "pdf"):
            panels(1, 1, (1, 1))[0].savefig(io.BytesIO(), format=kind)


def _work_for(client: socket.socket) -> int:
    """Take on the client's log, folder and environment, and end when it does."""
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    client.send(b"\0")
    for ours, theirs in enumerate(socket.recv_fds(client, 1, 2)[1], start=1):
        os.dup2(theirs, ours)
    order, folder, environment = json.loads(client.makefile("rb").readline())
    Thread(target=lambda: (client.recv(1), os._exit(1)), daemon=True).start()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.modules["numpy"].random.seed()  # or every job would draw the same numbers
    if (threads := int(environment.get("OMP_NUM_THREADS", 1))) > 1:
        threadpool_limits(threads)
    return job.run(order)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
