"""Pairs of matmul models, and how each peer is asked whether a pair agrees."""
