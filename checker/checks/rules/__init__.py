"""Check the entries under a design's `rules`, on its formulas and on its code."""
