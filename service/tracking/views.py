"""The saved view that a job's link opens. Its format is MLflow's own, and undocumented."""

import json
from urllib.parse import urlencode

from rolltune.roll.metrics import METRICS

JOB_TAG, LEVEL_TAG = "rolltune.job", "rolltune.level"


def comparison_page(experiment_id: str, job_id: str) -> str:
    # Without the workflow type, MLflow opens its tracing page.
    query = {"workflowType": "machine_learning", "viewStateShareKey": job_id}
    return f"/#/experiments/{experiment_id}/runs?{urlencode(query)}"


def comparison_view(job_id: str, metric: str, created_ms: int) -> tuple[str, str]:
    """The experiment tag, as key and value, that shows a job's methods side by side."""
    shown = ["validation", f"test_{metric}", "test_tpr", "test_fpr"]
    state = {
        "searchFilter": f"tags.`{JOB_TAG}` = '{job_id}' and tags.`{LEVEL_TAG}` = 'method'",
        # In the order of creation, the methods would be folded away under the job's run.
        "orderByKey": "metrics.`validation`",
        "orderByAsc": not METRICS[metric].higher_is_better,
        "selectedColumns": [f"metrics.`{name}`" for name in shown],
    }
    view = {"name": f"Methods of {job_id}", "createdAt": created_ms, "state": json.dumps(state)}
    return f"mlflow.sharedViewState.{job_id}", json.dumps(view)
