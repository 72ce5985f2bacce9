"""The arguments and flags that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

ModelDir = Annotated[Path, Argument(help="A model's folder, such as DIR/models/roll.")]
By = Annotated[
    str | None, Option(metavar="COL", help="Give the TPR and FPR for each value of this column.")
]
Prevalence = Annotated[
    float | None,
    Option(
        metavar="P", help="The real share of positives, for probabilities, precision and alerts."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a job's output in --out.")]
Positive = Annotated[
    str | None,
    Option(metavar="VALUE", help="The label to catch. Default: 1, true, yes, or the rarer."),
]
Fpr = Annotated[float | None, Option(help="The false-alarm budget. Default: 0.01.")]
Tpr = Annotated[float | None, Option(help="The share of positives to catch, in place of --fpr.")]
Test = Annotated[Path | None, Option(metavar="FILE", help="A test table, in place of outer folds.")]
TestSheet = Annotated[
    str | None, Option(metavar="NAME", help="The sheet of --test. Default: --sheet's value.")
]
Ignore = Annotated[
    str | None, Option(metavar="COL,COL", help="Columns that the models must not use.")
]
Group = Annotated[
    str | None, Option(metavar="COL", help="Never split up rows with the same value in COL.")
]
Time = Annotated[
    str | None, Option(metavar="COL", help="Split by time, and test on later periods.")
]
Weight = Annotated[
    str | None, Option(metavar="COL", help="Row weights, such as 10 for negatives sampled 1 in 10.")
]
Value = Annotated[
    str | None, Option(metavar="COL", help="What catching each row is worth, such as its amount.")
]
Gap = Annotated[
    float | None,
    Option(metavar="DAYS", help="With --time: leave this long between training and each test."),
]
OuterFolds = Annotated[
    int | None,
    Option(metavar="N", help="Judge in N folds. 1 is a single test. Default: to suit the table."),
]
Threshold = Annotated[
    str | None,
    Option(metavar="guaranteed|average", help="How it keeps the budget. Default: guaranteed."),
]
SpecFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="A spec in YAML or JSON, or a result.json. Flags override it."),
]
Label = Annotated[str | None, Option(metavar="COL", help="The column that holds the classes.")]
Metric = Annotated[
    str | None, Option(metavar="NAME", help="What to optimise. Default: tpr_at_fpr or fpr_at_tpr.")
]
Methods = Annotated[
    str | None,
    Option(
        metavar="NAME,NAME", help="Methods, or the set best or all. Default: roll,roll-linear,cslr."
    ),
]
Searcher = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="dfo-tr (the default), optuna, optuna-gp, optuna-cmaes, nevergrad or random.",
    ),
]
Trials = Annotated[
    int | None, Option(help="Configurations per method. Default: 48, or 12 for best.")
]
BaselineScore = Annotated[
    str | None, Option(metavar="COL", help="Your current model's scores, to compare with.")
]
StartFrom = Annotated[
    str | None, Option(metavar="DIR", help="Start from the best configurations of the job in DIR.")
]
Seed = Annotated[int | None, Option(help="The random seed. Default: 0.")]
TimeLimit = Annotated[
    float | None, Option(metavar="SECONDS", help="Stop searching after this long.")
]
Gpus = Annotated[
    float | None, Option(metavar="N", help="GPU share per training process, such as 1 or 0.25.")
]
Executor = Annotated[
    str, Option(metavar="ray|local", help="Train on Ray Tune, or in this process.")
]
Server = Annotated[
    str | None, Option(metavar="URL", help="Upload FILE, and run the job on this server.")
]
LOCAL_SERVER = "http://127.0.0.1:8000"
ServerUrl = Annotated[str, Option(metavar="URL", help="The server's address.")]
State = Annotated[str | None, Option(help="Only those in this state.")]
Owner = Annotated[str | None, Option(metavar="NAME", help="Only those of this person.")]
Limit = Annotated[int, Option(min=1, help="How many to show.")]
RegisterAs = Annotated[
    str | None, Option(metavar="NAME", help="Put the chosen model in MLflow's registry.")
]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="The output folder. Default: a new one in rolltune-results."),
]

Sheet = Annotated[
    str | None, Option(metavar="NAME", help="The workbook's sheet, or the file in the zip.")
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether there is a header row. Default: detected."),
]
Decimal = Annotated[
    str | None, Option(metavar=".|,", help="The decimal mark, where 1,234 could be either.")
]
DateOrder = Annotated[
    str | None,
    Option(metavar="dmy|mdy|ymd", help="Which comes first, where 01/02/2024 could be either."),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="A text file's encoding, such as shift_jis. Default: detected."),
]

_READING = "sheet", "header", "decimal", "date_order", "encoding"
_NAMED_AS_IN_THE_SPEC = (
    *("label", "positive", "methods", "searcher", "trials", "test_sheet", "ignore", *_READING),
    *("baseline_score", "prevalence", "by", "start_from", "register_as", "seed", "weight", "value"),
)
_SPEC_KEYS = {name: name for name in _NAMED_AS_IN_THE_SPEC} | {
    "group": "split.group",
    "time": "split.time",
    "gap": "split.gap",
    "outer_folds": "split.outer_folds",
    "threshold": "threshold.kind",
    "time_limit": "time_limit_s",
    "gpus": "resources.gpus",
}


def spec_flags(arguments: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of a command's arguments that set the spec: by dotted key, and the objective's."""
    flags = {key: arguments[name] for name, key in _SPEC_KEYS.items() if name in arguments}
    flags |= {key: listed_names(flags.get(key)) for key in ("methods", "ignore")}
    return flags, {name: arguments.get(name) for name in ("fpr", "tpr", "metric")}


def reading(*flags: str | bool | None) -> dict[str, Any]:
    """The flags on how to read a file, in the order above, as keys of a spec."""
    return dict(zip(_READING, flags, strict=True))


def listed_names(listed: str | None) -> list[str] | None:
    return None if listed is None else [name.strip() for name in listed.split(",") if name.strip()]
