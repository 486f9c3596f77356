"""The checks. Each takes a design with its code and documents read, and gives verdicts and findings.

`run.py` has their order. A package holds each family of checks, and the modules beside them build the parts of
findings.
"""
