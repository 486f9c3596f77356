"""Summarise a function with no rule file: find its inputs and outputs, and read it for all values of those inputs.

`summary.py` has the result, and `discovery.py` the steps that lead to it.
"""
