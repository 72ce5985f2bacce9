"""The product, installed away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support.product import ONE_WORKER, SMALL_JOB_FLAGS, read_output, run
from support.tables import CHECKOUT

PACKAGES = ("roll", "tuners", "service")


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for package in PACKAGES:
        shutil.copytree(
            CHECKOUT / package,
            folder / package,
            ignore=shutil.ignore_patterns("__pycache__", "*.so"),
        )
    for file in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(CHECKOUT / file, folder)
    return folder


def as_wheel(source):
    call(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return str(next(source.glob("dist/*.whl")))


def as_git_url(source):
    git = ["git", "-c", "user.name=rolltune", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Source"]):
        call(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


def install(requirement, prefix):
    """Returns the new environment's folder of packages."""
    venv.create(prefix, symlinks=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    # This lends it our libraries, but not our editable install, which needs its own .pth file.
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip = [prefix / "bin" / "python", "-m", "pip", "install", "--ignore-installed", "--no-index"]
    call(*pip, "--no-deps", "--no-build-isolation", requirement, cwd=prefix)
    return site


@pytest.mark.usefixtures("used_home")
def test_with_no_compiler_it_installs_from_git_says_so_and_trains_with_torch(
    source, home, local_run, payments_csv, monkeypatch
):
    for compiler in ("CC", "CXX"):
        monkeypatch.setenv(compiler, "no-such-compiler")
    install(as_git_url(source), prefix := home.with_name("venv"))
    flags = [*SMALL_JOB_FLAGS, "--methods=roll-linear,cslr", "--executor=local", "--out=out"]
    done = run(home, "tune", payments_csv, *flags, program=[prefix / "bin" / "rolltune"])
    assert done.returncode == 0 and "without its compiled kernels" in done.stderr
    plain, fused = (
        read_output(folder)[1]["methods"] for folder in (home.parent / "out", local_run)
    )
    for name in ("roll-linear", "cslr"):
        assert plain[name]["validation"] == pytest.approx(fused[name]["validation"], abs=0.03)


@pytest.mark.usefixtures("used_home")
def test_an_installed_wheel_is_whole_and_gives_the_same_output(
    source, home, local_run, payments_csv
):
    site = install(as_wheel(source), prefix := home.with_name("venv"))
    files = [p.relative_to(source) for name in PACKAGES for p in (source / name).rglob("*")]
    assert [file for file in files if not (site / "rolltune" / file).exists()] == []
    shutil.rmtree(source)
    program, flags = [prefix / "bin" / "rolltune"], [*SMALL_JOB_FLAGS, "--out", "out"]
    done = run(home, "tune", payments_csv, *flags, program=program, **ONE_WORKER)
    assert done.returncode == 0, done.stderr
    assert read_output(home.parent / "out") == read_output(local_run)
