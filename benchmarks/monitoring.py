"""`monitor` on public tables: its false alarms, and the faults that it finds and names.

A model is tuned on a part of a table, and new rows are drawn from the rest. Where the rest is too
small, rows are drawn several times, which is harder: its own chance differences look real.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp

from benchmarks.record import AtLeast, AtMost, Figure, Record
from rolltune.roll.model import Model, tables_of
from rolltune.tuners import tune

# Each table's folder, its large training set's rows, and its group column.
TABLES = {
    "adult": ("imbalanced", 10_000, None),
    "bank-marketing": ("imbalanced", 10_000, None),
    "credit-default": ("imbalanced", 6000, None),
    "give-me-some-credit": ("large", 20_000, None),
    "brfss-heart": ("large", 20_000, None),
    "sales-fraud": ("large", 5000, "salesperson"),
}
_SMALL, _SEEDS = 600, 4
_FRESH = {500: 10, 100_000: 1}
_FAULTS_OF_A_KIND, _FACTORS = 4, (100, 0.01, 1000, 60, 0.1)
# Two columns' values differ plainly if some set has this much more of the one's rows.
_PLAINLY_DIFFERENT = 0.25


def run(record: Record) -> Iterator[Figure]:
    cases = [
        (record.table(name, folder), rows, group, seed)
        for name, (folder, large, group) in TABLES.items()
        for rows in (_SMALL, large)
        for seed in range(_SEEDS)
    ]
    yield from figures(record.each(watch, cases))


def figures(found: dict[tuple, dict[str, int]]) -> Iterator[Figure]:
    for size in ("small", "large"):
        counts = Counter[str]()
        for (_, rows, *_), some in found.items():
            counts.update(some if (rows == _SMALL) == (size == "small") else {})
        targets: dict[str, AtLeast | AtMost | None] = {}
        targets |= {f"false alarms, {rows:,} rows": AtMost(0.05) for rows in _FRESH}
        targets |= {"false warnings of predict": None}
        targets |= dict.fromkeys(("unit", "blank", "swap", "swap of lookalikes"), AtLeast(1))
        targets |= {f"{fault}, with its cause": None for fault in ("unit", "blank", "swap")}
        for measure, target in targets.items():
            hits, tries = counts[measure], counts[f"tries: {measure}"]
            title = f"Monitor, {size} training sets: {measure}"
            yield Figure(title, hits / max(tries, 1), target, f"{hits} of {tries}")


def watch(path: Path, rows: int, group: str | None, seed: int) -> dict[str, int]:
    """Counts of tries and of hits, for one model. The faults are in files of 500 rows."""
    table, rng, counts = pd.read_csv(path), np.random.default_rng(seed), Counter[str]()
    order = _shuffled(table, group, rng)
    rest, split = table.iloc[order[rows:]], {"group": group} if group else {}
    known = table.iloc[order[:rows]]
    options = {"methods": ["cslr"], "trials": 1, "split": split, "seed": seed}
    model = tune(known.drop(columns="label"), known["label"], executor="local", **options).models[
        "cslr"
    ]

    def fresh(size: int) -> pd.DataFrame:
        return rest.iloc[np.resize(_shuffled(rest, group, rng), size)].drop(columns="label")

    def count(measure: str, is_hit: bool) -> None:
        counts.update({measure: int(is_hit), f"tries: {measure}": 1})

    for size, times in _FRESH.items():
        for new in map(fresh, [size] * times):
            count(f"false alarms, {size:,} rows", model.monitor(new).drifted)
            notices: list[str] = []
            list(model.scored(tables_of(model, new), notices))
            count("false warnings of predict", any("alert rate" in notice for notice in notices))
    for measure, cause, names, new in _faults(model, rest, fresh, rng):
        named = [column for column in model.monitor(new).columns if column.name in names]
        count(measure, all(column.drifted for column in named))
        count(f"{measure}, with its cause", all(column.cause == cause for column in named))
    return dict(counts)


def _shuffled(table: pd.DataFrame, group: str | None, rng: np.random.Generator) -> np.ndarray:
    """The rows' positions in a random order, with each group's together."""
    codes = pd.factorize(table[group])[0] if group else np.arange(len(table))
    return np.argsort(rng.permutation(codes.max() + 1)[codes], kind="stable")


def _faults(
    model: Model, rest: pd.DataFrame, fresh: Callable[[int], pd.DataFrame], rng: np.random.Generator
) -> Iterator[tuple]:
    """Faults in columns that are picked at random."""
    names = model.inputs.names
    numeric = [column.name for column in model.inputs.columns if column.kind == "numeric"]
    for _ in range(_FAULTS_OF_A_KIND):
        new, name = fresh(500), str(rng.choice(numeric))
        yield "unit", "unit", [name], new.assign(**{name: new[name] * rng.choice(_FACTORS)})
        new, name = fresh(500), str(rng.choice(names))
        yield "blank", "blank", [name], new.assign(**{name: None})
        new, (one, other) = fresh(500), rng.choice(names, 2, replace=False).tolist()
        is_plain = _distance(rest[one][:20_000], rest[other][:20_000]) >= _PLAINLY_DIFFERENT
        swapped = new.assign(**{one: new[other], other: new[one]})
        yield "swap" if is_plain else "swap of lookalikes", "swapped", [one, other], swapped


def _distance(one: pd.Series, other: pd.Series) -> float:
    if one.dtype.kind in "if" and other.dtype.kind in "if":
        return ks_2samp(one.dropna(), other.dropna(), method="asymp").statistic
    shares = [column.value_counts(normalize=True) for column in (one, other)]
    return shares[0].sub(shares[1], fill_value=0).abs().sum() / 2
