"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ModelDir = Annotated[Path, Argument(help="A model's folder, such as DIR/models/roll.")]
By = Annotated[
    str | None, Option(metavar="COL", help="Give the TPR and FPR for each value of this column.")
]
Prevalence = Annotated[
    float | None,
    Option(metavar="P", help="The real share of positives, for precision and alerts per 1,000."),
]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
