"""Works out what `specproof derive` shows: the steps to a closed form, its regimes, and solutions for one input.

A regime is a region of the inputs in which one formula, free of branches, gives the value. Start at `derivation.py`.
"""
