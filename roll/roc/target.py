"""The operating point that a model is built for."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Target:
    """At most this false-positive rate, or at least this true-positive rate."""

    kind: Literal["fpr", "tpr"]
    rate: float

    @property
    def tail(self) -> float:
        """The error rate allowed on the limited class: the FPR, or 1 - TPR."""
        return self.rate if self.kind == "fpr" else 1 - self.rate

    @property
    def limited_class(self) -> Literal["negative", "positive"]:
        """The class whose error rate is limited, and whose scores set the threshold."""
        return "negative" if self.kind == "fpr" else "positive"

    @property
    def limits_positives(self) -> bool:
        return self.kind == "tpr"

    def looser_tail(self, factor: float) -> float:
        """`factor` times the tail, capped at the midpoint between the tail and 1."""
        return min(self.tail * factor, (1 + self.tail) / 2)

    def __str__(self) -> str:
        return f"{self.kind.upper()} {self.rate:g}"
