"""Build statements from the formulas of a passage and their premises."""
