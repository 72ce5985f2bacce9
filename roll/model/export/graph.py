"""Writing an ONNX graph as expressions. A repeated expression becomes one node."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import AttributeProto, TensorProto, helper, numpy_helper

BOOL, DOUBLE, FLOAT = TensorProto.BOOL, TensorProto.DOUBLE, TensorProto.FLOAT
INT64, STRING = TensorProto.INT64, TensorProto.STRING

_ML, _ONNXRUNTIME = "ai.onnx.ml", "com.microsoft"
# Version 20 is the first with the string operators.
_VERSIONS, _IR_VERSION = {"": 20, _ML: 4, _ONNXRUNTIME: 1}, 9
_DOMAINS = dict.fromkeys(["LabelEncoder", "TreeEnsembleRegressor"], _ML)
_DOMAINS |= dict.fromkeys(["Tokenizer", "MurmurHash3"], _ONNXRUNTIME)
_END = 2**62


def _operator(kind: str) -> Callable[..., "Tensor"]:
    return lambda tensor, *others: tensor.apply(kind, *others)


@dataclass(frozen=True, eq=False)
class Tensor:
    """A value in a graph. Its operands may be constants, which must have its own type."""

    graph: "Graph"
    name: str

    __add__, __sub__, __mul__ = _operator("Add"), _operator("Sub"), _operator("Mul")
    __truediv__, __matmul__ = _operator("Div"), _operator("MatMul")
    __gt__, __lt__, equals = _operator("Greater"), _operator("Less"), _operator("Equal")
    __and__, __or__, __invert__ = _operator("And"), _operator("Or"), _operator("Not")
    __abs__, floor, log = _operator("Abs"), _operator("Floor"), _operator("Log")
    is_nan, followed_by = _operator("IsNaN"), _operator("StringConcat")

    def apply(self, kind: str, *others: Any, **attributes: Any) -> "Tensor":
        return self.graph.node(kind, self, *others, **attributes)

    def __getitem__(self, part: slice) -> "Tensor":
        """A slice of the first axis."""
        stop = _END if part.stop is None else part.stop
        stop = stop if isinstance(stop, Tensor) else [stop]
        return self.apply("Slice", [part.start or 0], stop, [0], [part.step or 1])

    def columns(self, positions: Any) -> "Tensor":
        return self.apply("Gather", np.asarray(positions, np.int64), axis=1)

    def picks(self, table: Any) -> "Tensor":
        """The table's entries at these positions."""
        return self.graph.node("Gather", table, self)

    def mapped(self, keys: Any, values: Any, default: Any) -> "Tensor":
        """Each element's value in a dictionary. `default` gives the values' type."""
        if not len(keys):
            # The operator needs a key, and this one changes nothing.
            keys, values = np.array([""]) if isinstance(keys, list) else [0], [default]
        given = {"keys": _array(keys), "values": _array(values), "default": _array([default])}
        tensors = {f"{name}_tensor": _proto(array) for name, array in given.items()}
        return self.apply("LabelEncoder", **tensors)

    def where(self, chosen: Any, otherwise: Any) -> "Tensor":
        return self.apply("Where", chosen, otherwise)

    def kept(self, mask: "Tensor") -> "Tensor":
        return self.apply("Compress", mask, axis=0)

    def matches(self, pattern: str) -> "Tensor":
        return self.apply("RegexFullMatch", pattern=pattern)

    def cast(self, kind: int) -> "Tensor":
        return self.apply("Cast", to=kind)

    def rounded(self) -> "Tensor":
        """The nearest float32, as a double. Features and scores are rounded like this."""
        return self.cast(FLOAT).cast(DOUBLE)

    def clip(self, low: float, high: float) -> "Tensor":
        """NaN gives any result."""
        return self.apply("Clip", float(low), float(high))

    def is_finite(self) -> "Tensor":
        return abs(self) < np.inf

    def reshaped(self, *shape: int) -> "Tensor":
        """0 keeps an axis's length."""
        return self.apply("Reshape", list(shape))

    def sum(self, axis: int, *, keep: bool = True) -> "Tensor":
        return self.apply("ReduceSum", [axis], keepdims=int(keep))


