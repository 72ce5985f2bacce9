import pytest

from rolltune.roll.fused import library


@pytest.fixture(params=["fused", "torch"])
def either_path(request, monkeypatch):
    if request.param == "torch":
        monkeypatch.setattr(library, "_best", lambda: None)
    elif not library.available():
        pytest.skip("The kernels are not built.")
