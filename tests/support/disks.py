"""A disk that is small enough to fill."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress


@contextmanager
def small_disk(folder):
    """Mount one on the folder. Without root's right to, the folder stays an ordinary one."""
    mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "small", folder]
    if shutil.which("mount"):
        subprocess.run(mount, capture_output=True)
    try:
        yield
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill(file):
    with suppress(OSError), file.open("ab", buffering=0) as opened:
        while True:
            opened.write(os.urandom(1 << 16))
