"""The dependency graph in each of its formats."""
