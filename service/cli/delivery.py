"""Where a finished job's output goes, and how it is announced."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from rolltune.roll.errors import os_error_as_input_error
from rolltune.service.cli import display, summary
from rolltune.tuners.results import Result
from rolltune.tuners.results.output_folder import check_usable


@dataclass(frozen=True)
class Delivery:
    folder: Path
    overwrite: bool
    as_json: bool

    def __post_init__(self) -> None:
        check_usable(self.folder, overwrite=self.overwrite)

    def writing(self) -> AbstractContextManager[None]:
        return os_error_as_input_error(f"--out: Cannot write to {self.folder}")

    def announce(self, result: Result) -> None:
        """Print the result, as JSON or as a summary with the next steps."""
        if self.as_json:
            print(result.model_dump_json(indent=2))
            return
        summary.summarise(result)
        display.next_steps(self.folder, result)
