"""The checks behind `diff`: whether the values that code gives have changed between two revisions."""
