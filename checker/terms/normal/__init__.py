"""The normal form: SymPy polynomials over interned atoms, in which equal spellings become one term."""
