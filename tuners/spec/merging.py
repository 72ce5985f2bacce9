"""Laying some of a spec's keys over others, before any of them is validated."""

from collections.abc import Mapping
from typing import Any

# How many levels of these keys are merged. Any other key's value replaces the one before it.
_DEPTHS = dict.fromkeys(
    ("split", "objective", "threshold", "label_noise", "resources", "kinds", "start"), 1
) | {"space": 2}


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers override earlier ones. A key may be dotted, as in `split.group`."""
    spec: dict[str, Any] = {}
    for layer in layers:
        if "gpus_by_need" in _resources(spec) and "gpus" in _resources(merged(layer)):
            # A later `gpus` rules, even one of 0.
            kept = {key: v for key, v in _resources(spec).items() if key != "gpus_by_need"}
            spec = spec | {"resources": kept}
        for key, value in layer.items():
            if key == "threshold" and isinstance(value, str):
                value = {"kind": value}
            depth = _DEPTHS.get(key.partition(".")[0], 0)
            spec = _with_value(spec, key.split(".", depth), value, depth + 1)
    return spec


def _resources(spec: Mapping[str, Any]) -> Mapping[str, Any]:
    return section if isinstance(section := spec.get("resources"), Mapping) else {}


def _with_value(section: Any, path: list[str], value: Any, levels: int) -> Any:
    """A copy of `section` with `value` at `path`. Objects are merged down to `levels`."""
    if not path and not (levels and isinstance(value, Mapping)):
        return value
    copy = dict(section) if isinstance(section, Mapping) else {}
    for key, item in [(path[0], value)] if path else value.items():
        copy[key] = _with_value(copy.get(key), path[1:], item, levels - 1)
    return copy
