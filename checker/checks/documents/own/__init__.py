"""Check a document against itself: its examples, chains and restated formulas, and the steps of its derivations."""
