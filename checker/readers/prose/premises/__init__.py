"""Work out which conditions and example settings apply to each formula of a passage."""
