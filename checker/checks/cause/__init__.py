"""Why two expressions differ, and at which line."""

from checker.checks.cause.explanation import Explanation, explain

__all__ = ["Explanation", "explain"]
