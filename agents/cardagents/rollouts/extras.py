"""What a collector asks of the arrays that a user's code gives it, on any device."""

import math
from typing import Any, TypeAlias

Forms: TypeAlias = dict[str, tuple[int, ...]]  # by name, the shape of a row


def check_not_tuples(extras: Any) -> None:
    for name, values in extras.items():
        if isinstance(values, tuple):
            raise TypeError(f"the extra {name!r} must be one array, not a tuple: name each part")


def checked_forms(extras: dict[str, Any], rows: int, earlier: Forms | None) -> Forms:
    for name, values in extras.items():
        shape = tuple(values.shape)
        if shape[:1] != (rows,) or (name == "value" and math.prod(shape) != rows):
            wanted = "one number" if name == "value" else "a row"
            raise ValueError(
                f"the extra {name!r} must have {wanted} for each of {rows} tables, "
                f"not shape {shape}"
            )
    forms = {name: tuple(values.shape[1:]) for name, values in extras.items()}
    if earlier not in (None, forms):
        raise ValueError(
            "the policy's extras must keep their names and shapes, but went from "
            f"{earlier} to {forms}"
        )
    return forms


def played_outside() -> RuntimeError:
    return RuntimeError(
        "the batch was played outside this collector, or its opponents failed in mid-move, "
        "so rewards could go to the wrong decisions: make a new collector"
    )
