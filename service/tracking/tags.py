"""The tags by which our runs and models are found again."""

JOB_TAG, SWEEP_TAG, KEY_TAG = "rolltune.job", "rolltune.sweep", "rolltune.key"
LEVEL_TAG, METHOD_TAG, ATTEMPT_TAG = "rolltune.level", "rolltune.method", "rolltune.attempt"
NO_ONNX_TAG = "rolltune.no_onnx"
COLOUR_TAG = "mlflow.runColor"


def owned_by(owner: str | None) -> dict[str, str]:
    """MLflow shows `mlflow.user` as "Created by"."""
    return {} if owner is None else {"rolltune.owner": owner, "mlflow.user": owner}


def having(tag: str, value: str) -> str:
    return f"tags.`{tag}` = '{value}'"


def of_job(job_id: str) -> str:
    return having(JOB_TAG, job_id)


def at_level(level: str) -> str:
    return having(LEVEL_TAG, level)
