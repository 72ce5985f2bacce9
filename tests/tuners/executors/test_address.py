import pytest
import ray

from rolltune.roll import InputError
from rolltune.tuners import tune
from support.tables import payments


def tuned():
    rows = payments()
    return tune(rows.drop(columns="fraud"), rows["fraud"])


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("ray://127.0.0.1:10001", r"Ray Client \(ray://\) cannot be used.*HOST:PORT"),
        (" RAY://127.0.0.1:10001", "Ray Client"),
        ("http://127.0.0.1:8265", "HOST:PORT.*without http://"),
    ],
)
def test_a_url_for_ray_is_refused_with_what_to_use(monkeypatch, address, message):
    monkeypatch.setenv("RAY_ADDRESS", address)
    with pytest.raises(InputError, match=message):
        tuned()


def test_a_caller_who_is_a_ray_client_is_refused(monkeypatch):
    # Ray Client needs packages that rolltune does not install, so only its state is imitated.
    monkeypatch.setattr(ray.util.client.ray, "is_connected", lambda: True)
    monkeypatch.setattr(ray, "is_initialized", lambda: True)
    with pytest.raises(InputError, match="connected to Ray as a client"):
        tuned()