class Graph:
    """`taken` holds the names of the inputs and outputs, which no other value may have."""

    def __init__(self, taken: Collection[str]) -> None:
        self._names = (name for number in count() if (name := f"_{number}") not in taken)
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: dict[bytes, onnx.TensorProto] = {}
        self._domains = {""}
        # The nodes of the graph, and of each loop or branch that is being written, by their hashes.
        self._scopes: list[dict[bytes, onnx.NodeProto]] = [{}]

    def input(self, name: str, kind: int, meaning: str) -> Tensor:
        self._inputs.append(helper.make_tensor_value_info(name, kind, ["rows", 1], meaning))
        return Tensor(self, name)

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> Tensor:
        return self.nodes(kind, 1, *inputs, **attributes)[0]

    def nodes(self, kind: str, outputs: int, *inputs: Any, **attributes: Any) -> list[Tensor]:
        """The outputs of an operator. An optional input that is left out is None."""
        names = ["" if given is None else self.tensor(given).name for given in inputs]
        node = helper.make_node(kind, names, [], domain=_DOMAINS.get(kind, ""))
        node.attribute.extend(_attribute(*item) for item in attributes.items())
        key = sha256(node.SerializeToString() + bytes([outputs])).digest()
        if key not in self._scopes[-1]:
            node.output.extend(next(self._names) for _ in range(outputs))
            self._scopes[-1][key] = node
            self._domains.add(node.domain)
        return [Tensor(self, name) for name in self._scopes[-1][key].output]

    def tensor(self, given: Any) -> Tensor:
        if isinstance(given, Tensor):
            return given
        constant = _proto(_array(given))
        if (key := sha256(constant.SerializeToString()).digest()) not in self._constants:
            constant.name = next(self._names)
            self._constants[key] = constant
        return Tensor(self, self._constants[key].name)

    def joined(self, parts: Sequence[Any], axis: int = 1) -> Tensor:
        return self.tensor(parts[0]) if len(parts) == 1 else self.node("Concat", *parts, axis=axis)

    def branch(self, condition: Tensor, chosen: Callable[[], Tensor], otherwise: Tensor) -> Tensor:
        """An int64 matrix. `chosen` is computed only if the condition holds."""
        then = self._body([], lambda: [chosen()], [(INT64, 2)])
        other = self._body([], lambda: [otherwise], [(INT64, 2)])
        return condition.apply("If", then_branch=then, else_branch=other)

    def each(self, items: Tensor, compute: Callable[[Tensor], Tensor], kind: int) -> Tensor:
        """A row for each item of a vector. `compute` is from a vector of one item to that row."""

        def step(turn: Tensor, goes_on: Tensor) -> list[Tensor]:
            return [goes_on, compute(turn.picks(items).reshaped(1))]

        body = self._body([(INT64, 0), (BOOL, 0)], step, [(BOOL, 0), (kind, 1)])
        return self.node("Loop", items.apply("Size"), True, body=body)

    def until_one(self, strings: Tensor, shorten: Callable[[Tensor], Tensor]) -> Tensor:
        """Shorten a vector of strings again and again, until only one is left."""

        def step(_turn: Tensor, _goes_on: Tensor, left: Tensor) -> list[Tensor]:
            return [(shorter := shorten(left)).apply("Size") > 1, shorter]

        carried: list[tuple[int, int]] = [(BOOL, 0), (STRING, 1)]
        return self.node(
            "Loop", None, True, strings, body=self._body([(INT64, 0), *carried], step, carried)
        )

    def finished(self, name: str, outputs: dict[str, tuple[Tensor, int]]) -> onnx.ModelProto:
        """The model. Each output is a vector, with its type."""
        named = [helper.make_node("Identity", [t.name], [n]) for n, (t, _) in outputs.items()]
        results = [helper.make_tensor_value_info(n, k, ["rows"]) for n, (_, k) in outputs.items()]
        nodes, constants = [*self._scopes[0].values(), *named], list(self._constants.values())
        return helper.make_model(
            helper.make_graph(nodes, name, self._inputs, results, constants),
            opset_imports=[helper.make_opsetid(d, _VERSIONS[d]) for d in sorted(self._domains)],
            ir_version=_IR_VERSION,
            producer_name="rolltune",
        )

    def _body(
        self,
        inputs: list[tuple[int, int]],
        compute: Callable[..., list[Tensor]],
        outputs: list[tuple[int, int]],
    ) -> onnx.GraphProto:
        """A graph within this one. Its inputs and outputs are given by their types and ranks."""

        def described(tensors: list[Tensor], kinds: list[tuple[int, int]]) -> list[Any]:
            return [
                helper.make_tensor_value_info(tensor.name, kind, [None] * rank)
                for tensor, (kind, rank) in zip(tensors, kinds, strict=True)
            ]

        self._scopes.append({})
        given = [Tensor(self, next(self._names)) for _ in inputs]
        results = [result.apply("Identity") for result in compute(*given)]
        nodes = list(self._scopes.pop().values())
        ends = described(given, inputs), described(results, outputs)
        return helper.make_graph(nodes, next(self._names), *ends)


def _array(given: Any) -> np.ndarray:
    # NumPy's own string type would drop a trailing NUL, and pad every string to the longest.
    first = given[0] if isinstance(given, list) and given else given
    return np.array(given, object) if isinstance(first, str) else np.asarray(given)


def _proto(array: np.ndarray) -> onnx.TensorProto:
    if array.dtype.kind not in "OU":
        return numpy_helper.from_array(array)
    strings = [text.encode() for text in array.ravel().tolist()]
    return TensorProto(data_type=STRING, dims=array.shape, string_data=strings)


def _attribute(name: str, value: Any) -> AttributeProto:
    """As `make_attribute`, which is slow for the long lists that trees are."""
    if not isinstance(value, np.ndarray):
        return helper.make_attribute(name, value)
    if value.dtype.kind == "f":
        return helper.make_attribute(name, _proto(value))
    if value.dtype.kind == "S":
        return AttributeProto(name=name, type=AttributeProto.STRINGS, strings=value.tolist())
    return AttributeProto(name=name, type=AttributeProto.INTS, ints=value.tolist())
