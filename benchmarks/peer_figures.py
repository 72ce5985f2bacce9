"""The peers' test TPRs and CPU times. They take hours, so they are measured once and kept."""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.record import Unavailable
from rolltune.roll.roc.metrics import tpr_at_fpr

RATES = 0.01, 0.05

_FILE = Path(__file__).with_suffix(".json")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def points(scores: np.ndarray, positive: np.ndarray) -> dict[str, float]:
    """The TPR in percent, by FPR."""
    classes = scores[~positive], scores[positive]
    return {str(rate): round(100 * tpr_at_fpr(*classes, rate), 2) for rate in RATES}


def peer_figures(peer: str, table: Path, seed: int) -> dict[str, float]:
    """The peer's `points` and `seconds`. Any that the file lacks are measured, and added to it."""
    kept = json.loads(_FILE.read_text()) if _FILE.exists() else {}
    if (key := f"{peer} {table.name.partition('.')[0]} {seed}") not in kept:
        kept[key] = _measured(peer, table, seed)
        lines = (f"{json.dumps(name)}: {json.dumps(kept[name])}" for name in sorted(kept))
        _FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return kept[key]


def _measured(peer: str, table: Path, seed: int) -> dict[str, float]:
    if not (python := os.environ.get("PEERS_PYTHON")):
        raise Unavailable(f"{_FILE.name} lacks {peer}. Set PEERS_PYTHON to a Python that has it.")
    with TemporaryDirectory() as folder:
        command = [python, "-m", "benchmarks.peer", peer, table, str(seed), f"{folder}/out.npz"]
        subprocess.run(command, env=os.environ | _ONE_THREAD, cwd=_FILE.parents[1], check=True)
        with np.load(command[-1]) as out:
            seconds = round(float(out["seconds"]), 1)
            return points(out["scores"], out["positive"]) | {"seconds": seconds}
