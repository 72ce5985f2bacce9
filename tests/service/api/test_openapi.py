import json
import subprocess

from support.product import ROLLTUNE

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CHECKS += ",response_headers_conformance,response_schema_conformance"


def test_the_examples_work(server, small_job, finished):
    study = server.api.post("/v1/studies", json={"space": {"x": {"low": 0, "high": 1}}}).json()
    server.api.post(f"/v1/studies/{study['id']}/ask")
    ids, statuses = {"job_id": finished, "method": "cslr", "study_id": study["id"]}, {}
    for path, operations in server.api.get("/openapi.json").json()["paths"].items():
        content = operations.get("post", {}).get("requestBody", {}).get("content", {})
        for example in content.get("application/json", {}).get("examples", {}).values():
            body = json.loads(json.dumps(example["value"]).replace("DATASET", small_job["dataset"]))
            answer = server.api.post(path.format(**ids), json=body)
            statuses[path] = answer.status_code
            if answer.status_code == 202:
                # Otherwise it would run beside the next tests.
                server.api.post(f"{answer.headers['Location']}/cancel").raise_for_status()
    assert len(statuses) == 8 and set(statuses.values()) <= {200, 201, 202}, statuses


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(
    server, small_job, finished, tmp_path
):
    # With real ids, the requests get past "not found". Deleting is left to made-up ones, and
    # so is extending, which would queue jobs of any length.
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [phases.fuzzing.extra-data-sources]
        responses = false

        [[operations]]
        include-method = ["GET", "POST"]
        exclude-operation-id = "extend_job"
        [operations.parameters]
        "path.job_id" = "{finished}"
        "path.dataset_id" = "{small_job["dataset"]}"
        "path.method" = "cslr"
        """
    )
    command = [ROLLTUNE.with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    options = ["--checks", CHECKS, "--seed=0", "--max-examples=15", "--phases=fuzzing"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    assert server.get(finished)["state"] == "succeeded"
