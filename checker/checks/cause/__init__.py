"""Work out why two expressions differ and at which line, for the cause of a `mismatch`."""

from checker.checks.cause.explanation import Explanation, explain

__all__ = ["Explanation", "explain"]
