"""What a method's training amounts to on a job's rows: its shape, its memory, and its device.

All of it follows from the spec and the data's shape, and nothing from the cluster.
"""

from rolltune.roll.scorers.narrowing import NARROW_WIDTH
from rolltune.roll.training.batches import batch_limits
from rolltune.roll.training.wide_cslr import WIDEST_HESSIAN
from rolltune.tuners.methods import METHODS, OWN_LOSS, Method
from rolltune.tuners.methods.costs import Shape
from rolltune.tuners.methods.portfolio import method_named, with_portfolio
from rolltune.tuners.preparation.problem import Problem

HOST_PACK_BYTES = 512 << 20
# On a GPU, a pack takes about 0.2 s a fold just to launch its 150 steps of 150 operations, and a
# worker takes seconds to start. So a GPU pays only if one configuration takes this long on a core.
_WORTH_A_GPU_SECONDS = 0.5


def shape_of(problem: Problem, method: Method) -> Shape:
    rows, folds, sparse = len(problem.rows), problem.spec.split.folds, problem.rows.features.sparse
    positives, target = int(problem.rows.positive.sum()), problem.spec.objective.target
    classes = zip((rows - positives, positives), batch_limits(target), strict=True)
    width = stored = problem.preprocessor.width
    if sparse is not None and method.inputs in ("dense", "members"):
        width = stored = NARROW_WIDTH
    elif sparse is not None:
        stored = problem.preprocessor.dense_width + sparse.nnz / sparse.shape[0]
    return Shape(
        training=rows * (folds - 1) // folds,
        validation=rows // folds,
        batch=sum(min(count * (folds - 1) // folds, limit) for count, limit in classes),
        width=width,
        stored=stored,
        has_hessian=sparse is None and width <= WIDEST_HESSIAN,
    )


def configuration_bytes(problem: Problem, name: str) -> float:
    """The memory that the largest configuration in a method's space adds to a pack."""
    method = METHODS[name]
    memory = method.cost.memory(shape_of(problem, method))
    if width := method.tuned.get("width"):
        memory *= width.growth(problem.spec.domains(name)["width"])
    return memory


def gaining_from_a_gpu(problem: Problem) -> frozenset[str]:
    """The job's methods, and the members of its portfolio, that are worth a GPU."""
    names = with_portfolio(problem.spec.methods)
    return frozenset(name for name in names if _gains(problem, name))


def trains_on_a_gpu(problem: Problem, name: str) -> bool:
    """Whether the spec has this method train on a GPU."""
    resources = problem.spec.resources
    if resources.gpus:
        return _can_use_one(problem, method_named(name))
    return bool(resources.gpus_by_need) and _gains(problem, name)


def _can_use_one(problem: Problem, method: Method) -> bool:
    is_hessian_free = method.is_newton and not shape_of(problem, method).has_hessian
    return "cuda" in method.devices and not is_hessian_free


def _gains(problem: Problem, name: str) -> bool:
    method = method_named(name)
    # The user's own code may hold tensors that stay on the CPU, so it moves only when asked to.
    is_own = name == OWN_LOSS or (problem.own_scorer and method.scorer == "network")
    if is_own or method.inputs == "members" or not _can_use_one(problem, method):
        return False
    seconds = method.cost.seconds(shape_of(problem, method))
    return method.scorer == "deep" or seconds >= _WORTH_A_GPU_SECONDS
