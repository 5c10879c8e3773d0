"""python one_node_slurm.py DIRECTORY COMMAND...

Runs the command on a Slurm cluster of one node with two fake GPUs. Start it as root, in network and mount
namespaces of its own, so that the daemons see only loopback and their config does not replace the host's.
When the file DIRECTORY/cancel-me appears, the training jobs are cancelled.
The details of all jobs are written to DIRECTORY/details.txt.
"""

import socket
import subprocess
import sys
import time
from pathlib import Path

directory, *command = sys.argv[1:]
directory, host = Path(directory), socket.gethostname().partition(".")[0]


def run_command(*arguments):
    return subprocess.run(arguments, check=True, capture_output=True, text=True).stdout


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"Slurm did not start within 60 s: see {directory}"
        time.sleep(0.2)


def start_daemon(*arguments):
    with (directory / f"{arguments[0]}.log").open("w") as log:
        daemons.append(subprocess.Popen(arguments, stdout=log, stderr=log))


settings = {
    "ClusterName": "test",
    "SlurmctldHost": f"{host}(127.0.0.1)",
    "SlurmUser": "root",
    "AuthInfo": f"socket={directory}/munge.socket",
    "StateSaveLocation": directory / "state",
    "SlurmdSpoolDir": directory / "spool",
    "SlurmctldPidFile": directory / "slurmctld.pid",
    "SlurmdPidFile": directory / "slurmd.pid",
    "ProctrackType": "proctrack/linuxproc",
    "TaskPlugin": "task/none",
    "MpiDefault": "none",
    "MailProg": "/bin/true",
    "SelectType": "select/cons_tres",
    "SelectTypeParameters": "CR_Core_Memory",
    "SlurmdParameters": "config_overrides",
    "SchedulerParameters": "batch_sched_delay=0",
    "MinJobAge": 43200,
    "GresTypes": "gpu",
    "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=32000 Gres=gpu:2",
    "PartitionName": "main Nodes=ALL Default=YES State=UP",
}
(directory / "slurm.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
(directory / "gres.conf").write_text(f"Name=gpu File={directory}/gpu[0-1] Flags=nvidia_gpu_env\n")
for index in (0, 1):
    run_command("mknod", directory / f"gpu{index}", "c", "1", "3")
run_command("ip", "link", "set", "lo", "up")
# With 127.0.0.1 alone, the resolver returns no IPv4 address.
run_command("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
run_command("mount", "--bind", directory, "/etc/slurm")
run_command("mungekey", "--create", f"--keyfile={directory}/munge.key")

daemons = []
try:
    files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
    start_daemon(
        "munged", "--foreground", "--force", *(f"--{key}={directory}/munge.{name}" for key, name in files.items())
    )
    wait_until((directory / "munge.socket").exists)
    start_daemon("slurmctld", "-D")
    start_daemon("slurmd", "-D")
    wait_until(lambda: subprocess.run(["sinfo", "-h", "-o%t"], capture_output=True).stdout == b"idle\n")
    command_process, cancel_file = subprocess.Popen(command), directory / "cancel-me"
    while command_process.poll() is None:
        if cancel_file.exists():
            cancel_file.unlink()
            run_command(
                "scancel",
                "--quiet",
                *(line.split()[0] for line in run_command("squeue", "-h", "-o%i %k").splitlines() if "train_" in line),
            )
        time.sleep(0.05)
    (directory / "details.txt").write_text(run_command("scontrol", "--oneliner", "show", "jobs"))
    sys.exit(command_process.returncode)
finally:
    for process in reversed(daemons):
        process.terminate()
        process.wait()
