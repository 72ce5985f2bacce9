"""What a command says when it cannot write, and what ROLLTUNE_LOG_LEVEL adds."""

import logging
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

from rolltune.service.cli.main import main
from support.disks import fill, small_disk
from support.files import workbook
from support.product import ROLLTUNE, run
from support.tables import payments


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    with small_disk(folder):
        if not folder.is_mount():
            pytest.skip("Mounting a small disk needs root.")
        yield folder


@pytest.fixture
def error_of(home, monkeypatch, capsys):
    """Runs a command in this process, and returns the one line that it fails with."""
    monkeypatch.setenv("ROLLTUNE_HOME", str(home))
    for changes_the_process in ("gc.freeze", "gc.set_threshold", "signal.signal"):
        monkeypatch.setattr(changes_the_process, lambda *_: None)
    monkeypatch.setattr(logging.getLogger("rolltune"), "handlers", [])

    def fail(*arguments):
        monkeypatch.setattr(sys, "argv", ["rolltune", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        (line,) = capsys.readouterr().err.splitlines()
        assert ending.value.code in (1, 2) and "Errno" not in line
        return line

    return fail


def test_a_full_or_read_only_home_is_named(error_of, disk, monkeypatch):
    monkeypatch.setenv("ROLLTUNE_HOME", str(disk))
    fill(disk / "ballast")
    assert f"ROLLTUNE_HOME ({disk}): The disk is full" in error_of("dashboard")
    subprocess.run(["mount", "--bind", "-o", "ro", disk, disk], check=True)
    try:
        assert f"({disk}): It cannot be used (Read-only file system)" in error_of("dashboard")
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_temporary_folder_is_named(error_of, disk, tmp_path, monkeypatch):
    (book := tmp_path / "book.xlsx").write_bytes(workbook({"All": payments(200, 20)}))
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    fill(disk / "ballast")
    assert f"TMPDIR ({disk}): The disk is full" in error_of("inspect", book)


def test_a_full_output_folder_is_named(error_of, disk, server, finished):
    fill(disk / "ballast")
    error = error_of("jobs", "download", finished, "--server", server.url, "--out", disk)
    assert error == f"Error: --out: Cannot write to {disk}: No space left on device."


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")
def test_a_full_standard_output_is_named():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([ROLLTUNE, "--version"], stdout=full, stderr=subprocess.PIPE)
    assert done.stderr == b"Error: Cannot write to standard output: No space left on device.\n"


def test_the_version_is_shown_with_no_heavy_import(home):
    done = run(home, "--version", PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout == f"rolltune {version('rolltune')}\n" and "typer" in done.stderr
    assert not any(name in done.stderr for name in ("numpy", "pydantic", "sqlalchemy"))


def test_debug_adds_the_traceback_and_an_unknown_level_is_refused(error_of, home, monkeypatch):
    arguments = "predict", ".", ".", "--out", "."
    done = run(home, *arguments, ROLLTUNE_LOG_LEVEL="DEBUG")
    assert "Traceback" in done.stderr and done.stderr.splitlines()[-1] == error_of(*arguments)
    monkeypatch.setenv("ROLLTUNE_LOG_LEVEL", "debgu")
    assert "Did you mean 'debug'?" in error_of(*arguments)
