"""Code against the formulas: `mismatch`, `overflow`, `undefined` and `unchecked`."""
