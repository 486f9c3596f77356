"""Find the constants and defaults in code, and the values that comments, docstrings and tables state for them.

`specproof scan` compares the two. Only syntax is read, so a file needs no other.
"""
