"""Expressions, statements and calls, run on the shared executor."""
