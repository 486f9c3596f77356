"""Find the formulas and relations among the tokens of a passage, and parse them."""
