"""`rolltune evaluate` and `rolltune recalibrate`."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.service.cli import options

_LabelledFile = Annotated[Path, Argument(help="New rows, with the model's columns and its label.")]


def evaluate(
    model_dir: options.ModelDir,
    file: _LabelledFile,
    weight: options.Weight = None,
    value: options.Value = None,
    by: options.By = None,
    prevalence: options.Prevalence = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a saved model on new labelled rows.

    \b
    Example:
      rolltune evaluate results/models/roll april.csv --by site
    """
    from rolltune.roll.data.readers import read_table
    from rolltune.roll.model.model_io import load_model
    from rolltune.service.cli import display, summary
    from rolltune.tuners.verdict.deployed import EvaluationSpec, evaluate_model

    reading = options.reading(sheet, header, decimal, date_order, encoding)
    columns = {"weight": weight, "value": value, "by": by}
    spec = EvaluationSpec.parse(columns | {"prevalence": prevalence} | reading)
    model = load_model(model_dir)
    table = read_table(file, options=spec.read_options, expected=model.columns)
    evaluation = evaluate_model(model, table, spec)
    display.warn(evaluation.warnings)
    if as_json:
        print(evaluation.model_dump_json(indent=2))
    else:
        summary.summarise_evaluation(evaluation, by)


def recalibrate(
    model_dir: options.ModelDir,
    file: _LabelledFile,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, for the new model.")],
    fpr: Annotated[float | None, Option(help="The false-alarm budget. Default: unchanged.")] = None,
    tpr: Annotated[float | None, Option(help="The share of positives to catch instead.")] = None,
    confidence: Annotated[
        float | None, Option(help="Confidence that the target is met. Default: unchanged.")
    ] = None,
    threshold: options.Threshold = None,
    prevalence: options.Prevalence = None,
    weight: options.Weight = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
) -> None:
    """Give a saved model a new threshold, with no training.

    The rows must be ones that the model never trained on. For --fpr, negatives are enough.
    With enough rows of both classes, its probabilities are fitted anew too.

    \b
    Example:
      rolltune recalibrate results/models/roll april.csv --fpr 0.005 --out stricter
    """
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"--out: {out} exists, and would be overwritten. Name a new folder.")
    from rolltune.roll.data.readers import read_table
    from rolltune.roll.model.model_io import load_model, save_model
    from rolltune.service.cli import display
    from rolltune.tuners.report import sentences
    from rolltune.tuners.verdict.deployed import RecalibrationSpec, recalibrate_model

    reading = options.reading(sheet, header, decimal, date_order, encoding)
    rule = {
        "confidence": confidence,
        "threshold": threshold or "guaranteed",
        "prevalence": prevalence,
    }
    spec = RecalibrationSpec.parse({"fpr": fpr, "tpr": tpr, "weight": weight} | rule | reading)
    before = load_model(model_dir)
    table = read_table(file, options=spec.read_options, expected=before.columns)
    model, warnings = recalibrate_model(before, table, spec)
    display.warn(warnings)
    with os_error_as_input_error(f"--out: Cannot write to {out}"):
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=out) as stage:
            save_model(model, Path(stage))
            # Move model.json last, so that a folder that has it is complete.
            for path in sorted(Path(stage).iterdir(), key=lambda path: path.suffix == ".json"):
                path.rename(out / path.name)
    promise = sentences.promise(model.guaranteed, model.target, model.confidence)
    change = f"{model.threshold:.4g} in place of {before.threshold:.4g}"
    display.output.print(f"Wrote {out}, with the threshold {change}. {promise}")
    if (curve := model.probability_curve) is None:
        display.output.print("It has no probabilities, which take rows of both classes.")
    elif curve != before.probability_curve:
        display.output.print(
            f"Its probabilities are new, for a prevalence of {curve.prevalence:.3g}."
        )
