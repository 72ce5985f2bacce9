"""The tags by which our runs and models are found again."""

JOB_TAG, KEY_TAG = "rolltune.job", "rolltune.key"
LEVEL_TAG, METHOD_TAG = "rolltune.level", "rolltune.method"


def of_job(job_id: str) -> str:
    return f"tags.`{JOB_TAG}` = '{job_id}'"


def at_level(level: str) -> str:
    return f"tags.`{LEVEL_TAG}` = '{level}'"
