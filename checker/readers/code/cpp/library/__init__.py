"""Symbolic models of the parts of the C++ standard library that formulas use."""
