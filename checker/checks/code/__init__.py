"""Check code against the formulas. This gives the findings `mismatch`, `overflow`, `undefined` and `unchecked`."""
