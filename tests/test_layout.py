"""What import-linter's contracts, in pyproject.toml, do not cover."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_even_late_or_for_annotations():
    packages = [f"rolltune.{name}" for name in ("roll", "tuners", "service")]
    graph = grimp.build_graph(*packages, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "rolltune.roll.errors" in imports["rolltune.roll"]
    # This raises an error that names the cycle.
    TopologicalSorter(imports).prepare()
