"""Compare claims, and explain each disagreement."""
