"""Expressions as text, LaTeX, MathML and Python."""
