"""Build the module objects for the libraries that the reader models. Any other name in them is unread."""

from __future__ import annotations

import math

from checker.readers.code.python.class_rules import ABC, mark_abstract
from checker.readers.code.python.enums import AUTO, ENUM, FLAG, INT_ENUM, STR_ENUM
from checker.readers.code.python.library import caching, evaluation, iterables, iterators, numeric, objects, standard
from checker.readers.code.python.library.attrs_classes import ATTRS, VALIDATORS
from checker.readers.code.python.library.jax_numpy import JAX_NUMPY, configuration
from checker.readers.code.python.library.pydantic_models import PYDANTIC
from checker.readers.code.python.library.registry import Library, native, pure
from checker.readers.code.python.library.standard import IDENTITY, NAMESPACE
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.numpy_scalars import giving_scalars
from checker.readers.code.python.records import NAMED_TUPLE, TYPED_DICT
from checker.readers.code.python.values import OBJECT, Class, Module, scalar
from checker.readers.code.values import REST, Bundle, Value


def _pure(names: str) -> Library:
    table = Library()
    table.add_pure(names)
    return table


_TYPING: dict[str, Value] = {
    "TYPE_CHECKING": scalar(False),
    "NamedTuple": NAMED_TUPLE,
    "Generic": Class("Generic", [OBJECT]),
    "Protocol": Class("Protocol", [OBJECT]),
    "TypedDict": TYPED_DICT,
    "cast": native("cast", lambda py, kind, value, /: value),
    "NewType": native("NewType", lambda py, name, kind, /: IDENTITY),
    **dict.fromkeys(("final", "override", "runtime_checkable", "no_type_check"), IDENTITY),
    **_pure("TypeVar ParamSpec"),
}

_LIBRARIES: dict[str, dict[str, Value]] = {
    "abc": {"ABC": ABC, "ABCMeta": pure("ABCMeta"), "abstractmethod": native("abstractmethod", mark_abstract)},
    "argparse": {"Namespace": NAMESPACE},
    "ast": evaluation.AST,
    "attr": ATTRS,
    "attr.validators": VALIDATORS,
    "attrs": ATTRS,
    "attrs.validators": VALIDATORS,
    "collections": standard.COLLECTIONS,
    "contextlib": {"suppress": standard.SUPPRESS},
    "copy": standard.COPY,
    "dataclasses": standard.DATACLASSES,
    "enum": {
        **{cls.name: cls for cls in (ENUM, INT_ENUM, STR_ENUM)},
        "auto": native("auto", lambda py: AUTO),
        "unique": IDENTITY,
        **dict.fromkeys(("Flag", "IntFlag"), FLAG),
    },
    "fractions": numeric.FRACTIONS,
    "functools": {**standard.FUNCTOOLS, **iterables.FUNCTOOLS, **caching.FUNCTOOLS},
    "importlib": {},
    "itertools": iterators.ITERTOOLS,
    "jax": {},
    "jax.numpy": JAX_NUMPY,
    "json": _pure("dumps"),
    "math": {
        **_pure(" ".join(filter(lambda name: callable(getattr(math, name)), dir(math)))),
        **numeric.MATH,
        **iterables.MATH,
    },
    "numbers": _pure("Number Real Integral"),
    "numpy": {**_pure("array"), **{name: giving_scalars(it) for name, it in (numeric.NUMPY | iterables.NUMPY).items()}},
    "operator": numeric.OPERATOR,
    "pprint": _pure("pformat"),
    "pydantic": PYDANTIC,
    "sys": {"maxsize": scalar(2**63 - 1), "exit": objects.BUILTINS["exit"]},
    "types": standard.TYPES,
    "typing": _TYPING,
    "typing_extensions": _TYPING,
}


def builtins_module() -> Module:
    module = Module("builtins")
    for table in (numeric.BUILTINS, iterables.BUILTINS, iterators.BUILTINS, objects.BUILTINS, evaluation.BUILTINS):
        module.initial.update(table.items())
    return module


def library_module(py: Machine, name: str, project: Bundle) -> Module | None:
    """`project` has the project's modules."""
    if name not in _LIBRARIES:
        return None
    module = Module(name)
    module.initial.update(_LIBRARIES[name].items())
    module.initial[REST] = py.outside("is not among the library functions that can be read")
    for inner in _LIBRARIES:
        package, _, last = inner.rpartition(".")
        if package == name and (part := library_module(py, inner, project)):
            module.initial[last] = part
    if name == "jax":
        module.initial["config"] = configuration(py, module.initial["numpy"])
    if name == "sys":
        module.initial["modules"] = standard.module_registry(py, project)
    return module
