"""Write the result of `specproof graph`, with one module for each format."""
