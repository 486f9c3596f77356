"""Symbolic models of Python's builtins, parts of its standard library, and NumPy's scalar functions."""
