"""`diff` with no rule file: compare each function that a change touches with its old self.

`selection.py` finds the functions, `review.py` decides on one, and `run.py` groups the findings of all.
"""
