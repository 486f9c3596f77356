"""From files to syntax trees: the preprocessor, and parsing that survives what it does not know."""
