"""Model `lru_cache` and `cache`, which change a function's results if it is not pure."""

from __future__ import annotations

from functools import partial

from checker.readers.code.python.comparisons import same_or_equal
from checker.readers.code.python.library.registry import Library, native
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.purity import outer_values
from checker.readers.code.python.sequences import append
from checker.readers.code.python.type_errors import require_hashable
from checker.readers.code.python.values import CONTENT, Arguments, Items, Native, PyNumber, integer_of, scalar
from checker.readers.code.values import NOTHING, Value
from checker.terms.expr import FALSE, TRUE, all_of

FUNCTOOLS = Library()

DEFAULT_SIZE = 128


@FUNCTOOLS.add("lru_cache")
def _lru_cache(py: Machine, maxsize: Value | None = None, typed: Value = NOTHING) -> Value:
    if maxsize is not None and maxsize is not NOTHING and not isinstance(maxsize, PyNumber):
        return _cached(DEFAULT_SIZE, py, maxsize)
    size = DEFAULT_SIZE if maxsize is None else None if maxsize is NOTHING else integer_of(maxsize) or 0
    return native("lru_cache", partial(_cached, size if typed is NOTHING else 0))


def _cached(size: int | None, py: Machine, function: Value, /) -> Value:
    """`size` is how many results are sure to be kept."""
    memory = py.new_list(Items())
    py.caches.add(memory)
    settings: list[object] = []

    def action(py: Machine, arguments: Arguments) -> Value:
        for argument in arguments.values:
            py.run.each(argument, partial(require_hashable, py))
        if (outer := outer_values(py, function, arguments.values)) not in settings:
            settings.append(outer)
        if settings == [outer] and outer is not None:
            return py.apply(function, arguments)
        if any(setting is not None for setting in settings[:1]):
            # The results of the calls so far were not noted.
            py.run.write(memory, CONTENT, py.unread(py.run.read(memory, CONTENT)))
        keywords = (Items.of([scalar(name), value]) for name, value in arguments.keywords.items())
        key = Items.of([Items.of(arguments.positional), *keywords, arguments.rest or NOTHING])

        def compute() -> Value:
            result = py.apply(function, arguments)
            append(py, memory, Items.of([key, result]))
            return result

        def recall(known: Value) -> Value:
            if not isinstance(known, Items) or (size is not None and len(known.entries) > size):
                return py.run.fork(py.unknown_test(known), lambda: py.unread(known), compute)
            cases = []
            for present, pair in known.entries:
                earlier, result = pair.parts() if isinstance(pair, Items) else (pair, pair)
                if (hit := py.run.decide(all_of(present, same_or_equal(py, earlier, key)))) is not FALSE:
                    cases.append((hit, partial(lambda it: it, result)))
            return py.run.first([*cases, (TRUE, compute)])

        return py.run.each(py.run.read(memory, CONTENT), recall)

    return Native("cached", action, binds=True, holds=(function, memory))


FUNCTOOLS.add("cache")(partial(_cached, None))
