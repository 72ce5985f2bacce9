import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves


class Launches(TorchDispatchMode):
    """Notes each operation with the shapes of its results. A view launches nothing."""

    def __init__(self):
        super().__init__()
        self.seen, self.waits = [], []

    def __torch_dispatch__(self, operation, _types, arguments=(), keywords=None):
        result = operation(*arguments, **keywords or {})
        if not operation.is_view:
            self.seen.append((operation, [np.shape(leaf) for leaf in tree_leaves(result)]))
        if {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*operation.tags}:
            self.waits.append(operation)
        return result
