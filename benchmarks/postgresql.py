"""A throwaway PostgreSQL server on loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks.record import Unavailable

# Options for `subprocess`. PostgreSQL refuses to run as root.
AS_ITS_USER: dict[str, Any] = {"user": "nobody"} if os.geteuid() == 0 else {}


def postgresql_programs() -> Path:
    """The folder of initdb, which Debian keeps off the path."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    if not found[0]:
        raise Unavailable("PostgreSQL's server is not installed.")
    return Path(found[0]).resolve().parent


def initialise(folder: Path, port: int, password: str) -> list[Any]:
    """Make a server's files in the folder, and return the command that serves them from there."""
    programs = postgresql_programs()
    (folder / "password").write_text(password)
    if AS_ITS_USER:
        shutil.chown(folder, AS_ITS_USER["user"])
    create = [programs / "initdb", "data", "--username=rolltune", "--pwfile=password"]
    options = "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"
    subprocess.run([*create, *options], cwd=folder, check=True, capture_output=True, **AS_ITS_USER)
    return [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", folder]


@contextmanager
def running_postgresql() -> Iterator[str]:
    """The URL of an empty database."""
    port, password = free_port(), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        command = initialise(Path(folder), port, password)
        server = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, **AS_ITS_USER)
        try:
            ready = [postgresql_programs() / "pg_isready", "-q", "-h", "127.0.0.1", f"-p{port}"]
            while subprocess.run(ready, check=False).returncode:
                if server.poll() is not None:
                    raise RuntimeError("PostgreSQL did not start.")
                time.sleep(0.05)
            yield f"postgresql://rolltune:{password}@127.0.0.1:{port}/postgres"
        finally:
            # On SIGTERM, it would wait for its clients to leave.
            server.send_signal(signal.SIGINT)
            server.wait()


def free_port() -> int:
    """One below those that the system hands out, so that it is still free after a restart."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
