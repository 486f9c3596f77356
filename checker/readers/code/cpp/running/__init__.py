"""Interpret C++ expressions, statements and calls on the symbolic executor."""
