"""One experiment for each data set, so that its jobs can be compared."""

import itertools

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from rolltune.service.store.schema import JobRow
from rolltune.service.tracking.views import jobs_view

# Without this tag, the UI treats the experiment as one on language models.
_KIND = {"mlflow.experimentKind": "custom_model_development"}


def experiment_for(client: MlflowClient, job: JobRow, artifact_location: str | None) -> str:
    base = f"{job.dataset_name[:200]} ({(job.spec['dataset'] or '')[:8]})"
    names = itertools.chain([base], (f"{base} {number}" for number in itertools.count(2)))
    tags = _KIND | dict([jobs_view(job.created_at)])
    while True:
        name = next(names)
        found = client.get_experiment_by_name(name)
        if found is None:
            try:
                return client.create_experiment(name, artifact_location, tags)
            except MlflowException:
                # Another replica's mirror may just have created it.
                if (found := client.get_experiment_by_name(name)) is None:
                    raise
        # A deleted experiment still holds its name, so try the next name.
        if found.lifecycle_stage == "active":
            return found.experiment_id
