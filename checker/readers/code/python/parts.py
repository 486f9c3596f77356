"""Name the parts of a value that is no scalar, so that a summary can ask for each of them."""

from checker.design.claims import Part
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.sequences import sequence_content
from checker.readers.code.python.values import Dict, Instance, Items
from checker.readers.code.values import Value


def parts_of(py: Machine, value: Value, source: str) -> list[Part]:
    """`source` is the code's expression for the value. A list whose length varies has no parts."""
    if isinstance(value, Dict):
        return [Part(str(key), f"{source}[{key!r}]") for key in value.keys if isinstance(key, str | int)]
    if isinstance(value, Instance):
        words = () if value.sketch else dict.fromkeys((*value.initial, *value.keys))
        return [Part(it, f"{source}.{it}") for it in words if isinstance(it, str) and not it.startswith("__")]
    items = value if isinstance(value, Items) else sequence_content(py, value)
    if not (isinstance(items, Items) and items.dense and items.ordered):
        return []
    if items.cls and items.cls.fields:
        return [Part(it, f"{source}.{it}") for it in items.cls.fields]
    return [Part(str(place), f"{source}[{place}]") for place in range(len(items.entries))]
