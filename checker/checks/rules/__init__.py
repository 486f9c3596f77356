"""The rules of a design, on its formulas and on its code."""
