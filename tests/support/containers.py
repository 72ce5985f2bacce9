"""The services of docker-compose.yml as plain processes, each on a host of its own.

The hosts are namespaces on a bridge that leads nowhere. They share no folder that they write to.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from benchmarks.postgresql import postgresql_programs
from support.product import wait_for
from support.tables import CHECKOUT
from support.training import BRIEF_TRAINING

SECRETS = {"ROLLTUNE_API_TOKEN": "api-token", "RAY_AUTH_TOKEN": "ray", "POSTGRES_PASSWORD": "p@/:"}

_NET = "10.77.0"
_NAMESPACES = ["--net", "--mount", "--uts", "--pid"]
# What the postgres image's entry point does.
_POSTGRES = """
echo "$POSTGRES_PASSWORD" > password
initdb pg --username="$POSTGRES_USER" --pwfile=password --no-sync --no-locale --encoding=UTF8
echo "host all all all scram-sha-256" >> pg/pg_hba.conf
echo "CREATE DATABASE $POSTGRES_USER" | postgres --single -D pg postgres
exec postgres -D pg -h '*' -k "$PWD"
"""


def compose_config(*options, **variables):
    if not (program := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed.")
    command = [program, "--env-file", os.devnull, *options, "config", "--format", "json"]
    return subprocess.run(command, cwd=CHECKOUT, env=variables, capture_output=True, text=True)


def services(*options, **variables):
    done = compose_config(*options, **SECRETS, **variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


class Containers:
    def __init__(self, config):
        bridge = ["unshare", "--net", "ip", "link", "add", "name", "hub", "type", "bridge"]
        if not shutil.which("unshare") or subprocess.run(bridge, capture_output=True).returncode:
            pytest.skip("Hosts of their own need root, and iproute2.")
        self._config = {
            name + ("" if number == 1 else str(number)): service
            for name, service in config.items()
            for number in range(1, service.get("scale", 1) + 1)
        }
        self._addresses = {name: f"{_NET}.{n}" for n, name in enumerate(self._config, start=2)}
        self._folder = Path(tempfile.mkdtemp(prefix="c", dir="/tmp"))
        self._running = {}

    def __enter__(self):
        script = f"""
            ip link set lo up && ip link add name hub type bridge
            ip address add {_NET}.1/24 dev hub && ip link set hub up && echo up && exec cat
        """
        self._hub = _started(["unshare", "--net", "sh", "-ec", script])
        self.on_the_network = ["nsenter", f"--target={self._hub.pid}", "--net"]
        return self

    def __exit__(self, *_):
        for process in [*self._running.values(), self._hub]:
            process.kill()
            process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def up(self):
        """In the order of `depends_on`, and until every health check passes."""
        for name in sorted(self._config, key=lambda n: len(self._config[n].get("depends_on", ()))):
            for needed in self._config[name].get("depends_on", ()):
                self._await_health(needed)
            self._start(name)
        for name in self._config:
            self._await_health(name)

    def address(self, name):
        return self._addresses[name]

    def object_store(self, name):
        """The folder and the size in bytes that the host's Ray node gave its store."""
        processes = psutil.Process(self._running[name].pid).children(recursive=True)
        raylet = next(process for process in processes if process.name() == "raylet")
        flags = dict(word.partition("=")[::2] for word in raylet.cmdline())
        return flags["--plasma_directory"], int(flags["--object_store_memory"])

    def _start(self, name):
        (own := self._folder / name).mkdir()
        for folder in ("data", "home"):
            (own / folder).mkdir()
        hosts = self._addresses | {"localhost": "127.0.0.1"}
        (own / "hosts").write_text("".join(f"{ip} {host}\n" for host, ip in hosts.items()))
        service = self._config[name]
        command = service["command"]
        if "image" in service:
            shutil.chown(own / "data", "nobody")
            command = ["setpriv", "--reuid=nobody", "sh", "-ec", _POSTGRES]
        script = f"""
            hostname {name} && mount --bind {own}/hosts /etc/hosts
            mount -t tmpfs -o size={service.get("shm_size", "64m")} shm /dev/shm
            mount --bind /dev/null /etc/resolv.conf
            mount --bind {own} {self._folder} && cd {self._folder}/data && echo up && read cable
            ip link set lo up && ip link set eth0 up
            ip address add {self._addresses[name]}/24 dev eth0 && ip route add default via {_NET}.1
            {shlex.join(command)} > ../log 2>&1
        """
        unshare = ["unshare", *_NAMESPACES, "--fork", "--kill-child", "--mount-proc"]
        process = _started([*unshare, "sh", "-ec", script], env=self._environment(name))
        self._running[name] = process
        cable = f"name to-{name} master hub up type veth peer name eth0 netns {process.pid}"
        subprocess.run([*self.on_the_network, "ip", "link", "add", *cable.split()], check=True)
        process.stdin.write(b"\n")

    def _environment(self, name):
        image = dict(re.findall(r"^ENV (\w+)=(\S*)$", (CHECKOUT / "Dockerfile").read_text(), re.M))
        path = [Path(sys.executable).parent, postgresql_programs(), "/usr/sbin", os.defpath]
        places = {
            "PATH": os.pathsep.join(map(str, path)),
            "HOME": f"{self._folder}/home",
            "TMPDIR": str(self._folder),
            "ROLLTUNE_HOME": f"{self._folder}{image['ROLLTUNE_HOME']}",
        }
        return image | places | BRIEF_TRAINING | self._config[name]["environment"]

    def _await_health(self, name):
        process, (kind, *test) = self._running[name], self._config[name]["healthcheck"]["test"]
        spaces = {"net": "net", "mount": "mnt", "uts": "uts", "pid": "pid_for_children"}
        inside = [f"--{flag}=/proc/{process.pid}/ns/{file}" for flag, file in spaces.items()]
        command = ["nsenter", *inside, *(["sh", "-c"] if kind == "CMD-SHELL" else []), *test]

        def is_healthy():
            assert process.poll() is None, (self._folder / name / "log").read_text()
            done = subprocess.run(command, env=self._environment(name), capture_output=True)
            return done.returncode == 0

        wait_for(is_healthy, pause=0.5)


def _started(command, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    process = subprocess.Popen(command, **pipes, **options)
    assert process.stdout.readline() == b"up\n"
    return process
