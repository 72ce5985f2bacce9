"""A throwaway PostgreSQL server on loopback, and a transaction pooler for it."""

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
from urllib.parse import urlsplit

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
            _wait_until_ready(server, port)
            yield f"postgresql://rolltune:{password}@127.0.0.1:{port}/postgres"
        finally:
            # On SIGTERM, it would wait for its clients to leave.
            server.send_signal(signal.SIGINT)
            server.wait()


@contextmanager
def running_pooler(url: str) -> Iterator[str]:
    """The URL of that database through PgBouncer, which pools by transaction."""
    if not (program := shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")):
        raise Unavailable("PgBouncer is not installed.")
    server, port = urlsplit(url), free_port()
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder, "users").write_text(f'"{server.username}" "{server.password}"\n')
        Path(folder, "pooler.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\n"
        )
        if AS_ITS_USER:
            shutil.chown(folder, AS_ITS_USER["user"])
        command = [program, "--quiet", "pooler.ini"]
        pooler = subprocess.Popen(command, cwd=folder, **AS_ITS_USER)
        try:
            _wait_until_ready(pooler, port)
            yield url.replace(f":{server.port}/", f":{port}/")
        finally:
            pooler.kill()
            pooler.wait()


def _wait_until_ready(server: subprocess.Popen, port: int) -> None:
    ready = [postgresql_programs() / "pg_isready", "-q", "-h", "127.0.0.1", f"-p{port}"]
    while subprocess.run(ready, check=False).returncode:
        if server.poll() is not None:
            raise RuntimeError(f"The server for port {port} did not start.")
        time.sleep(0.05)


def free_port() -> int:
    """One below those that the system hands out, so that it is still free after a restart."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
