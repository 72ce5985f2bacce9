import io

from rich.console import Console

from rolltune.service.cli import progress as progress_module
from rolltune.service.cli.progress import Progress, shown
from rolltune.tuners.results import BestSoFar

BEST = BestSoFar(method="roll", value=0.5)


def advanced(**options):
    """Ten trials in 4 s, after a start of 60 s."""
    now = [0]
    progress = Progress(100, clock=lambda: now[0], **options)
    for now[0], done in ((60, 10), (62, 15), (64, 20)):
        progress.reach(done, 0, BEST)
    return progress


def test_the_time_left_follows_the_pace_and_the_limit_but_not_the_start():
    assert advanced().line() == "20 of 100 trials, best 0.500 (roll), about 32 s left"
    assert advanced(time_limit_s=70).seconds_left() == 6


def test_a_terminal_gets_a_bar_and_a_pipe_gets_plain_lines(monkeypatch):
    printed = {}
    for is_terminal in (True, False):
        console = Console(file=io.StringIO(), force_terminal=is_terminal, _environ={})
        monkeypatch.setattr(progress_module, "notices", console)
        with shown(advanced()):
            pass
        printed[is_terminal] = console.file.getvalue()
    assert "━" in printed[True] and "left" in printed[True]
    assert printed[False].splitlines() == [
        "10 of 100 trials, best 0.500 (roll)",
        "20 of 100 trials, best 0.500 (roll), in 64 s.",
    ]
