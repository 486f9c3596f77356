"""Write the result of `specproof derive`, with one module for each format."""
