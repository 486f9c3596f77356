"""Write a rule file from a function's summary, for `specproof init`."""
