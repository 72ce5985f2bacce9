"""Finds the packages, and builds the CPU kernels. All else is in pyproject.toml."""

import platform
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup

SOURCES = Path("roll", "fused")
FLAGS = ["-std=c++17", "-O3", "-g0", "-ffp-contract=fast", "-fno-math-errno", "-fvisibility=hidden"]
FLAGS_BY_VECTOR_BYTES = {16: []}
if platform.machine() == "x86_64":
    FLAGS_BY_VECTOR_BYTES |= {32: ["-mavx2", "-mfma"], 64: ["-mavx512f", "-mavx512dq", "-mfma"]}

FOLDERS = find_namespace_packages(include=["roll", "roll.*", "tuners*", "service*"])

setup(
    packages=[f"rolltune.{folder}" for folder in FOLDERS],
    # One build for each width of vector.
    ext_modules=[
        Extension(
            f"rolltune.roll.fused._kernels_{vector_bytes}",
            [str(SOURCES / "kernels.cpp")],
            depends=sorted(map(str, SOURCES.glob("*.hpp"))),
            extra_compile_args=FLAGS + flags,
            # With no compiler, rolltune installs all the same, and trains with torch.
            optional=True,
        )
        for vector_bytes, flags in FLAGS_BY_VECTOR_BYTES.items()
    ],
)
