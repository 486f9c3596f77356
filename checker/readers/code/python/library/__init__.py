"""What the reader knows of Python's builtins, its standard library and NumPy."""
