import pytest

from rolltune.roll import InputError
from rolltune.tuners.child_process import ChildProcess
from support.product import wait_for


@pytest.mark.parametrize(("level", "count"), [("debug", 2), ("", 1), ("error", 0)])
def test_a_child_logs_at_the_level_that_is_set(monkeypatch, tmp_path, level, count):
    (tmp_path / "talker.py").write_text(
        "import logging\nlog = logging.getLogger(__name__)\nlog.debug('word')\nlog.warning('word')"
    )
    monkeypatch.setenv("ROLLTUNE_LOG_LEVEL", level)
    path = {"PYTHONPATH": str(tmp_path)}
    with ChildProcess("talker", log=tmp_path / "log", environment=path) as child:
        wait_for(lambda: child.exit_status == 0, pause=0.01)
    assert child.log.read_text().count("word") == count


def test_an_unknown_level_is_refused_before_a_child_starts(monkeypatch, tmp_path):
    monkeypatch.setenv("ROLLTUNE_LOG_LEVEL", "loud")
    with pytest.raises(InputError, match="'loud' is no level"):
        ChildProcess("this", log=tmp_path / "log")
