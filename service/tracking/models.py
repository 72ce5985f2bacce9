"""A job's models in MLflow. Each is found again by its tags, so none is logged twice."""

import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from mlflow import MlflowClient, pyfunc
from mlflow.entities import LoggedModel, LoggedModelOutput, LoggedModelStatus
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import AnyType

from rolltune.roll.errors import RolltuneError
from rolltune.roll.model.model_io import load_model
from rolltune.service import mlflow_model
from rolltune.service.tracking import model_code
from rolltune.service.tracking.tags import JOB_TAG, METHOD_TAG, NO_ONNX_TAG, of_job
from rolltune.tuners.methods import METHODS
from rolltune.tuners.results import Advice

_CHAMPION, _DESCRIPTION, _ONNX = "champion", "MLmodel", "model.onnx"
_OUTPUTS = Schema([ColSpec("double", "score"), ColSpec("long", "prediction")])
_PARAMS = ParamSchema(
    [
        ParamSpec(name, "boolean" if isinstance(default, bool) else "long", default)
        for name, default in mlflow_model.PARAMS.items()
    ]
)


class JobModels:
    def __init__(self, client: MlflowClient, experiment_id: str, job_id: str) -> None:
        self._client, self._experiment_id, self._job_id = client, experiment_id, job_id
        found = client.search_logged_models([experiment_id], of_job(job_id), None, len(METHODS))
        self._models = {model.tags[METHOD_TAG]: model for model in found}

    def log(
        self,
        method: str,
        run_id: str,
        folder: Path,
        params: Mapping[str, object],
        *,
        with_onnx: bool = False,
    ) -> str:
        """Log a method's model, unless it is logged already, and return its MLflow id.

        `with_onnx` adds MLflow's flavor `onnx`, which takes longer than all the rest.
        """
        model = self._models.get(method) or self._client.create_logged_model(
            self._experiment_id,
            method,
            run_id,
            tags={JOB_TAG: self._job_id, METHOD_TAG: method},
            params={name: str(value) for name, value in params.items()},
        )
        self._models[method] = model
        if model.status != LoggedModelStatus.READY:
            self._upload(model, folder, with_onnx)
            run = self._client.get_run(run_id)
            is_listed = run.outputs and run.outputs.model_outputs
            if run.info.lifecycle_stage == "active" and not is_listed:
                self._client.log_outputs(run_id, [LoggedModelOutput(model.model_id, 0)])
            self._client.finalize_logged_model(model.model_id, "READY")
        return model.model_id

    def register(self, name: str, advice: Advice) -> None:
        """Register the chosen model as the next version of `name`, unless it is registered.

        If the advice is to deploy it, it becomes the champion, unless a later version is.
        """
        model = self._models[advice.method]
        version = next(iter(self._versions(model)), None) or self._new_version(name, model, advice)
        if version.tags.get("advice") == "deploy":
            champion = self._client.get_registered_model(version.name).aliases.get(_CHAMPION, 0)
            if int(champion) < int(version.version):
                self._client.set_registered_model_alias(version.name, _CHAMPION, version.version)

    def delete(self) -> None:
        """Delete the job's logged models, except registered ones, which may be in use."""
        for model in self._models.values():
            if not self._versions(model):
                self._client.delete_logged_model(model.model_id)

    def _versions(self, model: LoggedModel) -> list[ModelVersion]:
        return self._client.search_model_versions(f"run_id = '{model.source_run_id}'")

    def _new_version(self, name: str, model: LoggedModel, advice: Advice) -> ModelVersion:
        # The name may exist already. Any other error will be raised again by the next call.
        with suppress(MlflowException):
            self._client.create_registered_model(name)
        # Pass the artifact location: MLflow resolves a model's URI in the default store, not ours.
        return self._client.create_model_version(
            name,
            model.artifact_location,
            model.source_run_id,
            tags={"advice": advice.action},
            description=advice.reason,
            model_id=model.model_id,
        )

    def _upload(self, model: LoggedModel, folder: Path, with_onnx: bool) -> None:
        files, flavor = _packaging(*model_code.requirements(folder))
        with tempfile.TemporaryDirectory() as scratch:
            stage, data = Path(scratch), f"data/{folder.name}"
            for name, content in files.items():
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).write_bytes(content)
            shutil.copytree(folder, stage / data)
            flavors = {pyfunc.FLAVOR_NAME: flavor | {"data": data}}
            Model(
                run_id=model.source_run_id,
                model_id=model.model_id,
                flavors=flavors | (self._onnx_flavor(model, folder, stage) if with_onnx else {}),
                signature=_signature(folder),
                model_size_bytes=sum(f.stat().st_size for f in folder.rglob("*") if f.is_file()),
            ).save(stage / _DESCRIPTION)
            self._client.log_model_artifacts(model.model_id, scratch)

    def _onnx_flavor(self, model: LoggedModel, folder: Path, stage: Path) -> dict[str, Any]:
        """Export the model into `stage`. One that cannot be is still logged, with the reason."""
        try:
            load_model(folder).export(stage / _ONNX)
        except RolltuneError as error:
            self._client.set_logged_model_tags(model.model_id, {NO_ONNX_TAG: str(error)})
            return {}
        return {"onnx": {"data": _ONNX, "onnx_version": metadata.version("onnx"), "code": None}}


@cache
def _packaging(*requirements: str) -> tuple[dict[Path, bytes], dict[str, Any]]:
    """The files and the flavor that all models with these requirements share.

    MLflow takes longer to write those than to log the rest of a model.
    """
    with tempfile.TemporaryDirectory() as scratch:
        pyfunc.save_model(
            str(stage := Path(scratch, "model")),
            loader_module=mlflow_model.__name__,
            code_paths=[str(model_code.write_code(Path(scratch)))],
            mlflow_model=(model := Model()),
            pip_requirements=list(requirements),
        )
        shared = (f for f in stage.rglob("*") if f.is_file() and f.name != _DESCRIPTION)
        files = {file.relative_to(stage): file.read_bytes() for file in shared}
    return files, model.flavors[pyfunc.FLAVOR_NAME]


def _signature(folder: Path) -> ModelSignature:
    """The model's MLflow signature, whose input columns accept any type.

    The model reads "12,50 €" as well as 12.5, and a typed column would refuse such text.
    """
    model = load_model(folder)
    if (inputs := model.inputs).sparse:
        # MLflow would check sparse columns one by one, and make them dense.
        return ModelSignature(None, _OUTPUTS, _PARAMS)
    columns = [ColSpec(AnyType(), c.name, required=not c.optional) for c in inputs.columns]
    if model.weight is not None:
        # MLflow drops any column that is not named here, and monitoring goes by the weights.
        columns.append(ColSpec(AnyType(), model.weight, required=False))
    return ModelSignature(Schema([*columns]), _OUTPUTS, _PARAMS)
