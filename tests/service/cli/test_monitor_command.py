import json

from typer.testing import CliRunner

from rolltune.service.cli.main import app
from rolltune.service.client import Client
from support.tables import payments


def write_new_rows(folder):
    (rows := payments(500, 40, seed=1).drop(columns="fraud")).to_csv(folder / "a.csv", index=False)
    rows.assign(amount=rows["amount"] * 100).to_csv(folder / "cents.csv", index=False)
    return folder / "a.csv", folder / "cents.csv"


def test_the_command_exits_with_3_on_drift(small_output, tmp_path):
    def monitor(*words):
        return CliRunner().invoke(
            app, ["monitor", *map(str, (small_output / "models/roll", *words))]
        )

    fresh, cents = write_new_rows(tmp_path)
    assert (done := monitor(fresh)).exit_code == 0 and done.stdout.startswith("No drift.")
    assert (done := monitor(cents)).exit_code == 3 and "amount: Its unit" in done.stdout
    done = monitor(cents, "--json", "--report", tmp_path / "drift.html")
    found = json.loads(done.stdout)
    assert done.exit_code == 3 and found["drifted"]
    assert found["alert_rate"] > 3 * found["expected_alert_rate"]
    assert [column["name"] for column in found["columns"] if column["drifted"]] == ["amount"]
    assert "Drift in 1 of 4 columns" in (tmp_path / "drift.html").read_text()
    assert "would be lost" in str(monitor(cents, "--report", cents).exception)


def test_a_server_monitors_and_warns(server, finished, tmp_path):
    with Client(server.url) as client:
        fresh, cents = (client.upload(file)["id"] for file in write_new_rows(tmp_path))
        assert not client.monitor(finished, "cslr", fresh)["drifted"]
        found = client.monitor(finished, "cslr", cents, report=tmp_path / "drift.html")
    assert found["drifted"] and found["columns"][0]["factor"] == 100
    assert "cents.csv" in (tmp_path / "drift.html").read_text()
    answer = server.api.post(f"/v1/jobs/{finished}/predict", json={"dataset": cents}).json()
    assert "The alert rate is" in answer["warnings"][0]
