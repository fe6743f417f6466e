"""docker-compose.yml without an engine: the commands, settings and health checks that it names, as local processes."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support.operating import run
from tests.support.stack import PROJECT, Stack, program, wait_until

_IN_A_CONTAINER = r"docker compose (?:exec|run --rm) -T (\w+) "
PROGRAMS = ("make", "docker-compose", "postgres", "redis-server")


def make_up(folder, *options):
    """Runs `make up` on a copy of the files, with a `docker` that only says how it was called."""
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    for name in ("Makefile", "docker-compose.yml", "Dockerfile"):
        shutil.copy(PROJECT / name, folder)
    (folder / "bin/docker").write_text('#!/bin/sh\necho "called: docker $*"\n')
    (folder / "bin/docker").chmod(0o755)
    return run("make", "-s", *options, "up", cwd=folder, env={"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"})


def config(folder):
    command = [program("docker-compose"), "config"]
    return subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


def services_in(folder):
    rendered = config(folder)
    assert rendered.returncode == 0, rendered.stderr
    return yaml.safe_load(rendered.stdout)["services"]


class LocalCompose(Stack):
    """Only host names and ports differ from the file. `app` holds what the Dockerfile copies, and nothing else."""

    def __init__(self):
        super().__init__()
        make_up(self.folder / "checkout")
        self.services = services_in(self.folder / "checkout")
        self.app = self.folder / "app"
        self.app.mkdir()
        for source, target in re.findall(r"^COPY (\S+) (\S+)$", (PROJECT / "Dockerfile").read_text(), re.MULTILINE):
            (shutil.copytree if (PROJECT / source).is_dir() else shutil.copy)(PROJECT / source, self.app / target)

    def up(self):
        for name in self.services:
            self._start_after_its_dependencies(name)
        for name in self.services:
            self._await_health(name)

    def is_healthy(self, name):
        kind, *check = self.services[name]["healthcheck"]["test"]
        command = [self._local(part) for part in (["sh", "-c", *check] if kind == "CMD-SHELL" else check)]
        return subprocess.run(command, cwd=self.app, env=self._environment(name), capture_output=True).returncode == 0

    def follow(self, script):
        """Does what the lines of a shell block in the manual ask of Compose."""
        for line in script.splitlines():
            if line == "make up":
                self.up()
            elif line.startswith("docker compose stop "):
                for name in line.split()[3:]:
                    self.stop(name, signal.SIGTERM)
            else:
                name = re.search(_IN_A_CONTAINER, line)[1]
                run("bash", "-c", re.sub(_IN_A_CONTAINER, "", line), cwd=self.app, env=self._environment(name))

    def _start_after_its_dependencies(self, name):
        if name in self.processes:
            return
        for dependency in self.services[name].get("depends_on", ()):
            self._start_after_its_dependencies(dependency)
            self._await_health(dependency)
        self.env = self._environment(name)
        if name == "postgres":
            self._be_the_postgres_image()
        else:
            loopback = ["--bind", "127.0.0.1", "--port", self.port("redis")] if name == "redis" else []
            self.start(name, [*map(self._local, self.services[name]["command"]), *loopback], cwd=self.app)

    def _await_health(self, name):
        wait_until(lambda: self.processes[name].poll() is not None or self.is_healthy(name), f"{name}'s health", 90)
        assert self.processes[name].poll() is None, self.log(name)

    def _be_the_postgres_image(self):
        """It makes a database named after the user, and asks other hosts for the password."""
        self.postgres()
        user, password = (self.env[f"POSTGRES_{name}"] for name in ("USER", "PASSWORD"))
        (self.folder / "postgres/pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        steps = (f"CREATE DATABASE {user}", f"ALTER USER {user} PASSWORD '{password}'", "SELECT pg_reload_conf()")
        run(program("psql"), self.env["DATABASE_URL"], *(f"--command={step}" for step in steps))

    def _environment(self, name):
        path = [Path(sys.executable).parent, Path(program("postgres")).parent, os.environ["PATH"]]
        named = {key: self._local(value) for key, value in self.services[name]["environment"].items()}
        if name == "postgres":  # in place of the container's own socket
            port = str(self.port("postgres"))
            named |= {"PGHOST": "127.0.0.1", "PGPORT": port, "PGPASSWORD": named["POSTGRES_PASSWORD"]}
        return {"PATH": os.pathsep.join(map(str, path)), "HOME": str(self.folder)} | named

    def _local(self, text):
        substitutes = {
            r"@postgres:5432\b": f"@127.0.0.1:{self.port('postgres')}",
            r"@redis:6379\b": f"@127.0.0.1:{self.port('redis')}",
            r"^redis-cli\b": f"redis-cli -p {self.port('redis')}",
            r"^0\.0\.0\.0$": "127.0.0.1",
            r"\b8000\b": str(self.port("web")),
        }
        for pattern, substitute in substitutes.items():
            text = re.sub(pattern, substitute, text)
        return text
