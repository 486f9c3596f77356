"""Name the parts of a value that is no scalar, so that a summary can ask for each of them."""

from checker.design.claims import Part
from checker.readers.code.cpp.types import Array, Class, Tuple
from checker.readers.code.cpp.values import Place
from checker.readers.code.values import Value

_MAX_ELEMENTS = 16


def parts_of(value: Value, source: str) -> list[Part]:
    """`source` is the code's expression for the value."""
    whole = f"({source})" if source.startswith("*") else source
    match value.type if isinstance(value, Place) else None:
        case Class() as type_:
            return [Part(it.word, f"{whole}.{it.word}") for each in type_.lineage for it in each.fields]
        case Tuple(parts):
            return [Part(str(place), f"std::get<{place}>({source})") for place in range(len(parts))]
        case Array(_, int() as length) if length <= _MAX_ELEMENTS:
            return [Part(str(place), f"{whole}[{place}]") for place in range(length)]
    return []
