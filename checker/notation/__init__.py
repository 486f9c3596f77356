"""Parses formulas and units, with one grammar for rule files and documents.

Text passes through `plain.py` (which undoes LaTeX), `lexer.py` and `grammar.py`. Start at `parser.py`.
"""
