"""LightGBM's trees in a graph, read from its text format.

The features and thresholds stay doubles. A threshold rounded to float32 could move past a feature.
"""

import numpy as np

from rolltune.roll.errors import InputError
from rolltune.roll.model.export.graph import DOUBLE, Tensor

_MODES = np.array([b"BRANCH_LEQ", b"BRANCH_EQ", b"LEAF"])
_LEAF = 2
# A split's `decision_type` has these bits. No feature is NaN, so its other bits do not matter.
_CATEGORICAL, _ZERO_IS_MISSING = 1, 4


def tree_scores(features: Tensor, text: str) -> Tensor:
    """The sum of the trees' leaves, rounded to float32: (rows, 1)."""
    blocks = text.partition("\nend of trees")[0].split("\nTree=")[1:]
    trees = [_nodes(dict(line.split("=") for line in b.split("\n") if "=" in line)) for b in blocks]
    mode, feature, value, if_true, if_false = np.concatenate(trees, axis=1)
    sizes, is_leaf = [tree.shape[1] for tree in trees], mode == _LEAF
    tree, node = np.repeat(np.arange(len(trees)), sizes), np.concatenate([*map(np.arange, sizes)])
    scores = features.apply(
        "TreeEnsembleRegressor",
        n_targets=1,
        nodes_treeids=tree,
        nodes_nodeids=node,
        nodes_modes=_MODES[mode.astype(int)],
        nodes_featureids=feature.astype(int),
        nodes_values_as_tensor=np.where(is_leaf, 0, value),
        nodes_truenodeids=if_true.astype(int),
        nodes_falsenodeids=if_false.astype(int),
        target_treeids=tree[is_leaf],
        target_nodeids=node[is_leaf],
        target_ids=np.zeros(is_leaf.sum(), int),
        target_weights_as_tensor=value[is_leaf],
    )
    return scores.cast(DOUBLE)


def _nodes(fields: dict[str, str]) -> np.ndarray:
    """A tree's splits and then its leaves, as (5, nodes): mode, feature, value and two children."""

    def listed(name: str, kind: type = int) -> np.ndarray:
        return np.array(fields.get(name, "").split(), kind)

    kinds, values, leaves = (
        listed("decision_type"),
        listed("threshold", float),
        listed("leaf_value", float),
    )
    is_categorical = kinds & _CATEGORICAL
    if (categorical := np.flatnonzero(is_categorical)).size:
        values[categorical] = _levels(listed("cat_threshold"), listed("cat_boundaries"))[
            values[categorical].astype(int)
        ]
    if (kinds & _ZERO_IS_MISSING).any() or fields.get("is_linear", "0") != "0":
        raise InputError("Its trees have a kind of split or leaf that rolltune does not train.")
    # A negative child is the complement of a leaf's number.
    children = [listed("left_child"), listed("right_child")]
    children = [np.where(child < 0, len(kinds) + ~child, child) for child in children]
    nodes = np.zeros((5, len(kinds) + len(leaves)))
    nodes[:, : len(kinds)] = is_categorical, listed("split_feature"), values, *children
    nodes[0, len(kinds) :], nodes[2, len(kinds) :] = _LEAF, leaves
    return nodes


def _levels(words: np.ndarray, boundaries: np.ndarray) -> np.ndarray:
    """The one level in each split's set, whose bits are the 32-bit `words` between boundaries."""
    bits = np.flatnonzero(np.unpackbits(words.astype("<u4").view(np.uint8), bitorder="little"))
    if len(bits) != len(boundaries) - 1:
        raise InputError("Its trees split by sets of levels, which rolltune does not train.")
    return bits - 32 * boundaries[:-1]
