"""The checks of `specproof scan`, which need no rule file."""
