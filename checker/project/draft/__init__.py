"""Draft a rule file from a function."""
