"""Expressions as written, their SymPy normal form, ranges, exact evaluation and printing."""
