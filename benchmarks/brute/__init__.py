"""Random formulas, and their meaning by brute force. Nothing here uses the checker."""
