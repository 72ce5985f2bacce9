"""Extending what a release left."""

from rolltune.roll.data.readers import read_table
from rolltune.service.cli.spec_file import build_extension
from rolltune.tuners.jobs.extension import prepare_extension
from rolltune.tuners.report.page import render_report
from support.jobs import finish


def test_a_folder_is_extended_on_the_same_test_rows(release, brief_training):
    spec, earlier = build_extension(release / "outputs" / "sparse", None, {"trials": 3}, {})
    table = read_table(release / "sparse.svm")
    job, inherited = prepare_extension(earlier, spec, table, None, table.name)
    output = finish(job, recorded=inherited)
    kept = [trial for trial in earlier.trials if trial.method != "roll-blend"]
    for ours, theirs in zip((t for t in output.trials if t.inherited), kept, strict=True):
        assert theirs.params.items() <= ours.params.items() and theirs.value == ours.value
    assert {found.trials for found in output.methods.values()} == {3}
    assert output.test_scores.numbers.tolist() == earlier.test_scores.numbers.tolist()
    assert ("has no search.json" in render_report(output)) == (release.name == "0.1.0")
