"""`Predictor.scores` in a graph."""

import numpy as np

from rolltune.roll.errors import InputError
from rolltune.roll.model.bag import Bag
from rolltune.roll.model.blend import Blend, merged_knots
from rolltune.roll.model.export.encodings import encoded
from rolltune.roll.model.export.graph import Tensor
from rolltune.roll.model.export.inputs import Inputs
from rolltune.roll.model.export.scorers import scorer_scores
from rolltune.roll.model.predictor import EncodedPredictor, Predictor
from rolltune.roll.model.valued import Valued


def predictor_scores(inputs: Inputs, whole: Predictor) -> Tensor:
    """The scores, (rows, 1)."""
    features: dict[int, Tensor] = {}

    def of_members(predictor: Bag | Blend) -> list[Tensor]:
        found = []
        for number, member in enumerate(predictor.members, 1):
            try:
                found.append(scores(member))
            except InputError as error:
                kind = type(predictor).__name__.lower()
                raise InputError(f"Member {number} of its {kind}: {error}") from error
        return found

    def scores(predictor: Predictor) -> Tensor:
        match predictor:
            case EncodedPredictor(preprocessor, scorer):
                if id(preprocessor) not in features:
                    features[id(preprocessor)] = encoded(inputs, preprocessor)
                return scorer_scores(features[id(preprocessor)], scorer)
            case Bag():
                first, *others = of_members(predictor)
                return sum(others, first) / float(len(predictor.members))
            case Blend():
                scaled = [*map(_on_common_scale, of_members(predictor), predictor.knots)]
                return scorer_scores(inputs.graph.joined(scaled), predictor.combination)
            case Valued(member, valuation):
                values = inputs.number(valuation.column)
                known = values.is_nan().where(float(valuation.fill), values).apply("Max", 0.0)
                term = (known + float(valuation.floor)).log() * float(valuation.multiple)
                return (
                    _on_common_scale(scores(member), np.array(valuation.knots)) + term
                ).rounded()
        raise InputError(f"Its {type(predictor).__name__} has no ONNX form. Serve it from Python.")

    return scores(whole)


def _on_common_scale(scores: Tensor, knots: np.ndarray) -> Tensor:
    distinct, levels = merged_knots(knots)
    beyond = (scores - scores.clip(distinct[0], distinct[-1])) * (
        np.ptp(knots[1]) / (np.ptp(distinct) or 1.0)
    )
    scaled = beyond.apply("Sign") * (abs(beyond) + 1.0).log() + levels[0]
    if len(distinct) == 1:
        return scaled
    # Interpolating is adding up a ramp between each two knots.
    ramps = ((scores - distinct[:-1]) / np.diff(distinct)).clip(0, 1)
    return scaled + ramps @ np.diff(levels)[:, None]
