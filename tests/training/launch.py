import os
import socket
import subprocess
import sys


def torchrun(*arguments):
    """Two processes, on loopback."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--master-addr=127.0.0.1", "--local-addr=127.0.0.1", f"--master-port={port}"]
    loopback = {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    outcome = subprocess.run(
        [*launcher, *arguments], env=os.environ | loopback, capture_output=True, text=True
    )
    assert outcome.returncode == 0, outcome.stderr
    return outcome
