"""Reads code without running it: one symbolic executor, and a front end for each language."""
