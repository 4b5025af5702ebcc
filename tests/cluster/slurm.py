"""A private Slurm of one node. Run it as root, in a network namespace with only loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

_CONFIG = """\
ClusterName=private
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
MailProg=/bin/true
MinJobAge=3600
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=main Nodes={host} Default=YES State=UP
"""


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting after {seconds} s."
        time.sleep(0.1)
    return found


@contextmanager
def private_slurm(folder):
    """Yield the environment variables that lead to it."""
    assert [name for _, name in socket.if_nameindex()][:1] == ["lo"]
    assert not subprocess.check_output(["ip", "route"]), "Run this with `make test-cluster`."
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Name look-ups ignore a machine whose only address is 127.0.0.1.
    subprocess.run(["ip", "address", "replace", "127.0.0.2/8", "dev", "lo"], check=True)

    config, key, srun = folder / "slurm.conf", folder / "munge.key", folder / "srun"
    config.write_text(_CONFIG.format(host=socket.gethostname().partition(".")[0], folder=folder))
    (folder / "cgroup.conf").write_text(
        f"CgroupPlugin=cgroup/v1\nCgroupAutomount=no\nCgroupMountpoint={folder}/none\n"
    )
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    # The job-step plugin drops SLURM_CONF before it calls srun.
    srun.write_text(f'#!/bin/sh\nSLURM_CONF={config} exec {shutil.which("srun")} "$@"\n')
    srun.chmod(0o755)
    variables = {"SLURM_CONF": str(config), "PATH": f"{folder}:{os.environ['PATH']}:/usr/sbin"}
    environment = os.environ | variables

    with ExitStack() as stack:

        def start(*command):
            log = stack.enter_context((folder / f"{command[0]}.out").open("w"))
            daemon = stack.enter_context(
                subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            )
            stack.callback(daemon.terminate)

        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_for((folder / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_for(
            lambda: (
                b"idle"
                in subprocess.run(
                    ["sinfo"], env=environment, capture_output=True, check=False
                ).stdout
            )
        )
        yield variables
