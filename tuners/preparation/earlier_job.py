"""Starting a job from the best configurations of an earlier one."""

from pathlib import Path

from pydantic import ValidationError

from rolltune.roll.errors import InputError, os_error_as_input_error
from rolltune.tuners.results import Result
from rolltune.tuners.results.output_folder import RESULT
from rolltune.tuners.space import Space
from rolltune.tuners.spec import Spec


def read_result(path: Path, field: str = "start_from") -> Result:
    """Read a job's result from its output folder or its result.json.

    `field` is the key or argument that gave the path, for error messages.
    """
    file = path / RESULT if path.is_dir() else path
    try:
        with os_error_as_input_error(f"{field}: Cannot read {file}"):
            return Result.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(f"{field}: {file} is not the result of a job.") from error


def starting_from(spec: Spec, earlier: Result) -> Spec:
    """The spec with the earlier job's best configurations added to `start`.

    Each is moved to the nearest point of this spec's search space.
    """
    shared = [method for method in spec.methods if method in earlier.methods]
    if not shared:
        raise InputError(
            f"start_from: That job has none of these methods, only {', '.join(earlier.methods)}."
        )
    start = dict(spec.start)
    for method in shared:
        best = Space(spec.domains(method)).nearest(earlier.methods[method].best_params)
        start[method] = [*start.get(method, []), best]
    return spec.model_copy(update={"start": start, "start_from": None})
