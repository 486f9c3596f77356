"""Whether the values that code gives have changed between two revisions."""
