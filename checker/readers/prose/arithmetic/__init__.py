"""Find the sums that are no plain formulas: derived cells, totals, changes, and sums with words among their numbers."""
