"""The Python front end of the symbolic executor."""
