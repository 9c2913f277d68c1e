"""Record the fields that each feature's result saves, for the test that notices when they change.

python -m tests.tools.record_saved_shapes
"""

from pathlib import Path

from msgspec import inspect

from wqdesk.features.registry import FEATURES

RECORD = Path(__file__).parents[1] / "saved" / "result-shapes.txt"


def _fields(kind, path):
    if isinstance(kind, inspect.NamedTupleType):  # saved by position
        for position, field in enumerate(kind.fields):
            yield from _fields(field.type, f"{path}[{position}]")
    elif hasattr(kind, "fields"):
        for field in kind.fields:
            yield from _fields(field.type, f"{path}.{field.name}{'' if field.required else '?'}")
    elif isinstance(kind, inspect.UnionType):
        for one in kind.types:
            yield from () if isinstance(one, inspect.NoneType) else _fields(one, path)
    elif inner := getattr(kind, "item_type", None) or getattr(kind, "value_type", None):
        yield from _fields(inner, f"{path}[]")
    else:
        yield f"{path} {kind.cls.__name__ if isinstance(kind, inspect.CustomType) else type(kind).__name__}"


def saved_shapes():
    """A line for each field. A question mark follows one that has a default."""
    return [
        line
        for feature in FEATURES
        if feature.result
        for line in _fields(inspect.type_info(feature.result.load()), f"{feature.key}:{feature.version}")
    ]


if __name__ == "__main__":
    RECORD.write_text("\n".join(saved_shapes()) + "\n", encoding="utf-8")
