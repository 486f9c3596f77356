"""Lone formulas: the arithmetic of a C++ function, read piece by piece without running the function."""
