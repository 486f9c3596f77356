"""Prove that a design's rules, code, documents and issues agree."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.api import Check, Extremum, Finding, Project, Proof, Report, SpecproofError, load, verify

__all__ = ["Check", "Extremum", "Finding", "Project", "Proof", "Report", "SpecproofError", "load", "verify"]


def __getattr__(name: str) -> object:
    # Every run imports this package, and a cached one must stay quick.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("checker.api"), name)
