import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from rolltune.service.launch.object_store import fit_object_store
from rolltune.tuners.cards import cards_of_this_node, faults_of


def main(command: list[str]) -> NoReturn:
    if not command:
        sys.exit("Name the command to run, such as `ray start ...` or `rolltune serve`.")
    if warning := fit_object_store():
        _say(warning)
    if Path(command[0]).name == "ray" and "start" in command:
        command = _prepared(command)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"Cannot run {command[0]}: {error.strerror}.")


def _prepared(ray_start: list[str]) -> list[str]:
    parser = argparse.ArgumentParser("ray start", add_help=False, allow_abbrev=False)
    parser.add_argument("--head", action="store_true")
    parser.add_argument("--num-gpus", type=int)
    options, _ = parser.parse_known_args(ray_start)
    if options.head:
        _keep_head_private()
    if options.num_gpus == 0:
        return ray_start
    # Ray takes the last value of an option that is given twice.
    return [*ray_start, f"--num-gpus={_offer_working_gpus(options.num_gpus)}"]


def _keep_head_private() -> None:
    # Without this file, a head asks the cloud providers' metadata addresses where it runs.
    path = Path.home() / "ray_bootstrap_config.yaml"
    try:
        with suppress(FileExistsError), path.open("x") as file:
            file.write("{}\n")
    except OSError as error:
        sys.exit(f"Cannot write {path}: {error.strerror}. Give the head a HOME of its own.")


def _offer_working_gpus(asked: int | None) -> int:
    """Hide from Ray every card that cannot run a kernel, and return how many are left."""
    cards = cards_of_this_node(asked)
    faults = faults_of(cards)
    for card, fault in faults.items():
        _say(f"GPU {card} is not offered, since it cannot run a kernel. {fault}")
    working = [card for card in cards if card not in faults]
    _say(f"This node offers {len(working)} of its {len(cards)} GPUs.")
    os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(working)
    return len(working)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
